#include "spelling.hpp"

#include <ocfkit/base/text.hpp>

#include <arpa/inet.h>
#include <array>
#include <bit>
#include <fmt/core.h>

namespace ocfkit::profiles {
namespace {

struct Address {
    int family = AF_INET;
    std::array<unsigned char, 16> bytes{};

    [[nodiscard]] unsigned bits() const { return family == AF_INET ? 32 : 128; }

    [[nodiscard]] std::string text() const {
        if (family == AF_INET) // inet_ntop's sprintf took 3% of a lint run
            return fmt::format("{}.{}.{}.{}", bytes[0], bytes[1], bytes[2], bytes[3]);
        std::array<char, INET6_ADDRSTRLEN> buffer{};
        return ::inet_ntop(family, bytes.data(), buffer.data(), buffer.size());
    }

    [[nodiscard]] Address first(unsigned length) const {
        auto masked = *this;
        for (unsigned bit = length; bit < bits(); ++bit)
            masked.bytes[bit / 8] &= static_cast<unsigned char>(~(0x80U >> (bit % 8)));
        return masked;
    }
};

struct Network {
    Address address;
    unsigned length = 0;

    [[nodiscard]] std::string text() const {
        return address.first(length).text() + "/" + std::to_string(length);
    }
};

std::optional<Address> parse_address(std::string_view text) {
    Address address{.family = text.find(':') != std::string_view::npos ? AF_INET6 : AF_INET};
    if (::inet_pton(address.family, std::string(text).c_str(), address.bytes.data()) != 1)
        return std::nullopt;
    return address;
}

std::optional<std::int64_t> prefix_length(std::string_view text) {
    const auto mask = parse_address(text);
    if (!mask)
        return parse_integer(text);
    unsigned ones = 0;
    for (const auto byte : mask->bytes)
        ones += static_cast<unsigned>(std::popcount(byte));
    return mask->first(ones).bytes == mask->bytes ? std::optional(ones) : std::nullopt;
}

std::optional<Network> parse_network(std::string_view text) {
    const auto slash = text.find('/');
    const auto address = parse_address(text.substr(0, slash));
    if (!address)
        return std::nullopt;
    const auto length =
        slash == std::string_view::npos ? address->bits() : prefix_length(text.substr(slash + 1));
    if (!length || *length < 0 || *length > address->bits())
        return std::nullopt;
    return Network{*address, static_cast<unsigned>(*length)};
}

} // namespace

Normalised normalise_address(std::string_view text) {
    const auto bare = text.substr(0, text.find('/'));
    const auto address = parse_address(bare);
    return {address ? address->text() : lower(text), address && bare.size() == text.size()};
}

Normalised normalise_network(std::string_view text) {
    const auto network = parse_network(text);
    return {network ? network->text() : lower(text), network.has_value()};
}

std::optional<std::string> enclosing_network(std::string_view network) {
    const auto parsed = parse_network(network);
    if (!parsed || parsed->length == 0)
        return std::nullopt;
    return Network{parsed->address, parsed->length - 1}.text();
}

} // namespace ocfkit::profiles
