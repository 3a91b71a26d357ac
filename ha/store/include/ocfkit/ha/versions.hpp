#pragma once

// The latest configurations. Their list is a small record, and the earlier texts lie in the archive, which no
// daemon reads.

#include <ocfkit/ha/stored_format.hpp>

namespace ocfkit::ha {

inline constexpr std::string_view versions_key = "versions";

struct ConfigurationVersion {
    std::uint64_t version = 0;
    std::int64_t time = 0; ///< milliseconds since 1970; 0 if a release stored it that kept no list
    std::string by;        ///< USER@HOST
    std::string origin;    ///< such as its file's name
    std::string digest;    ///< of its text
    std::uint64_t size = 0;
};

struct KeptConfiguration {
    ConfigurationVersion about;
    std::string text;
};

/// This user, at this time.
KeptConfiguration new_version(std::uint64_t version, std::string text, std::string origin);

/// Oldest first. The last is in force, and the others are archived. Throws StoreError.
std::vector<ConfigurationVersion> versions_in(const Store::Snapshot& snapshot);

/// Of one that `versions_in` has given for the snapshot. Nothing if it has been dropped since. Throws
/// StoreError.
std::optional<std::string> text_of_version(Store& store, const Store::Snapshot& snapshot,
                                           const ConfigurationVersion& about, Milliseconds timeout);

/// Puts the last of `next` in force, unless the configuration has changed since the snapshot. It archives the
/// others and the one that was in force, and drops the oldest. Throws StoreError.
Store::Change put_in_force(const Store::Snapshot& snapshot, std::span<const KeptConfiguration> next);

} // namespace ocfkit::ha
