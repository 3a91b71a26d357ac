#pragma once

// The attributes of nodes, and the cluster's properties, in the store. Agents and operators write them, and
// each daemon passes its own node's on to the engine.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

inline constexpr std::string_view attributes_prefix = "attributes/";
inline constexpr std::string_view properties_key = "properties";

struct NodeAttributes {
    ByName<std::string> reboot; ///< these beat the others
    ByName<std::string> forever;
    bool awaits_node = false; ///< those until the reboot were set while the node was no member
    bool is_restored = false; ///< it is from a backup, so what the node itself has kept beats it

    bool operator==(const NodeAttributes&) const = default;
};

struct AttributeChange {
    enum class Scope : std::uint8_t { reboot, forever, cluster };

    Scope scope = Scope::forever;
    std::string node; ///< none for a property of the cluster
    std::string name;
    std::optional<std::string> value; ///< nothing deletes it
};

/// Its session is open or parked.
bool counts_as_member(const View& view, std::string_view node);

// These throw StoreError for a damaged record.

/// The node's record as it is stored.
NodeAttributes stored_attributes(const Store::Snapshot& snapshot, const std::string& node);
/// Those that hold now, without those of the configuration. The view is of the same snapshot.
NodeAttributes attributes_in(const Store::Snapshot& snapshot, const View& view, const std::string& node);
ByName<std::string> properties_in(const Store::Snapshot& snapshot);

/// Replaces the record, unless it has changed since the snapshot.
Store::Change encode_attributes(const Store::Snapshot& snapshot, const std::string& node,
                                const NodeAttributes& attributes);
/// Likewise. It has no writes if all is so already.
Store::Change encode(const Store::Snapshot& snapshot, const View& view, const AttributeChange& change);

/// Returns once every node can read the change. The caller checks that the node exists. Throws StoreError,
/// and std::invalid_argument unless name and value are UTF-8 text of at most 16 KiB.
void change_attribute(Store& store, const AttributeChange& change, Milliseconds timeout);

} // namespace ocfkit::ha
