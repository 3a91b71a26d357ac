#pragma once

// Which node attributes operators have set. Only these come back from a backup. An agent's attribute, such as
// "this replica is in sync", is a fact about its moment, and an old one could get a stale copy promoted.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

using AttributesByNode = ByName<ByName<std::string>>;

/// Those that no agent has changed since. Throws StoreError.
AttributesByNode commanded_attributes(const Store::Snapshot& snapshot);

/// Sets lasting attributes for an operator, in place of any that last until a reboot. Throws StoreError.
Store::Change command_attributes(const Store::Snapshot& snapshot, const AttributesByNode& attributes);

/// The same for a store that begins anew. A node that still has its own files replaces them by those.
Store::Change restore_attributes(const AttributesByNode& attributes);

} // namespace ocfkit::ha
