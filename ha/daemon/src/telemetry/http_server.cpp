#include "telemetry/http_server.hpp"

#include "host/clock.hpp"

#include <ocfkit/base/text.hpp>

#include <array>
#include <deque>
#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <thread>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_clients = 32;
constexpr std::size_t longest_request = 8192;
constexpr Milliseconds time_for_client{10'000};

using Page = std::function<std::string()>;

std::string response_to(std::string_view request, const Page& page) {
    const auto words = split(request.substr(0, request.find('\n')));
    const bool is_get = words.size() >= 2 && is_one_of(words[0], "GET HEAD");
    const bool is_known = is_get && words[1].substr(0, words[1].find('?')) == "/metrics";
    const auto body = is_known ? page() : "There is only GET /metrics.\n";
    return fmt::format("HTTP/1.1 {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                       "Content-Length: {}\r\nConnection: close\r\n\r\n{}",
                       is_known ? "200 OK"
                       : is_get ? "404 Not Found"
                                : "400 Bad Request",
                       body.size(), is_get && words[0] == "HEAD" ? "" : body);
}

struct Client {
    Descriptor socket; ///< none when it is done
    Instant deadline;
    std::string request;
    std::string unsent;

    void receive(const Page& page) {
        std::array<char, 2048> piece{};
        const auto count = ::recv(socket.get(), piece.data(), piece.size(), 0);
        if (count < 0 && errno == EAGAIN)
            return;
        if (count <= 0 || request.size() > longest_request)
            return socket.reset();
        request.append(piece.data(), static_cast<std::size_t>(count));
        if (request.find("\n\r\n") != std::string::npos || request.find("\n\n") != std::string::npos)
            unsent = response_to(request, page);
    }

    void send() {
        const auto count = ::send(socket.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
        if (count > 0)
            unsent.erase(0, static_cast<std::size_t>(count));
        if (unsent.empty() || (count < 0 && errno != EAGAIN))
            socket.reset();
    }
};

/// The oldest makes room, so idle connections can neither shut others out nor use up our descriptors.
void admit(int listener, std::deque<Client>& clients) {
    Descriptor socket(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!socket) {
        std::this_thread::sleep_for(Milliseconds(50));
        return;
    }
    if (clients.size() == most_clients)
        clients.pop_front();
    clients.push_back({std::move(socket), boot_time() + time_for_client});
}

} // namespace

Descriptor listen_on(const std::string& address) {
    const auto colon = address.rfind(':');
    auto host = address.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']'))
        host = host.substr(1, host.size() - 2);
    const auto port = colon == std::string::npos ? 0 : parse_integer(address.substr(colon + 1)).value_or(0);
    const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (port < 1 || port > 65535 ||
        ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found) != 0)
        throw std::invalid_argument(fmt::format(
            "--metrics needs a numeric address and a port, such as 127.0.0.1:9664 or [::]:9664, and not '{}'",
            address));
    const std::shared_ptr<addrinfo> owned(found, ::freeaddrinfo);
    Descriptor listener(::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int on = 1;
    if (!listener || ::setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        ::bind(listener.get(), found->ai_addr, found->ai_addrlen) != 0 ||
        ::listen(listener.get(), SOMAXCONN) != 0)
        throw std::runtime_error(fmt::format("cannot serve metrics on {}: {}", address, error_text(errno)));
    return listener;
}

void serve_metrics(int listener, const Page& page) {
    for (std::deque<Client> clients;;) {
        std::vector<pollfd> watched;
        watched.reserve(clients.size() + 1);
        for (const auto& client : clients)
            watched.push_back(
                {client.socket.get(), client.unsent.empty() ? short{POLLIN} : short{POLLOUT}, 0});
        watched.push_back({listener, POLLIN, 0});
        ::poll(watched.data(), watched.size(), clients.empty() ? -1 : 1000);
        for (std::size_t at = 0; at < clients.size(); ++at)
            if (watched[at].revents != 0)
                clients[at].unsent.empty() ? clients[at].receive(page) : clients[at].send();
        std::erase_if(clients, [now = boot_time()](const Client& client) {
            return !client.socket || client.deadline < now;
        });
        if (watched.back().revents != 0)
            admit(listener, clients);
    }
}

} // namespace ocfkit::ha
