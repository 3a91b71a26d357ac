// The nodes, the properties, and what the readers passed over.
#include "translation.hpp"

#include <ocfkit/config/options.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

/// They describe Pacemaker, or tune the talk among its own daemons.
constexpr std::string_view idle_properties =
    "dc-version cluster-infrastructure cluster-name last-lrm-refresh have-watchdog expected-quorum-votes "
    "pe-error-series-max pe-input-series-max pe-warn-series-max cluster-ipc-limit cluster-delay dc-deadtime "
    "election-timeout join-finalization-timeout join-integration-timeout crmd-finalization-timeout "
    "crmd-integration-timeout cluster-recheck-interval concurrent-fencing node-health-base node-health-green "
    "node-health-yellow node-health-red";

constexpr std::string_view carried_properties =
    "symmetric-cluster maintenance-mode stop-all-resources shutdown-lock stonith-timeout "
    "stonith-watchdog-timeout stonith-action";

struct Property {
    std::string_view name;
    std::string_view harmless; ///< its default, and other values that ask for what ocf-ha does
    std::string_view otherwise;
};

constexpr std::string_view no_throttle = "ocf-ha does not hold actions back";
constexpr auto properties = std::to_array<Property>({
    {"stonith-enabled", "true",
     "ocf-ha recovers a lost node's services only after its watchdog, a fence agent or confirm-down"},
    {"no-quorum-policy", "stop",
     "a node that is cut off stops its services, and one of two nodes goes on alone only with a witness"},
    {"placement-strategy", "default", "utilization limits nothing; see 'scheduler', 'cpu' and 'memory'"},
    {"node-health-strategy", "none", "write a rule that requires the health attributes"},
    {"start-failure-is-fatal", "true", "max_restart says how often a failed start is tried again"},
    {"startup-fencing", "true", "ocf-ha starts nothing that a silent node may run"},
    {"enable-startup-probes", "true", "ocf-ha always probes"},
    {"enable-acl", "false", "whoever can write to the store can change everything"},
    {"stop-orphan-resources", "true", "ocf-ha stops a service that is deleted, unless it is ignored"},
    {"stop-orphan-actions", "true", "ocf-ha ends a monitor that is deleted"},
    {"remove-after-stop", "false", "ocf-ha has no such setting"},
    {"stonith-max-attempts", "10", "ocf-ha tries for ever"},
    {"fence-reaction", "stop", "ocf-ha stops the node's services"},
    {"fence-remote-without-quorum", "false", "ocf-ha has no remote nodes"},
    {"priority-fencing-delay", "0", "only the master fences, so there is no race"},
    {"shutdown-escalation", "20min", "only the time-outs of the stops limit a shutdown"},
    {"shutdown-lock-limit", "0", "the services wait for their node without limit"},
    {"node-pending-timeout", "0", "ocf-ha has no such setting"},
    {"batch-limit", "0", no_throttle},
    {"node-action-limit", "0", no_throttle},
    {"migration-limit", "-1", no_throttle},
    {"load-threshold", "80%", no_throttle},
    {"transition-delay", "0", no_throttle},
});

void note_unread(Translation& work) {
    using Needs = config::Unmodelled::Needs;
    auto& top = work.outline.top;
    for (const auto& issue : work.cluster.parse_issues)
        top.lose(issue.span, issue.message);
    const auto* strategy = work.structure.property("placement-strategy").ruled;
    const bool counts_utilization = strategy != nullptr && !same_value(strategy->value, "default");
    const bool controls_access = work.structure.property("enable-acl", false) != Truth::no;
    for (const auto& [what, span, needs] : work.cluster.particulars.unmodelled)
        if (needs == Needs::nothing ||
            (needs == Needs::placement_strategy ? counts_utilization : controls_access))
            top.lose(span, what);
    if (const auto& unshown = work.cluster.unshown; unshown.resources || unshown.constraints)
        top.lose({}, fmt::format("the input does not show all {}",
                                 unshown.resources ? "resources" : "constraints"));
}

void carry_property(Translation& work, const Setting& setting) {
    auto& table = work.outline.cluster;
    const auto* option = config::find_option(config::cluster_properties(), setting.name);
    const std::string_view name = option != nullptr ? option->name : setting.name;
    const auto* known = std::ranges::find(properties, name, &Property::name);
    const bool is_lone = work.model.instances.nodes_are_listed() && work.nodes.size() == 1;
    if (is_one_of(name, idle_properties) || (is_lone && is_one_of(name, "stonith-enabled no-quorum-policy")))
        return;
    if (option == nullptr)
        table.lose(setting.span,
                   fmt::format("the property '{}', which Pacemaker 2 does not read; an agent may",
                               is_key(name) ? name : "?"));
    else if (work.structure.property(name).ruled != &setting &&
             work.structure.property(name).ruled != nullptr)
        return;
    else if (const auto fault = option->fault_in(setting.value); !fault.empty())
        table.lose(setting.span, fmt::format("{}, which {}", shown(setting), fault));
    else if (known == properties.end() ? !is_one_of(name, carried_properties)
                                       : !same_value(setting.value, known->harmless))
        table.lose(setting.span,
                   fmt::format("{}: {}", shown(setting),
                               known != properties.end() ? known->otherwise : "ocf-ha has no such setting"));
}

void carry_properties(Translation& work) {
    using namespace std::chrono_literals;
    auto& table = work.outline.cluster;
    for (const auto& set : work.cluster.properties) {
        if (config::evaluate(set.rule, {}) == Truth::unknown)
            table.lose(set.rule->span, "properties that a rule switches on");
        for (const auto& setting : set.settings) {
            work.structure.budget.spend((work.cluster.properties.size() + set.settings.size()) / 16,
                                        setting.span);
            carry_property(work, setting);
        }
    }
    if (work.structure.property("maintenance-mode", false) == Truth::yes)
        table.ask(
            work.structure.property("maintenance-mode").plain->span,
            "Pacemaker was in maintenance, so every service is ignored: start each, or import without that");
    if (!work.is_fencing_on()) {
        table.set("fence_on_failed_stop", "false");
        return;
    }
    if (const auto* timeout = work.structure.property("stonith-watchdog-timeout").plain) {
        // A negative one is worked out from sbd's own file.
        if (const auto limit = duration_in(timeout, 3s, 1h, table)) {
            table.set_duration("fence_timeout", *limit);
            table.ask(timeout->span, "sbd holds the watchdog: stop it before ocf-ha is given that device");
        }
    }
}

/// Its agent sets it while it runs, so a copy in the configuration would outlive its truth.
bool is_agents_state(const Translation& work, std::string_view name) {
    const auto names_resource = [&](std::string_view id) {
        return work.structure.find(id.substr(0, id.find(':'))).has_value();
    };
    constexpr std::string_view score = "master-";
    constexpr std::string_view status = "-data-status";
    return (name.starts_with(score) && names_resource(name.substr(score.size()))) ||
           (name.ends_with(status) && names_resource(name.substr(0, name.size() - status.size())));
}

void carry_attributes(const Translation& work, const config::Node& node, Table& table) {
    Values values;
    std::set<std::string_view> seen;
    for (const auto& attribute : node.attributes) {
        if (!seen.insert(attribute.name).second)
            continue;
        if (is_one_of(attribute.name, "standby maintenance")) {
            if (config::parse_boolean(attribute.value) != false)
                table.lose(attribute.span,
                           fmt::format("{}: ocf-ha uses the node until 'ocf-ha maintenance on {}'",
                                       shown(attribute), node.name));
        } else if (is_agents_state(work, attribute.name)) {
            table.ask(attribute.span,
                      fmt::format("an agent keeps '{}': copy it with 'ocf-ha attribute set' at the move",
                                  attribute.name));
        } else if (attribute.is_unknown || printable(attribute.value) != attribute.value) {
            table.lose(attribute.span, "a node attribute whose value is unknown, or has a control character");
        } else if (can_write(attribute, "a node attribute", table)) {
            values.emplace_back(attribute.name, attribute.value);
        }
    }
    table.set_values("attributes", std::move(values));
}

void carry_nodes(Translation& work) {
    const auto& instances = work.model.instances;
    const bool are_listed = instances.nodes_are_listed();
    auto& table = work.outline.cluster;
    std::vector<std::string> names;
    for (std::size_t at = 0; at < instances.nodes().size(); ++at) {
        const auto& node = instances.nodes()[at];
        if (node.kind != "cluster") {
            table.lose({},
                       fmt::format("the remote or guest node {}: ocf-ha has only full members", node.name));
        } else if (is_key(node.name)) {
            names.push_back(node.name);
            work.nodes.push_back(at);
            carry_attributes(work, node, work.outline.nodes.emplace_back(Table{node.name, table.span}));
        } else if (are_listed) {
            table.lose({}, fmt::format("the node '{}', whose name ocf-ha does not allow", node.name));
        }
    }
    for (const auto& name : work.cluster.surroundings.guest_nodes)
        if (!are_listed && is_key(name) && !instances.node_named(name)) {
            names.push_back(name);
            work.nodes.push_back(npos);
            work.outline.nodes.push_back({name, table.span});
        }
    if (!are_listed)
        table.lose({}, "the input does not list the nodes: name them with --nodes, or add corosync.conf");
    if (names.size() == 2)
        table.remark("One of two nodes takes over from the other only if the store has a third voter, such "
                     "as a witness");
    table.set_list("nodes", names);
}

} // namespace

void carry_cluster(Translation& work) {
    auto& outline = work.outline;
    outline.top.span = outline.cluster.span = work.cluster.span;
    note_unread(work);
    if (!work.cluster.workloads.empty() || !work.cluster.surroundings.claims.empty())
        outline.top.lose(
            {}, "Kubernetes manifests have nothing to give: ocf-ha runs no pods, and mounts no claims");
    const auto& policies = work.cluster.particulars.policies;
    const bool has_guests = std::ranges::any_of(policies, &config::ServicePolicy::is_guest);
    if (work.structure.leaves().empty() && !has_guests && work.cluster.affinity_rules.empty() &&
        work.cluster.nodes.empty()) {
        if (outline.top.notes.empty())
            outline.top.lose({}, "the input has nothing to give: it has no node and no resource");
        if (work.cluster.properties.empty())
            return;
    }
    carry_nodes(work);
    // Only Proxmox lets services wait for a node that reboots, as ocf-ha does by default.
    if (work.nodes.size() != 1 && !work.structure.leaves().empty())
        outline.cluster.set_text("shutdown_policy",
                                 work.structure.property("shutdown-lock", false) == Truth::yes ? "freeze"
                                                                                               : "migrate");
    carry_properties(work);
}

} // namespace ocfkit::lint::importing
