#include <ocfkit/ha/peer_socket.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <arpa/inet.h>
#include <array>
#include <cstring>
#include <fmt/core.h>
#include <linux/filter.h>
#include <linux/sock_diag.h>
#include <memory>
#include <netdb.h>
#include <netinet/udp.h>
#include <poll.h>
#include <system_error>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_addresses_of_name = 4;
constexpr std::uint32_t largest_datagram = 65'535;
constexpr int queue_bytes = 2 << 20;

struct HostAndPort {
    std::string host;
    std::string port;
};

std::optional<HostAndPort> host_and_port(const std::string& text) {
    const auto colon = text.rfind(':');
    const auto port = colon == npos ? 0 : parse_integer(text.substr(colon + 1)).value_or(0);
    const auto host = text.substr(0, colon);
    const bool has_brackets = host.starts_with('[') && host.ends_with(']');
    // The C library takes `*` for the loopback.
    if (port < 1 || port > 65535 || host.empty() || host == "*" || has_brackets == (host.find(':') == npos))
        return std::nullopt;
    return HostAndPort{has_brackets ? host.substr(1, host.size() - 2) : host, std::to_string(port)};
}

/// Gives the error of getaddrinfo.
int look_up(const std::string& text, int flags, std::vector<UdpAddress>& addresses) {
    const auto parts = host_and_port(text);
    const addrinfo wanted{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
    addrinfo* found = nullptr;
    if (const int error =
            parts ? ::getaddrinfo(parts->host.c_str(), parts->port.c_str(), &wanted, &found) : EAI_NONAME)
        return error;
    const std::shared_ptr<addrinfo> owned(found, ::freeaddrinfo);
    for (; found != nullptr && addresses.size() < most_addresses_of_name; found = found->ai_next) {
        UdpAddress address{.size = found->ai_addrlen};
        std::memcpy(&address.storage, found->ai_addr, found->ai_addrlen);
        if (std::ranges::count(addresses, address.text(), &UdpAddress::text) == 0)
            addresses.push_back(address);
    }
    return 0;
}

/// A last label of digits is a mistyped address.
bool is_host_name(std::string_view host) {
    const auto labels = split(host, ".");
    return !labels.empty() && host.size() < 255 && !parse_integer(labels.back()) &&
           lower(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == npos;
}

bool is_of_one_host(const UdpAddress& address) {
    const auto is_unicast = [](in_addr_t bytes) { return bytes != INADDR_ANY && ntohl(bytes) < 0xe0000000; };
    if (address.storage.ss_family == AF_INET)
        return is_unicast(reinterpret_cast<const sockaddr_in&>(address.storage).sin_addr.s_addr);
    const auto& bytes = reinterpret_cast<const sockaddr_in6&>(address.storage).sin6_addr;
    return IN6_IS_ADDR_V4MAPPED(&bytes) ? is_unicast(bytes.s6_addr32[3])
                                        : !IN6_IS_ADDR_UNSPECIFIED(&bytes) && !IN6_IS_ADDR_MULTICAST(&bytes);
}

Descriptor udp_socket(int family) {
    return Descriptor(::socket(family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

bool set_option(const Descriptor& socket, int level, int option, int value) {
    return ::setsockopt(socket.get(), level, option, &value, sizeof value) == 0;
}

} // namespace

std::string UdpAddress::text() const {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    ::getnameinfo(get(), size, host.data(), host.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV);
    return storage.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                         : fmt::format("{}:{}", host.data(), port.data());
}

std::optional<UdpAddress> numeric_address(const std::string& text) {
    std::vector<UdpAddress> addresses;
    return look_up(text, AI_NUMERICHOST, addresses) == 0 ? std::optional(addresses.front()) : std::nullopt;
}

std::vector<UdpAddress> resolve_address(const std::string& text) {
    std::vector<UdpAddress> addresses;
    if (const int error = look_up(text, 0, addresses))
        throw std::runtime_error(::gai_strerror(error));
    return addresses;
}

PeerSocket::PeerSocket() {
    open_for_any_address();
    if (!socket_)
        throw std::system_error(errno, std::generic_category(), "cannot make a socket");
    set_option(socket_, SOL_SOCKET, SO_RCVBUF, queue_bytes);
}

// Debian gives a host's own name a loopback address, and a name server must not hold up a restart.
PeerSocket::PeerSocket(const std::string& address, bool may_come_later) {
    const auto parts = host_and_port(address);
    auto own = numeric_address(address);
    if (!own && (!parts || !is_host_name(parts->host)))
        throw std::invalid_argument(fmt::format("--peer-address needs a host and a port, such as "
                                                "192.0.2.1:7390, [2001:db8::1]:7390 or n1:7390, and not '{}'",
                                                address));
    if (own && !is_of_one_host(*own))
        throw std::invalid_argument(fmt::format(
            "the other nodes send to --peer-address, so it must be an address of this one host, and not '{}'",
            address));
    if (own) {
        socket_ = udp_socket(family_ = own->storage.ss_family);
    } else {
        open_for_any_address();
        own = numeric_address((family_ == AF_INET ? "0.0.0.0:" : "[::]:") + parts->port);
    }
    if (socket_ && may_come_later)
        set_option(socket_, IPPROTO_IP, IP_FREEBIND, 1); // it counts for IPv6 too
    if (!socket_ || ::bind(socket_.get(), own->get(), own->size) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot hear the peers on " + address);
    if (!set_option(socket_, SOL_SOCKET, SO_RCVBUFFORCE, queue_bytes))
        set_option(socket_, SOL_SOCKET, SO_RCVBUF, queue_bytes);
}

void PeerSocket::open_for_any_address() {
    socket_ = udp_socket(AF_INET6);
    if (!socket_ || !set_option(socket_, IPPROTO_IPV6, IPV6_V6ONLY, 0))
        socket_ = udp_socket(family_ = AF_INET);
}

// If the kernel refuses the filter, the seal still drops the same datagrams.
void PeerSocket::admit_only(std::string_view mark) const {
    std::vector<sock_filter> steps;
    for (std::uint32_t at = sizeof(udphdr); const char byte : mark)
        steps.insert(steps.end(), {{BPF_LD | BPF_B | BPF_ABS, 0, 0, at++},
                                   {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, static_cast<unsigned char>(byte)},
                                   {BPF_RET | BPF_K, 0, 0, 0}});
    steps.push_back({BPF_RET | BPF_K, 0, 0, largest_datagram});
    const sock_fprog program{static_cast<unsigned short>(steps.size()), steps.data()};
    if (::setsockopt(socket_.get(), SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) != 0)
        set_option(socket_, SOL_SOCKET, SO_DETACH_FILTER, 0); // that of an earlier key
}

std::uint64_t PeerSocket::dropped() const {
    std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
    socklen_t size = sizeof figures;
    ::getsockopt(socket_.get(), SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
    return figures[SK_MEMINFO_DROPS];
}

void PeerSocket::send(const UdpAddress& address, std::string_view bytes) const {
    const bool fits = family_ == AF_UNSPEC || family_ == address.storage.ss_family;
    const auto other = fits ? Descriptor() : udp_socket(address.storage.ss_family);
    if (const int through = (fits ? socket_ : other).get(); through >= 0)
        ::sendto(through, bytes.data(), bytes.size(), 0, address.get(), address.size);
}

std::optional<PeerSocket::Datagram> PeerSocket::receive(int milliseconds) const {
    std::array<char, largest_datagram> buffer;
    UdpAddress source;
    const auto take = [&] {
        return ::recvfrom(socket_.get(), buffer.data(), buffer.size(), 0,
                          reinterpret_cast<sockaddr*>(&source.storage), &source.size);
    };
    auto size = take();
    if (pollfd watched{socket_.get(), POLLIN, 0}; size < 0 && ::poll(&watched, 1, milliseconds) > 0)
        size = take();
    if (size < 0)
        return std::nullopt;
    return Datagram{{buffer.data(), static_cast<std::size_t>(size)}, source};
}

} // namespace ocfkit::ha
