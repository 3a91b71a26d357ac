#include "bytes.hpp"

#include <algorithm>
#include <new>
#include <openssl/evp.h>
#include <zlib.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t best_zlib_ratio = 1032;

} // namespace

std::string to_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    ::EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                      reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
    return text;
}

// OpenSSL reads '=' as zero bits wherever it stands, and leaves it to the caller to drop them.
std::optional<std::string> from_base64(std::string_view text) {
    const auto padding = text.substr(std::min(text.find('='), text.size()));
    if (text.size() % 4 != 0 || !std::string_view("==").starts_with(padding))
        return std::nullopt;
    std::string bytes(text.size() / 4 * 3, '\0');
    if (!text.empty() && ::EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                           reinterpret_cast<const unsigned char*>(text.data()),
                                           static_cast<int>(text.size())) != std::ssize(bytes))
        return std::nullopt;
    bytes.resize(bytes.size() - padding.size());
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
