#pragma once

// What ocf-ha's configuration says beyond a Cluster's resources, nodes and affinity rules.

#include <ocfkit/base/duration.hpp>
#include <ocfkit/config/cluster.hpp>
#include <ocfkit/deployment/attribute_test.hpp>
#include <ocfkit/deployment/ha_settings.hpp>

namespace ocfkit::config {

struct Service {
    struct Need {
        std::size_t service = 0; ///< a place in ServiceFile::services
        bool promoted = false;
        Span span;
    };

    struct After {
        std::size_t service = 0;
        Span span;
    };

    std::string name;
    ServiceKind kind = ServiceKind::single;
    Requested requested = Requested::started;
    int max_restart = 1;
    int max_relocate = 1;
    bool failback = true;
    bool host_data_may_differ = false;
    Capacity size;
    std::vector<Need> needs; ///< each service once
    ResourceId whole = 0;    ///< the group, without order, that holds its resources; or that group's clone
    Span span;
    int max_failures = 3;
    Milliseconds failure_window{600'000};
    Milliseconds error_expiry{0};
    Span multi_primary;       ///< where it says so, if it does. Its kind is then `clone`
    std::vector<After> after; ///< each service once
    std::vector<AttributeTest> required;
    std::vector<AttributeTest> preferred;

    [[nodiscard]] bool promotes_all() const { return static_cast<bool>(multi_primary); }
    [[nodiscard]] bool promotes() const { return kind == ServiceKind::promotable || promotes_all(); }
};

/// A resource's part in its service.
struct Membership {
    struct After {
        ResourceId resource = 0;
        Span span;
    };

    std::size_t service = 0;
    std::string full_name; ///< SERVICE.NAME; for a group or a clone, SERVICE
    Milliseconds monitor_interval{10'000};
    std::vector<After> after; ///< with the one before it, if its service is `ordered`
    OnFail on_fail = OnFail::restart;
    int tolerated_failures = 0;
    std::optional<int> check_level;
    std::optional<Reference> instance; ///< the name that its agent is told, if that is not `full_name`

    [[nodiscard]] const std::string& instance_name() const { return instance ? instance->id : full_name; }
};

/// A name that stands for nothing, or a need that cannot be met, is left out here and noted as a ParseIssue.
struct ServiceFile {
    std::vector<NodeSettings> nodes; ///< sorted by name; none if the host that runs it is the one node
    std::map<std::string, std::vector<Span>> fence_agent_spans; ///< by node, parallel to its agents
    Milliseconds fence_timeout{20'000};
    std::optional<Milliseconds> fence_after;
    bool fence_on_failed_stop = true;
    ShutdownPolicy shutdown_policy = ShutdownPolicy::conditional;
    Scheduling scheduling;
    std::vector<Service> services;       ///< sorted by name
    std::vector<Membership> memberships; ///< parallel to Cluster::resources
    std::vector<AlertSettings> alerts;

    [[nodiscard]] const Service& service_of(ResourceId id) const { return services[memberships[id].service]; }
    [[nodiscard]] std::optional<std::size_t> find_service(std::string_view name) const;
    /// Whether what has this need is tied to the one node that runs, or has promoted, the needed service.
    [[nodiscard]] bool is_on_one_node(const Service::Need& need) const {
        const auto kind = services[need.service].kind;
        return kind == ServiceKind::single || (kind == ServiceKind::promotable && need.promoted);
    }
};

} // namespace ocfkit::config
