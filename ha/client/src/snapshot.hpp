#pragma once

#include <ocfkit/ha/client/results.hpp>
#include <ocfkit/ha/cluster_identity.hpp>
#include <ocfkit/ha/peer_records.hpp>
#include <ocfkit/ha/timing.hpp>

namespace ocfkit::ha::client {

/// The store at one moment, and which daemons were known to run then.
struct ClusterSnapshot {
    /// It has a manager status; and the stored configuration, if that is valid on this host.
    View view;
    StoredConfiguration stored;               ///< version 0 if there is none
    std::set<std::string, std::less<>> heard; ///< the nodes whose daemons are known to run
    bool is_alone = false;
    bool has_local_daemon =
        false; ///< a daemon holds the lone node's folder, though perhaps without a session
    std::optional<RollCall> roll_call;
    std::optional<Problem> store_problem; ///< why no daemon can use the store
    ByName<PeerStanding> standings;       ///< of the daemons that gave this snapshot; none if the store did
    Problem why_asked;
    std::optional<StoreOutage> outage;

    [[nodiscard]] const ManagerStatus& manager_status() const { return *view.manager_status.value; }
    [[nodiscard]] const Deployment* deployment() const;
    [[nodiscard]] Timing timing() const;
    /// Empty unless its daemon is heard, and is not known to miss the store.
    [[nodiscard]] std::string master() const;
    /// Nothing unless it comes from a daemon that is heard.
    [[nodiscard]] const Report* current_report(std::string_view node) const;
    /// What a node's daemon says of a service. Nothing if it is not heard.
    [[nodiscard]] const ServiceReport* report_on(std::string_view node, std::string_view service) const;
    /// As the manager sees them: what the node last reported, over those of the configuration.
    [[nodiscard]] ByName<std::string> attributes_of(const std::string& node) const;
    [[nodiscard]] std::vector<std::string> node_names() const;
    [[nodiscard]] std::vector<std::string> service_names() const;
};

template <class Value>
const Value* find_in(const ByName<Value>& entries, std::string_view name) {
    const auto found = entries.find(name);
    return found == entries.end() ? nullptr : &found->second;
}

bool may_have_daemon(const Session* session);

Refusal no_configuration();
std::optional<Refusal> check_resource(const ClusterSnapshot& snapshot, const Command& command);
std::optional<Refusal> check_service(const ClusterSnapshot& snapshot, const std::string& name);
std::optional<Refusal> check_node(const ClusterSnapshot& snapshot, const std::string& name);

/// Why nothing is decided at present, if that is so.
std::optional<Problem> lack_of_master(const ClusterSnapshot& snapshot);

ServiceStatus service_status(const ClusterSnapshot& snapshot, const std::string& name);

/// How much its node rule likes a node. Nothing if that forbids it.
std::optional<int> priority_of(const Deployment& deployment, std::string_view service, std::string_view node);

} // namespace ocfkit::ha::client
