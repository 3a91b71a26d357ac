// Which services have a record, and under which definition.

#include "manager/phases.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

using enum ServiceState;

bool is_current(const Service& service, const IdentityKeys& identity_keys) {
    return service.is_placed() && service.record->definition == service.definition->digest &&
           std::ranges::equal(service.record->identity_keys, identity_keys);
}

/// Whether all that is active of the service belongs to its present definition.
bool has_stopped_old_definition(SchedulerState& scheduler, const Service& service) {
    const auto& node = *service.node;
    if (!service.is_placed() || service.is_in(migrate) || !service.record->sweep_node.empty())
        return false;
    if (service.is_in(recovery))
        return true;
    if (const auto& report = node.report_on(service.name);
        scheduler.is_up_to_date(node) && !report.has_leftovers && !report.is_probing)
        return true;
    if (node.is_down())
        scheduler.rely_on_down(node);
    return node.is_down();
}

/// The identity keys that records still hold under an earlier definition. Suppose that `apply` gives a mount
/// of `a`, which runs on n1, to `b`, which runs on n2. `b` is held until n1 reports that it has stopped the
/// mount.
class OldIdentityKeys {
public:
    /// First releases the keys of what its node has stopped.
    void collect(SchedulerState& scheduler, Service& service, const IdentityKeys& present) {
        auto& held = service.record->identity_keys;
        const auto is_old = [&](std::string_view identity_key) {
            return !std::ranges::binary_search(present, identity_key);
        };
        if (std::ranges::none_of(held, is_old))
            return;
        if (has_stopped_old_definition(scheduler, service))
            std::erase_if(held, is_old);
        for (const auto& identity_key : held)
            if (is_old(identity_key))
                holders_.emplace(identity_key, Holder{service.name, service.record->node});
    }

    /// The same for a service that was changed or deleted while it was not managed.
    void collect(SchedulerState& scheduler, const std::string& name, Reprobe& reprobe) {
        const auto* service = scheduler.find(name);
        const auto present = service != nullptr ? identity_keys_of(scheduler, *service) : IdentityKeys{};
        const auto is_old = [&](std::string_view identity_key) {
            return !std::ranges::binary_search(present, identity_key);
        };
        const auto holder = std::ranges::find_if(reprobe.nodes, [&](const std::string& node) {
            return !has_no_leftovers(scheduler, scheduler.node(node), name);
        });
        if (holder == reprobe.nodes.end())
            std::erase_if(reprobe.identity_keys, is_old);
        for (const auto& identity_key : reprobe.identity_keys)
            if (is_old(identity_key))
                holders_.emplace(identity_key, Holder{name, *holder, true});
    }

    [[nodiscard]] std::optional<Hold> against(const SchedulerState& scheduler, const Service& service) const {
        if (holders_.empty())
            return std::nullopt;
        for (const auto identity_key : identity_keys_of(scheduler, service))
            if (const auto found = holders_.find(identity_key); found != holders_.end()) {
                const auto& [holder, node, is_unmanaged] = found->second;
                return Hold{
                    Hold::Cause::resource_in_use,
                    fmt::format("one of its resources may still be active on {} as a part of {}", node,
                                holder),
                    is_unmanaged
                        ? fmt::format("manage {0} again; if {1} is silent, bring it back, or make sure that "
                                      "it is off and run `ocf-ha confirm-down {1}`",
                                      holder, node)
                        : fmt::format("wait until it is stopped there; see `ocf-ha explain {}`", holder)};
            }
        return std::nullopt;
    }

private:
    struct Holder {
        std::string service;
        std::string node;
        bool is_unmanaged = false;
    };

    ByName<Holder> holders_;
};

void define(Service& service, const IdentityKeys& identity_keys) {
    auto& held = service.record->identity_keys;
    add_keys(held, identity_keys);
    service.record->definition = service.definition->digest;
    service.has_current_keys = held.size() == identity_keys.size();
}

void redefine(SchedulerState& scheduler, Service& service, const OldIdentityKeys& old_keys) {
    auto& record = *service.record;
    const auto identity_keys = identity_keys_of(scheduler, service);
    service.hold = old_keys.against(scheduler, service);
    // Its old digest would let it start if the configuration went back, when its old identity keys are gone.
    if (service.hold)
        return record.definition.clear();
    const bool has_changed = record.definition != service.definition->digest;
    define(service, identity_keys);
    if (has_changed && service.is_in(started)) {
        scheduler.log(LogEntry::Level::info, service.name, "its definition has changed");
        record.failed_nodes.clear();
        record.running = false;
        scheduler.renew_uid(service);
        scheduler.recount(service);
    }
}

Hold waiting_for(const Node& node, const Service& service) {
    if (!node.facts->is_member)
        return {Hold::Cause::probing, fmt::format("{} has not joined, and it may be active there", node.name),
                fmt::format("start `ocf-ha run` on {}, or wait until that node is overdue", node.name)};
    if (node.report != nullptr && !node.report->fault.empty())
        return {Hold::Cause::node_fault,
                fmt::format("{} cannot use the configuration: {}", node.name, node.report->fault),
                fmt::format("mend {}, or change the configuration with `ocf-ha apply`", node.name)};
    // The present definition is not probed before that stop has succeeded.
    if (const auto& report = node.report_on(service.name); report.has_leftovers && report.has_failed_stop())
        return {Hold::Cause::resource_in_use,
                fmt::format("an earlier definition of it could not be stopped on {}", node.name),
                fmt::format("mend the cause, and run `ocf-ha cleanup {}`", service.name)};
    return {Hold::Cause::probing, "the nodes are looking whether it is already active",
            "wait; see `ocf-ha status`"};
}

/// A node that can say nothing yet about any new service.
const Node* first_unready(SchedulerState& scheduler) {
    for (auto& [name, node] : scheduler.nodes)
        if (node.is_configured &&
            (node.facts->is_member ? !scheduler.is_up_to_date(node) || node.mode == Mode::disarm
                                   : !node.is_overdue() && !node.is_down()))
            return &node;
    return nullptr;
}

struct ProbeSummary {
    const Node* probing = nullptr;
    Node* active = nullptr;
};

/// What a silent node last said counts too, if no member has the service: that node must be fenced first.
ProbeSummary summarise_probes(SchedulerState& scheduler, const Service& service) {
    ProbeSummary probes;
    std::ptrdiff_t most = -2;
    const Node* clearing = nullptr;
    int holders = 0;
    for (auto& [name, node] : scheduler.nodes) {
        if (!node.facts->report || node.is_down() || (!node.is_configured && !node.facts->is_member))
            continue;
        const auto found = node.facts->report->services.find(service.name);
        if (found == node.facts->report->services.end())
            continue;
        const auto& report = found->second;
        if (report.is_probing && node.facts->is_member)
            return {&node};
        const auto running = std::ranges::count_if(report.resources, [](const auto& entry) {
            return entry.second == ResourceState::running || entry.second == ResourceState::promoted;
        });
        holders += report.is_active ? 1 : 0;
        if (report.is_active && running == 0 && node.facts->is_member && !report.has_failed_stop())
            clearing = &node;
        if (const auto weight = node.facts->is_member ? running : -1; report.is_active && weight > most) {
            most = weight;
            probes.active = &node;
        }
    }
    // Failed probes do not tell which node really has it, so those nodes stop their parts first.
    return holders > 1 && most <= 0 && clearing != nullptr ? ProbeSummary{clearing} : probes;
}

void admit(SchedulerState& scheduler, Service& service, Node& node, std::string reason) {
    scheduler.add_record(service, node, service.should_run() ? started : request_stop, std::move(reason));
    define(service, identity_keys_of(scheduler, service));
    if (service.earlier_record != nullptr)
        service.record->maintenance_node = service.earlier_record->maintenance_node;
    scheduler.recount(service);
}

bool is_new(const Service& service) {
    return service.record == nullptr && service.is_placed() && service.requested != Requested::ignored;
}

/// Those that already run come first, so that the others are placed around them.
void admit_new(SchedulerState& scheduler, const OldIdentityKeys& old_keys) {
    if (std::ranges::none_of(scheduler.services, is_new))
        return;
    const auto* unready = first_unready(scheduler);
    std::vector<Service*> inactive;
    std::set<const ColocationGroup*> undecided;
    for (auto& service : scheduler.services) {
        if (!is_new(service))
            continue;
        const auto probes = unready != nullptr ? ProbeSummary{unready} : summarise_probes(scheduler, service);
        // A node does not probe what an earlier holder still has.
        service.hold = old_keys.against(scheduler, service);
        if (!service.hold)
            service.hold = hold_for_reprobe(scheduler, service);
        const bool is_reprobed = service.hold && service.hold->cause == Hold::Cause::probing;
        if (!service.hold && probes.probing != nullptr)
            service.hold = waiting_for(*probes.probing, service);
        const bool is_withheld = service.hold && service.hold->cause == Hold::Cause::resource_in_use;
        if ((probes.probing != nullptr || is_reprobed) && !is_withheld && service.group != nullptr)
            undecided.insert(service.group);
        if (service.hold)
            continue;
        if (probes.active != nullptr)
            admit(scheduler, service, *probes.active, "it is already active there");
        else
            inactive.push_back(&service);
    }
    for (auto* service : inactive)
        if (undecided.contains(service->group))
            service->hold =
                Hold{Hold::Cause::probing, "the nodes are looking whether its partners are already active",
                     "wait; see `ocf-ha status`"};
        else if (const auto choice = select(scheduler, *service, Preference::best); choice.node != nullptr)
            admit(scheduler, *service, *choice.node, "it is new, and that node is the best");
        else
            service->hold = hold_for(scheduler, choice.obstacle);
}

void drop_if_done(SchedulerState& scheduler, Service& service) {
    if (service.definition != nullptr && service.requested == Requested::ignored)
        let_go(scheduler, service, "it is ignored");
    else if (service.is_placed() || !service.record->sweep_node.empty() || service.is_in(migrate))
        return;
    else if (service.is_in(recovery) || has_nothing_left_of(scheduler, *service.node, service))
        scheduler.drop_record(service, "the configuration no longer places it");
}

} // namespace

IdentityKeys identity_keys_of(const SchedulerState& scheduler, const Service& service) {
    IdentityKeys identity_keys;
    if (!service.is_placed())
        return identity_keys;
    for (const auto at : service.definition->resources) {
        const auto& own = scheduler.deployment.resources[at].identity_keys;
        identity_keys.insert(identity_keys.end(), own.begin(), own.end());
    }
    std::ranges::sort(identity_keys);
    identity_keys.erase(std::ranges::unique(identity_keys).begin(), identity_keys.end());
    return identity_keys;
}

void add_keys(std::vector<std::string>& held, const IdentityKeys& identity_keys) {
    held.insert(held.end(), identity_keys.begin(), identity_keys.end());
    std::ranges::sort(held);
    held.erase(std::ranges::unique(held).begin(), held.end());
}

bool has_nothing_left_of(const SchedulerState& scheduler, const Node& node, const Service& service) {
    const auto& report = node.report_on(service.name);
    const bool is_a_copy = service.definition != nullptr && !service.is_placed() && report.copy_runs;
    return scheduler.is_up_to_date(node) && !report.is_probing && !report.has_leftovers &&
           (!report.is_active || is_a_copy);
}

void keep_records(SchedulerState& scheduler) {
    for (auto& service : scheduler.services) {
        service.hold.reset();
        if (service.record != nullptr)
            drop_if_done(scheduler, service);
    }

    note_ignored(scheduler);
    collect_reprobes(scheduler);

    OldIdentityKeys old_keys;
    for (auto& [name, reprobe] : scheduler.manager_status().reprobes)
        old_keys.collect(scheduler, name, reprobe);
    std::vector<Service*> changed;
    for (auto& service : scheduler.services) {
        if (service.record == nullptr || service.has_current_keys)
            continue;
        const auto identity_keys = identity_keys_of(scheduler, service);
        service.has_current_keys = is_current(service, identity_keys);
        if (!service.has_current_keys) {
            old_keys.collect(scheduler, service, identity_keys);
            changed.push_back(&service);
        }
    }
    for (auto* service : changed)
        if (service->is_placed())
            redefine(scheduler, *service, old_keys);
    admit_new(scheduler, old_keys);
}

void forget_locations(SchedulerState& scheduler) {
    for (auto& service : scheduler.services) {
        if (service.record == nullptr || !service.is_placed())
            continue;
        const bool is_at_rest =
            service.is_in(started) || service.is_in(stopped) || service.is_in(request_stop);
        if (!is_at_rest || !service.record->sweep_node.empty() ||
            !is_current(service, identity_keys_of(scheduler, service)))
            continue;
        // On a silent node it may still run, so that node is fenced first, unless it was taken elsewhere.
        const auto* active = summarise_probes(scheduler, service).active;
        // One that has not seen the disarm may still be starting it.
        const bool has_let_go =
            service.node->mode == Mode::disarm || service.node->report_on(service.name).is_probing;
        if (service.node->is_present() ? has_let_go : (active != nullptr && active->is_present()))
            let_go(scheduler, service, "it may have been moved by hand, so the nodes look for it");
    }
}

} // namespace ocfkit::ha::manager
