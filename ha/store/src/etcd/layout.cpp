#include "layout.hpp"

#include "bytes.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::etcd {
namespace {

constexpr std::int64_t packing_version = 1;
/// Smaller values stay readable in etcdctl.
constexpr std::size_t largest_plain = 8192;

std::size_t count_in(std::string_view key, std::string_view word) {
    const std::int64_t count = parse_integer(word).value_or(-1);
    if (count < 0)
        fail_as_damaged(key, "its header has a faulty number");
    return static_cast<std::size_t>(count);
}

} // namespace

std::string Layout::chunks(std::string_view key) const {
    return chunks() + replace_all(replace_all(std::string(key), "%", "%25"), "/", "%2F") + "/";
}

std::string Layout::chunks(std::string_view key, std::string_view upload) const {
    return fmt::format("{}{}/", chunks(key), upload);
}

std::string Layout::chunk(std::string_view key, std::string_view upload, std::size_t index) const {
    return fmt::format("{}{:06}", chunks(key, upload), index);
}

std::optional<Layout::Owner> Layout::owner_of(std::string_view chunk) const {
    const std::vector<std::string_view> parts = split(chunk.substr(chunks().size()), "/");
    if (parts.size() != 3)
        return std::nullopt;
    return Owner{replace_all(replace_all(std::string(parts[0]), "%2F", "/"), "%25", "%"),
                 std::string(parts[1])};
}

Packed pack(const std::string& value) {
    if (value.size() <= largest_plain)
        return {.bytes = value};
    return {.inflated_size = value.size(), .bytes = deflated(value)};
}

std::string stored_form(const Packed& packed) {
    if (!packed.inflated_size)
        return fmt::format("{} plain\n", packing_version) + packed.bytes;
    if (packed.upload.empty())
        return fmt::format("{} zlib {}\n", packing_version, *packed.inflated_size) + packed.bytes;
    return fmt::format("{} chunks {} {} {}\n", packing_version, *packed.inflated_size, packed.upload,
                       packed.chunk_count);
}

Packed parse_packed(std::string_view key, std::string_view stored) {
    const std::size_t end = stored.substr(0, 100).find('\n');
    const std::vector<std::string_view> words =
        split(stored.substr(0, end == std::string_view::npos ? 0 : end));
    const std::int64_t version = words.empty() ? 0 : parse_integer(words[0]).value_or(0);
    if (version > packing_version)
        throw StoreError(fmt::format(
            "etcd's record '{}' has packing {}, and this ocf-ha reads only packing {}: upgrade it",
            printable(key), version, packing_version));
    const auto is = [&](std::string_view kind, std::size_t count) {
        return version == packing_version && words.size() == count && words[1] == kind;
    };
    if (is("plain", 2))
        return {.bytes = std::string(stored.substr(end + 1))};
    if (is("zlib", 3))
        return {.inflated_size = count_in(key, words[2]), .bytes = std::string(stored.substr(end + 1))};
    if (is("chunks", 5))
        return {count_in(key, words[2]), std::string(words[3]), count_in(key, words[4])};
    fail_as_damaged(key, "it has no header");
}

std::string unpack(std::string_view key, Packed packed) {
    if (!packed.inflated_size)
        return std::move(packed.bytes);
    std::optional<std::string> value = inflated(packed.bytes, *packed.inflated_size);
    if (!value)
        fail_as_damaged(key, "it cannot be decompressed");
    return std::move(*value);
}

void fail_as_damaged(std::string_view key, std::string_view cause) {
    throw StoreError(fmt::format("etcd's record '{}' is damaged: {}", printable(key), cause));
}

} // namespace ocfkit::ha::etcd
