#pragma once

#include "support.hpp"

#include <atomic>
#include <mutex>

namespace ocfkit::ha::test {

/// Stands between a store and an etcd member, and lets a test decide the fate of each request. It serves no
/// watch.
class Proxy {
public:
    /// Gives the answer, or nothing to break the connection.
    using Handler = std::function<std::optional<std::string>(const std::string& request)>;

    explicit Proxy(const Port& server) : server_(server.number) {
        REQUIRE(::listen(port.socket.get(), 16) == 0);
        acceptor_ = std::jthread([this] {
            std::vector<std::jthread> clients;
            for (int client = 0; (client = ::accept4(port.socket.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
                 ++connections)
                clients.emplace_back([this, client] { serve(Descriptor(client)); });
        });
    }

    ~Proxy() { ::shutdown(port.socket.get(), SHUT_RDWR); }

    /// Each request takes the first handler left. With none left, it passes.
    void then(Handler handler) {
        const std::lock_guard lock(mutex_);
        handlers_.push_back(std::move(handler));
    }

    std::string pass(const std::string& request) {
        const Descriptor server(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const sockaddr_in address = loopback(server_);
        // In HTTP/1.0 the answer ends with the connection.
        if (::connect(server.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
            !write_all(server.get(), replace_all(request, " HTTP/1.1\r\n", " HTTP/1.0\r\n")))
            return answer(502, "");
        const std::string text = read_all(server.get(), 1 << 26).value_or("");
        return answer(std::stoi(text.substr(9, 3)), text.substr(text.find("\r\n\r\n") + 4));
    }

    static std::string answer(int status, const std::string& body) {
        return "HTTP/1.1 " + std::to_string(status) + " \r\nContent-Length: " + std::to_string(body.size()) +
               "\r\n\r\n" + body;
    }

    Port port;
    std::atomic<int> connections = 0;
    std::atomic<int> requests = 0;
    std::atomic<std::size_t> bytes_answered = 0;

private:
    static std::optional<std::string> receive(int client) {
        std::string text;
        std::string piece(65536, '\0');
        for (std::size_t size = std::string::npos; text.size() < size;) {
            const ssize_t count = ::read(client, piece.data(), piece.size());
            if (count <= 0)
                return std::nullopt;
            text.append(piece, 0, static_cast<std::size_t>(count));
            if (const std::size_t end = text.find("\r\n\r\n"); end != std::string::npos)
                size = end + 4 + std::stoul(text.substr(text.find("Content-Length: ") + 16, 10));
        }
        return text;
    }

    Handler next_handler() {
        const std::lock_guard lock(mutex_);
        if (handlers_.empty())
            return [this](const std::string& request) { return pass(request); };
        Handler handler = std::move(handlers_.front());
        handlers_.erase(handlers_.begin());
        return handler;
    }

    void serve(const Descriptor& client) {
        while (const auto request = receive(client.get())) {
            ++requests;
            const std::lock_guard turn(turn_); // a repeated request must not overtake a slow handler
            const std::optional<std::string> reply = next_handler()(*request);
            if (!reply)
                return;
            bytes_answered += reply->size();
            ::send(client.get(), reply->data(), reply->size(), MSG_NOSIGNAL);
        }
    }

    int server_;
    std::mutex turn_;
    std::mutex mutex_;
    std::vector<Handler> handlers_;
    std::jthread acceptor_;
};

} // namespace ocfkit::ha::test
