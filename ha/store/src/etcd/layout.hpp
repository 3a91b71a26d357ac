#pragma once

// Where a cluster's keys lie in etcd, and how a value is packed. docs/reference/ha-store.md describes both.

#include "messages.hpp"

namespace ocfkit::ha::etcd {

class Layout {
public:
    /// The name holds no slash, so no cluster's prefix begins with another's.
    explicit Layout(const std::string& cluster) : prefix_("/ocfkit/ha/" + cluster + "/") {}

    [[nodiscard]] std::string records() const { return prefix_ + "records/"; }
    [[nodiscard]] std::string receipts() const { return prefix_ + "receipts/"; }
    [[nodiscard]] std::string chunks() const { return prefix_ + "chunks/"; }

    /// The archive lies apart, since etcd loads every value in a range, even to list only the keys.
    [[nodiscard]] std::string record(const std::string& key) const {
        return (key.starts_with(archive_prefix) ? prefix_ : records()) + key;
    }

    /// The prefix of every upload for a key.
    [[nodiscard]] std::string chunks(std::string_view key) const;
    /// The prefix of one upload.
    [[nodiscard]] std::string chunks(std::string_view key, std::string_view upload) const;
    [[nodiscard]] std::string chunk(std::string_view key, std::string_view upload, std::size_t index) const;

    struct Owner {
        std::string key;
        std::string upload;

        auto operator<=>(const Owner&) const = default;
    };

    [[nodiscard]] std::optional<Owner> owner_of(std::string_view chunk) const;

private:
    std::string prefix_;
};

/// A value as it lies under its key.
struct Packed {
    std::optional<std::size_t> inflated_size; ///< if it is compressed
    std::string upload;                       ///< if the bytes lie in chunks
    std::size_t chunk_count = 0;
    std::string bytes;
};

Packed pack(const std::string& value);
/// A header line, and the bytes unless they lie in chunks.
std::string stored_form(const Packed& packed);

// These throw StoreError.
Packed parse_packed(std::string_view key, std::string_view stored);
std::string unpack(std::string_view key, Packed packed);
[[noreturn]] void fail_as_damaged(std::string_view key, std::string_view cause);

} // namespace ocfkit::ha::etcd
