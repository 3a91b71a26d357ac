#include <ocfkit/ha/tool_socket.hpp>

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t longest_message = 64U << 10U;
constexpr Milliseconds time_for_daemon{3000}; ///< beyond its wait for the store
constexpr std::array<std::string_view, 4> request_words{"sync", "sync-resources", "change", "unanswered"};

/// The folder's own path may be too long for a socket's.
class SocketAddress {
public:
    explicit SocketAddress(const NodeFolder& folder)
        : folder_(::open(folder.path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
        fmt::format("/proc/self/fd/{}/socket", folder_.get())
            .copy(address_.sun_path, sizeof address_.sun_path - 1);
    }

    [[nodiscard]] const char* path() const { return address_.sun_path; }
    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

private:
    Descriptor folder_;
    sockaddr_un address_{.sun_family = AF_UNIX};
};

void limit_waits(int connection, Milliseconds limit) {
    const timeval time{limit.count() / 1000, limit.count() % 1000 * 1000};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
        ::setsockopt(connection, SOL_SOCKET, option, &time, sizeof time);
}

bool send_message(int connection, const Fields& fields) {
    const auto text = encode_fields("call", fields);
    return ::send(connection, text.data(), text.size(), MSG_NOSIGNAL) == std::ssize(text);
}

/// None if no whole message came.
Fields receive_message(int connection) {
    std::string text(longest_message, '\0');
    text.resize(
        static_cast<std::size_t>(std::max<ssize_t>(0, ::recv(connection, text.data(), text.size(), 0))));
    try {
        return decode_fields("call", text, "");
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

std::string ask_daemon(const NodeFolder& folder, const ToolRequest& request) {
    const SocketAddress address(folder);
    const Descriptor connection(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    limit_waits(connection.get(), request.patience + std::min(request.patience, time_for_daemon));
    Fields fields{std::string(request_words.at(static_cast<std::size_t>(request.kind))),
                  std::to_string(request.patience.count())};
    fields.insert(fields.end(), request.words.begin(), request.words.end());
    if (!connection || ::connect(connection.get(), address.get(), sizeof(sockaddr_un)) != 0 ||
        !send_message(connection.get(), fields))
        return "this node's daemon cannot be reached: " + error_text(errno);
    const auto reply = receive_message(connection.get());
    return reply.empty() ? "this node's daemon has not answered" : reply.front();
}

Descriptor listen_for_tools(const NodeFolder& folder) {
    const SocketAddress address(folder);
    Descriptor listener(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    ::unlink(address.path());
    if (!listener || ::bind(listener.get(), address.get(), sizeof(sockaddr_un)) != 0 ||
        ::listen(listener.get(), SOMAXCONN) != 0)
        throw InputError(folder.path() + "/socket", 0, "cannot listen: " + error_text(errno));
    return listener;
}

void serve_tool(int connection, const std::function<std::string(const ToolRequest&)>& answer) {
    limit_waits(connection, time_for_daemon);
    const auto fields = receive_message(connection);
    if (fields.size() < 2)
        return;
    const auto* kind = std::ranges::find(request_words, fields[0]);
    if (const auto patience = parse_integer(fields[1]); patience && kind != request_words.end())
        send_message(connection, {answer({static_cast<ToolRequest::Kind>(kind - request_words.begin()),
                                          Milliseconds(*patience),
                                          {fields.begin() + 2, fields.end()}})});
}

} // namespace ocfkit::ha
