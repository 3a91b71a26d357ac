#pragma once

// Which cluster an etcd holds, and the records of its founding. docs/explanation/cluster-identity.md has the
// argument.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

inline constexpr const char* identity_key = "identity";
inline constexpr std::string_view arrival_prefix = "arrival/";

struct ClusterIdentity {
    /// In all but the first, the store waits for the nodes, and no daemon acts on it.
    enum class State : std::uint8_t { founded, is_new, emptied, restored };

    State state = State::founded;
    std::string id;               ///< ours. It outlasts a new founding
    std::uint64_t generation = 0; ///< rises with each founding
    std::string etcd_id;
};

/// A node's part in a founding.
struct Arrival {
    bool is_confirmed_down = false; ///< an operator vouches for it, and the rest is empty
    std::string owner;              ///< the part of a token that the host's daemons share
    std::string id;                 ///< of the cluster that it was in, if any
    std::uint64_t generation = 0;
    std::uint64_t version = 0;      ///< of the configuration that it last applied; 0 for its file
    std::string text;               ///< empty if it has neither
    std::vector<std::string> nodes; ///< that it waits for

    bool operator==(const Arrival&) const = default;
};

std::string encode(const ClusterIdentity& identity);
std::string encode(const Arrival& arrival);

// These throw StoreError.
Stored<ClusterIdentity> identity_in(const Store::Snapshot& snapshot);
ByName<Stored<Arrival>> arrivals_in(const Store::Snapshot& snapshot);

/// A founding that is under way.
struct RollCall {
    ClusterIdentity::State cause = ClusterIdentity::State::is_new;
    Revision revision = 0; ///< of the identity
    ByName<Stored<Arrival>> arrivals;
    std::vector<std::string> missing; ///< that it waits for, sorted
    /// Some node has run services before, so any may still have them. Otherwise a majority will do, since
    /// no other etcd can have one.
    bool needs_all = true;

    /// Whom it waits for, and the ways on.
    [[nodiscard]] Problem problem() const;
    /// Counts a missing node as down.
    [[nodiscard]] Store::Change confirm_down(const std::string& node) const;
};

/// It waits for the nodes that an arrival names, and for those of the deployment, if there is one. Throws
/// StoreError.
std::optional<RollCall> roll_call_in(const Store::Snapshot& snapshot, const Deployment* deployment);

} // namespace ocfkit::ha
