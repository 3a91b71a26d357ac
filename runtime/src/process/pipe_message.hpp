#pragma once

// Passes a pipe over a Unix socket, with a one-byte order. Nothing here allocates.

#include <ocfkit/base/descriptor.hpp>

#include <array>
#include <cstring>
#include <sys/socket.h>

namespace ocfkit::runtime {

class PipeMessage {
public:
    PipeMessage() = default;
    PipeMessage(const PipeMessage&) = delete;
    PipeMessage& operator=(const PipeMessage&) = delete;
    ~PipeMessage() = default;

    /// False on an error, with errno set.
    bool send(int socket, int pipe, char with_order = 0) {
        order = with_order;
        auto* rights = CMSG_FIRSTHDR(&header_);
        *rights = {.cmsg_len = CMSG_LEN(sizeof pipe), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        std::memcpy(CMSG_DATA(rights), &pipe, sizeof pipe);
        return ::sendmsg(socket, &header_, MSG_NOSIGNAL) >= 0;
    }

    /// The pipe, which is missing if we are out of descriptors. Nothing if no message came.
    std::optional<Descriptor> receive(int socket) {
        if (::recvmsg(socket, &header_, 0) <= 0)
            return std::nullopt;
        int pipe = -1;
        if (const auto* rights = CMSG_FIRSTHDR(&header_))
            std::memcpy(&pipe, CMSG_DATA(rights), sizeof pipe);
        return Descriptor(pipe);
    }

    char order = 0;

private:
    iovec payload_{&order, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
    msghdr header_{.msg_iov = &payload_,
                   .msg_iovlen = 1,
                   .msg_control = control_.data(),
                   .msg_controllen = control_.size()};
};

} // namespace ocfkit::runtime
