#pragma once

// What ocf-ha runs: services, their resources, and the order that the profiles imply.

#include <ocfkit/base/duration.hpp>
#include <ocfkit/deployment/affinity.hpp>
#include <ocfkit/deployment/attribute_test.hpp>
#include <ocfkit/deployment/ha_settings.hpp>
#include <ocfkit/deployment/sync_test.hpp>

#include <memory>

namespace ocfkit {

namespace lint {
struct Approval; ///< only the validator defines it
}

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

struct DeployedResource {
    struct Lower {
        std::size_t resource = 0; ///< an earlier place in Deployment::resources, perhaps of another service
        bool promoted = false;
    };

    std::string id; ///< SERVICE.NAME
    std::string service;
    std::string agent;
    std::map<std::string, std::string> parameters;
    std::map<std::string, std::string> meta;
    ByName<Milliseconds> timeouts;          ///< by action; those not written are the agent's advice
    Milliseconds monitor_interval{10'000};  ///< 0 for none
    std::vector<Lower> lowers;              ///< what it lives inside, directly
    std::string digest;                     ///< of its agent, parameters and `instance`
    std::string restart_digest;             ///< the same, without the parameters that a reload can change
    std::string reload_action;              ///< empty if the agent has none
    std::vector<std::string> identity_keys; ///< digests of its names and of each identity key, sorted
    bool is_promotable = false;
    bool wants_notifications = false;
    std::shared_ptr<const SyncTest> sync_test;  ///< none unless its profile has one
    std::map<std::string, std::string> secrets; ///< the file that holds each further parameter
    OnFail on_fail = OnFail::restart;
    int tolerated_failures = 0;     ///< how many bad monitors in a row change nothing
    std::optional<int> check_level; ///< of its recurring monitors
    std::string instance;           ///< the name that its agent is told, if that is not its id

    [[nodiscard]] const std::string& instance_name() const { return instance.empty() ? id : instance; }
};

struct DeployedService {
    using Kind = ServiceKind;

    struct Need {
        std::string service;
        bool promoted = false;
    };

    std::string name;
    Kind kind = Kind::single;
    Requested requested = Requested::started;
    int max_restart = 1;
    int max_relocate = 1;
    bool failback = true;
    bool moves_live = false; ///< it is one resource, which has migrate_to, and only clones are tied to it
    Capacity size;           ///< what the static scheduler reserves for it
    std::vector<Need> needs;
    std::vector<std::size_t> resources; ///< places in Deployment::resources, rising
    std::string digest;                 ///< of its kind, and its resources' ids and digests
    int max_failures =
        3; ///< on one node within `failure_window`, after which it moves if it can; 0 for never
    Milliseconds failure_window{600'000};
    Milliseconds error_expiry{0};        ///< after which it is tried again; 0 for never
    bool promotes_all = false;           ///< it is a clone, of which each copy that has a score is promoted
    std::vector<std::string> after;      ///< services that start before it, on any node; they form no cycle
    std::vector<AttributeTest> required; ///< of its node
    std::vector<AttributeTest> preferred;
};

struct Deployment {
    std::vector<NodeSettings> nodes; ///< sorted by name; none if the host that runs it is the one node
    Milliseconds fence_timeout{20'000};
    bool fence_on_failed_stop = true;
    ShutdownPolicy shutdown_policy = ShutdownPolicy::conditional;
    Scheduling scheduling;
    ByName<DeployedService> services;
    std::vector<DeployedResource> resources; ///< each after all of its lowers
    /// With a `together` rule for each need of a single service or of a promoted copy.
    std::vector<AffinityRule> rules;
    Affinities affinities; ///< what follows from `rules`
    std::vector<AlertSettings> alerts;
    /// A node that neither the store nor a peer has heard for this long is fenced by its agent.
    std::optional<Milliseconds> fence_after;
};

/// A deployment that the validator has passed. The engine takes nothing else.
class ValidatedDeployment {
public:
    ValidatedDeployment(Deployment deployment, const lint::Approval& /*approval*/)
        : deployment_(std::make_shared<const Deployment>(std::move(deployment))) {}

    [[nodiscard]] const std::shared_ptr<const Deployment>& get() const { return deployment_; }

private:
    std::shared_ptr<const Deployment> deployment_;
};

} // namespace ocfkit
