#pragma once

// The core's records in a store: their keys, and their stored format.

#include <ocfkit/ha/store.hpp>

#include <functional>

namespace ocfkit::ha {

std::string stored_key(const Key& key);
/// 0 if the key is absent.
Revision revision_in(const Store::Snapshot& snapshot, std::string_view key);

/// Throws StoreError if the transaction cannot be stored.
Store::Change encode(const Transaction& transaction);

/// A configuration as it is stored, which each node validates for itself.
struct StoredConfiguration {
    std::uint64_t version = 0;
    std::string text;
    Revision revision = 0;
};

/// Throws StoreError.
std::optional<StoredConfiguration> configuration_in(const Store::Snapshot& snapshot);

/// As it is stored under its key.
std::string encode(const StoredConfiguration& configuration);

/// Turns snapshots into views, and decodes only what has changed. For one thread.
class ViewDecoder {
public:
    /// All but the configuration, which the caller adds. Keys of other kinds are passed over. Throws
    /// StoreError for a damaged record, or one of a later format.
    View decode(const Store::Snapshot& snapshot);

private:
    View last_;
};

/// One line of the cluster's history.
struct HistoryEvent {
    std::int64_t time = 0; ///< milliseconds since 1970, by its node's clock
    std::string node;
    LogEntry entry;
};

inline constexpr std::string_view history_prefix = "history/";

/// Replaces one node's part of the history.
Store::Change encode_history(const std::string& node, std::span<const HistoryEvent> events);
/// That of all nodes, by time. Throws StoreError.
std::vector<HistoryEvent> history_in(const Store::Snapshot& snapshot);

/// What one daemon wants `status` to show for as long as it runs.
struct NodeWarnings {
    std::string owner; ///< the daemon's token
    std::vector<Problem> problems;
};

/// Without problems, it deletes the node's record.
Store::Change encode_warnings(const std::string& node, const NodeWarnings& warnings);
/// Throws StoreError.
NodeWarnings warnings_in(const Store::Snapshot& snapshot, const std::string& node);

} // namespace ocfkit::ha
