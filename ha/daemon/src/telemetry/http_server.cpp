#include "telemetry/http_server.hpp"

#include "host/clock.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>
#include <microhttpd.h>
#include <netdb.h>
#include <thread>

namespace ocfkit::ha {
namespace {

constexpr unsigned most_clients = 32;
constexpr Milliseconds time_for_client{10'000};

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

MHD_Result respond(MHD_Connection* connection, unsigned status, std::string body) {
    const std::shared_ptr<MHD_Response> response(
        ::MHD_create_response_from_buffer(body.size(), body.data(), MHD_RESPMEM_MUST_COPY),
        ::MHD_destroy_response);
    if (!response)
        return MHD_NO;
    ::MHD_add_response_header(response.get(), "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    ::MHD_add_response_header(response.get(), "Connection", "close");
    return ::MHD_queue_response(connection, status, response.get());
}

} // namespace

struct HttpServer::Callbacks {
    static MHD_Result on_request(void* server, MHD_Connection* connection, const char* path,
                                 const char* method, const char*, const char*, std::size_t*, void**) {
        const bool is_get = is_one_of(method, "GET HEAD");
        if (is_get && std::string_view(path) == "/metrics")
            return respond(connection, MHD_HTTP_OK, static_cast<HttpServer*>(server)->metrics_());
        return respond(connection, is_get ? MHD_HTTP_NOT_FOUND : MHD_HTTP_BAD_REQUEST,
                       "There is only GET /metrics.\n");
    }

    static void on_connection(void* server, MHD_Connection* connection, void**,
                              MHD_ConnectionNotificationCode change) {
        auto& clients = static_cast<HttpServer*>(server)->clients_;
        const int socket =
            ::MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        if (change == MHD_CONNECTION_NOTIFY_STARTED)
            clients.push_back({socket, boot_time() + time_for_client});
        else
            std::erase_if(clients, [&](const Client& client) { return client.socket == socket; });
    }
};

HttpServer::HttpServer(const std::string& address)
    : server_(::MHD_start_daemon(MHD_USE_EPOLL, 0, nullptr, nullptr, &Callbacks::on_request, this,
                                 MHD_OPTION_LISTEN_SOCKET, listen_on(address).release(),
                                 MHD_OPTION_CONNECTION_LIMIT, 2 * most_clients, MHD_OPTION_NOTIFY_CONNECTION,
                                 &Callbacks::on_connection, this, MHD_OPTION_END),
              ::MHD_stop_daemon) {
    if (!server_)
        throw std::runtime_error(
            fmt::format("cannot serve metrics on {}: libmicrohttpd does not start", address));
}

// The library's own limits would let idle clients shut out new ones, and a client that sends a byte now and
// then stay for ever. So the oldest makes room, and none outstays its deadline.
void HttpServer::serve(std::function<std::string()> metrics) {
    metrics_ = std::move(metrics);
    for (;;) {
        const bool was_idle = clients_.empty();
        ::MHD_run_wait(server_.get(), was_idle ? -1 : 1000);
        if (was_idle && clients_.empty()) // accept has failed, as for want of descriptors
            std::this_thread::sleep_for(Milliseconds(50));
        for (;
             !clients_.empty() && (clients_.size() > most_clients || clients_.front().deadline < boot_time());
             clients_.pop_front())
            ::shutdown(clients_.front().socket, SHUT_RDWR);
    }
}

} // namespace ocfkit::ha
