#include "host/local_socket.hpp"

#include <cerrno>
#include <cstddef>
#include <sys/socket.h>
#include <sys/un.h>

namespace ocfkit::ha {

Descriptor connect_locally(const std::string& path, int type) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return {};
    }
    path.copy(address.sun_path, path.size());
    const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + path.size());
    Descriptor socket(::socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (socket && ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), length) != 0) {
        const int error = errno;
        socket.reset();
        errno = error;
    }
    return socket;
}

bool send_now(const Descriptor& socket, std::string_view bytes) {
    errno = EAGAIN;
    return ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

} // namespace ocfkit::ha
