#include "host/network.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/members.hpp>

#include <array>
#include <cerrno>
#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>

namespace ocfkit::ha::members {
namespace {

constexpr timeval time_to_connect{.tv_sec = 3};

using AddressInfo = std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)>;

AddressInfo look_up(const std::string& host, Port port, int flags) {
    const addrinfo wanted{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error =
            ::getaddrinfo(host.c_str(), std::to_string(static_cast<int>(port)).c_str(), &wanted, &found))
        throw Refused(fmt::format("'{}' is no address, nor a host's name: {}", host, ::gai_strerror(error)));
    return {found, ::freeaddrinfo};
}

std::string numeric(const sockaddr* address, socklen_t size) {
    std::array<char, NI_MAXHOST> text{};
    ::getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
    return text.data();
}

Descriptor bound(const std::string& address, Port port, int type) {
    const auto place = look_up(address, port, AI_NUMERICHOST);
    Descriptor socket(::socket(place->ai_family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int reuses = type == SOCK_STREAM ? 1 : 0;
    if (socket && ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses) == 0 &&
        ::bind(socket.get(), place->ai_addr, place->ai_addrlen) == 0 &&
        (type != SOCK_STREAM || ::listen(socket.get(), SOMAXCONN) == 0))
        return socket;
    const int error = errno;
    if (error == EADDRNOTAVAIL)
        throw Refused(address + " is not an address of this host");
    throw Refused(fmt::format("cannot listen on {}: {}", host_and_port(address, port), error_text(error)));
}

} // namespace

std::string host_and_port(const std::string& address, Port port) {
    return fmt::format("{}:{}", address.find(':') == npos ? address : "[" + address + "]",
                       static_cast<int>(port));
}

std::string url_of(const std::string& address, Port port) {
    return "https://" + host_and_port(address, port);
}

std::string address_in_url(const std::string& url) {
    const auto parts = split(std::string_view(url).substr(0, url.rfind(':')), "/[]");
    return parts.size() == 2 ? std::string(parts[1]) : url;
}

bool is_address(const std::string& text) {
    try {
        const auto found = look_up(text, Port::keeper, AI_NUMERICHOST);
        return text == numeric(found->ai_addr, found->ai_addrlen) && text.find('%') == npos &&
               !is_one_of(text, "0.0.0.0 ::");
    } catch (const Refused&) {
        return false;
    }
}

std::string resolve(const std::string& host) {
    const auto found = look_up(host, Port::keeper, 0);
    auto address = numeric(found->ai_addr, found->ai_addrlen);
    if (!is_address(address))
        throw Refused(address + " is not an address at which other hosts can reach one");
    return address;
}

// Connecting a datagram socket chooses a route, and sends nothing.
std::string address_towards(const std::string& other) {
    const auto place = look_up(other, Port::keeper, AI_NUMERICHOST);
    const Descriptor socket(::socket(place->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    sockaddr_storage own{};
    socklen_t size = sizeof own;
    if (socket.get() < 0 || ::connect(socket.get(), place->ai_addr, place->ai_addrlen) != 0 ||
        ::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&own), &size) != 0)
        throw Refused(fmt::format("there is no way to {}: {}", other, error_text(errno)));
    return numeric(reinterpret_cast<sockaddr*>(&own), size);
}

Descriptor listen_at(const std::string& address, Port port) {
    return bound(address, port, SOCK_STREAM);
}

void check_port(const std::string& address, Port port) {
    bound(address, port, SOCK_STREAM);
    bound(address, port, SOCK_DGRAM);
}

bool is_open(const std::string& address, Port port) {
    const auto place = look_up(address, port, AI_NUMERICHOST);
    const Descriptor socket(::socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (socket.get() < 0)
        return false;
    ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &time_to_connect, sizeof time_to_connect);
    return ::connect(socket.get(), place->ai_addr, place->ai_addrlen) == 0;
}

} // namespace ocfkit::ha::members
