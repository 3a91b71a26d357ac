#pragma once

#include <ocfkit/ha/records.hpp>

#include <deque>
#include <functional>

struct MHD_Daemon;

namespace ocfkit::ha {

/// Answers GET /metrics. No client can hold up another.
class HttpServer {
public:
    /// Listens on IPV4:PORT or [IPV6]:PORT. Throws std::invalid_argument for other text, and
    /// std::runtime_error.
    explicit HttpServer(const std::string& address);
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

    [[noreturn]] void serve(std::function<std::string()> metrics);

private:
    struct Callbacks;

    struct Client {
        int socket = -1;
        Instant deadline;
    };

    std::function<std::string()> metrics_;
    std::deque<Client> clients_; ///< the oldest first
    std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> server_;
};

} // namespace ocfkit::ha
