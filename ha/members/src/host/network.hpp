#pragma once

// An address is numeric, in the one form that the C library prints.

#include <ocfkit/base/descriptor.hpp>

#include <cstdint>

namespace ocfkit::ha::members {

/// None is a stock etcd's.
enum class Port : std::uint16_t { etcd_clients = 2579, etcd_peers = 2580, keeper = 2581, daemons = 2582 };

std::string host_and_port(const std::string& address, Port port);
std::string url_of(const std::string& address, Port port);
/// The reverse. Any other text is given back as it is.
std::string address_in_url(const std::string& url);

bool is_address(const std::string& text);
/// Of a host's name or address. Throws Refused.
std::string resolve(const std::string& host);
/// This host's address on the way to another. Throws Refused.
std::string address_towards(const std::string& other);

/// A TCP socket. Throws Refused if the address is not this host's, or the port is taken.
Descriptor listen_at(const std::string& address, Port port);
/// Throws Refused in the same way, for TCP and UDP.
void check_port(const std::string& address, Port port);
/// Whether something accepts a TCP connection there within a few seconds.
bool is_open(const std::string& address, Port port);

} // namespace ocfkit::ha::members
