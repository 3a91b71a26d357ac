#pragma once

// What a snapshot of the store means to an operator. An empty text stands for "none" or "not known".

#include "connection.hpp"

namespace ocfkit::cli {

struct Problem {
    std::string why;
    std::string remedy;
};

struct NodeStatus {
    std::string name;
    std::string state;
    std::string mode;
    std::vector<std::string> fencing; ///< watchdog, fence-agent
    bool is_heard = false;
    Problem problem;
};

struct ServiceStatus {
    struct Copy {
        std::string node;
        std::string role; ///< running, promoted, failed or partial
    };

    struct Resource {
        std::string name;
        ha::ResourceState state = ha::ResourceState::unknown;
    };

    std::string name;
    std::string state;
    std::optional<Requested> requested;
    std::string node;
    std::string target;
    std::vector<std::string> failed_nodes;
    std::vector<Copy> copies;
    std::vector<Resource> resources; ///< in the order of their start
    bool is_running = false;         ///< all of it, by the word of a daemon that is heard
    bool is_settled = false;         ///< it is as requested, and nothing is under way
    bool is_held = false;            ///< time alone will not settle it
    std::string cause;
    Problem problem;
};

struct ClusterStatus {
    std::string master;
    std::uint64_t configuration = 0;
    std::string disarmed; ///< freeze or ignore
    std::vector<Problem> warnings;
    std::vector<NodeStatus> nodes;
    std::vector<ServiceStatus> services;
};

ClusterStatus cluster_status(const ClusterSnapshot& snapshot);
ServiceStatus service_status(const ClusterSnapshot& snapshot, const std::string& name);

/// Why nothing is decided at present, if that is so.
std::optional<Problem> lack_of_master(const ClusterSnapshot& snapshot);

/// What a node's daemon says of a service. Nothing if it is not heard.
const ha::ServiceReport* report_on(const ClusterSnapshot& snapshot, std::string_view node,
                                   std::string_view service);

/// How much its node rule likes a node. Nothing if that forbids it.
std::optional<int> priority_of(const Deployment& deployment, std::string_view service, std::string_view node);

/// The services that are, or may be, active on a node, or on their way to it.
std::vector<std::string> services_on(const ClusterSnapshot& snapshot, const std::string& node);

} // namespace ocfkit::cli
