#include "bytes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <zlib.h>

namespace ocfkit::ha {
namespace {

constexpr const char* alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t no_digit = 64;
constexpr auto digits = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(no_digit);
    for (std::uint8_t digit = 0; digit < no_digit; ++digit)
        table[static_cast<unsigned char>(alphabet[digit])] = digit;
    return table;
}();

constexpr std::size_t best_zlib_ratio = 1032;

} // namespace

std::string to_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    char* out = text.data();
    unsigned bits = 0;
    int count = 0;
    for (const char byte : bytes) {
        bits = bits << 8 | static_cast<unsigned char>(byte);
        for (count += 8; count >= 6; count -= 6)
            *out++ = alphabet[bits >> (count - 6) & 63];
    }
    if (count > 0)
        *out = alphabet[bits << (6 - count) & 63];
    return text;
}

std::optional<std::string> from_base64(std::string_view text) {
    if (text.size() % 4 != 0)
        return std::nullopt;
    text.remove_suffix(text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0);
    std::string bytes(text.size() * 3 / 4, '\0');
    char* out = bytes.data();
    const std::uint8_t* table = digits.data();
    unsigned bits = 0;
    int count = 0;
    for (const char letter : text) {
        const std::uint8_t digit = table[static_cast<unsigned char>(letter)];
        if (digit == no_digit)
            return std::nullopt;
        bits = bits << 6 | digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            *out++ = static_cast<char>(bits >> count);
        }
    }
    return bytes;
}

std::string deflated(std::string_view bytes) {
    uLongf size = ::compressBound(bytes.size());
    std::string result(size, '\0');
    if (::compress2(reinterpret_cast<Bytef*>(result.data()), &size,
                    reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    result.resize(size);
    return result;
}

std::optional<std::string> inflated(std::string_view bytes, std::size_t size) {
    if (size / best_zlib_ratio > bytes.size())
        return std::nullopt;
    std::string result(size, '\0');
    uLongf filled = size;
    if (::uncompress(reinterpret_cast<Bytef*>(result.data()), &filled,
                     reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK ||
        filled != size)
        return std::nullopt;
    return result;
}

} // namespace ocfkit::ha
