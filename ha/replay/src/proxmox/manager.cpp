#include "proxmox/manager.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ocfkit::ha::replay::proxmox {
namespace {

using enum ServiceState;

constexpr Seconds forgotten_after = 3600;
/// Guests that chase each other would keep a round going for ever.
constexpr int most_passes = 32;

} // namespace

void Manager::log(std::string_view id, std::string_view text) {
    cluster_.log(host_.name + "/crm", fmt::format("{}{}{}", id, id.empty() ? "" : ": ", text));
}

NodeState Manager::state_of(std::string_view node) const {
    const auto found = status_.nodes.find(node);
    return found == status_.nodes.end() ? NodeState::unknown : found->second;
}

void Manager::set_state(const std::string& node, NodeState state, std::string_view reason) {
    if (const auto before = std::exchange(status_.nodes[node], state); before != state)
        log({}, fmt::format("node {}: {} -> {}: {}", node, name_of(before), name_of(state), reason));
}

/// A new master starts to count when it first asks.
Seconds Manager::silence_of(const std::string& node) {
    return cluster_.now - master_.last_seen.emplace(node, cluster_.now).first->second;
}

void Manager::track_nodes() {
    for (const auto& entry : cluster_.hosts)
        status_.nodes.emplace(entry.first, NodeState::unknown);
    load_model_ = cluster_.scenario.scheduling.load;
    for (const auto& [name, state] : status_.nodes) {
        const auto host = cluster_.hosts.find(name);
        const bool is_member = host != cluster_.hosts.end() && cluster_.is_member(host->second);
        const bool in_maintenance = cluster_.report_of(name).mode == Mode::maintenance;
        if (is_member) {
            master_.last_seen[name] = cluster_.now;
            cluster_.recorded_nodes.insert(name);
            if (state == NodeState::unknown || state == NodeState::gone)
                set_state(name, NodeState::online, "it is a member");
            else if (state != NodeState::fence && in_maintenance)
                set_state(name, NodeState::maintenance, "it reports that mode");
            else if (state != NodeState::fence)
                set_state(name, NodeState::online, "its maintenance is over");
        } else if (state == NodeState::online || (state == NodeState::maintenance && !in_maintenance)) {
            set_state(name, NodeState::unknown, "it is no longer a member");
        } else if (state == NodeState::unknown && host == cluster_.hosts.end()) {
            set_state(name, NodeState::gone, "it is not in the configuration");
        }
        if (state != NodeState::online)
            continue;
        online_.push_back(name);
        if (const auto capacity = cluster_.load_of(host->second).capacity;
            capacity.cpu <= 0 || capacity.memory <= 0)
            load_model_ = Scheduling::Load::basic;
    }
}

void Manager::list_services() {
    for (auto& [id, guest] : cluster_.scenario.guests)
        if (!guest.is_deleted)
            services_[id] = {id, &guest};
    for (auto& [id, record] : status_.services)
        services_[id] = {
            .id = id, .guest = cluster_.guest(id), .record = &record, .is_measured = record.running};
    const auto& rules = cluster_.scenario.rules;
    const auto affinities = resolve_affinities(rules, cluster_.recorded_nodes.size());
    for (const auto& [id, affinity] : affinities.services) {
        const auto service = services_.find(id);
        if (service == services_.end())
            continue;
        const auto link = [&](const auto& ids, std::vector<Service*>& partners) {
            for (const auto& other : ids)
                if (const auto partner = services_.find(other);
                    partner != services_.end() && partner != service)
                    partners.push_back(&partner->second);
        };
        link(affinity.apart, service->second.apart);
        if (affinity.group)
            link(affinities.groups[*affinity.group], service->second.together);
        if (affinity.node_rule)
            service->second.node_rule = &rules[*affinity.node_rule];
    }
}

void Manager::keep_records() {
    const auto drop = [&](Service& service, std::string_view reason) {
        log(service.id, fmt::format("no longer tracked: {}", reason));
        status_.services.erase(service.id);
        service.record = nullptr;
    };
    const auto is_at_rest = [&](const Service& service) {
        const auto& results = cluster_.report_of(service.record->node).services;
        const auto last = results.find(service.id);
        return !service.is_in(migrate) &&
               (service.is_in(recovery) || last == results.end() || !last->second.is_active);
    };
    for (auto& [id, service] : services_)
        if (service.record != nullptr && service.guest != nullptr &&
            service.guest->requested == Requested::ignored)
            drop(service, "it is ignored");
        else if (service.guest == nullptr && is_at_rest(service))
            drop(service, "the configuration no longer places it");
    for (auto& [id, service] : services_)
        if (const auto* guest = service.guest; guest == nullptr && service.record != nullptr) {
            drop(service, "it is deleted");
        } else if (guest != nullptr && service.record == nullptr && guest->requested != Requested::ignored) {
            const auto state = guest->requested == Requested::started ? request_start : request_stop;
            log(id, fmt::format("{} on {}: it is new", name_of(state), guest->owner));
            service.record = &(status_.services[id] = {state, guest->owner, ++status_.last_uid});
            cluster_.extend_path(id, guest->owner);
        }
}

/// To fence a node is to take its LRM's lock.
void Manager::fence_nodes() {
    for (const auto& [id, service] : services_)
        if (service.is_in(fence))
            set_state(service.record->node, NodeState::fence, id + " may run there");
    for (auto& [id, service] : services_)
        if (service.is_in(fence) && cluster_.can_lock(host_, service.record->node))
            change(service, recovery, "its node is fenced");
    for (const auto& [name, state] : status_.nodes)
        if (state == NodeState::fence && cluster_.take_lock(host_, name)) {
            cluster_.fenced.push_back(name);
            set_state(name, NodeState::unknown, "it is fenced");
        }
}

void Manager::settle(const std::vector<Service*>& services) {
    has_changed_ = true;
    for (int passes = 0; passes < most_passes && std::exchange(has_changed_, false); ++passes) {
        for (auto* service : services) {
            if (service->guest != nullptr)
                step(*service);
            if ((service->is_in(started) || service->is_in(stopped) || service->is_in(request_stop)) &&
                cluster_.report_of(service->record->node).mode == Mode::restart)
                change(*service, freeze, "its node's daemon is restarting");
        }
        fence_nodes();
    }
}

void Manager::freeze_for_disarm() {
    auto& disarm = *status_.disarm;
    for (auto& [id, record] : status_.services) {
        record.pending.reset();
        if (record.state == error && disarm.freezes)
            continue;
        record.failed_nodes.clear();
        record.running = false;
        if (disarm.freezes && record.state != freeze)
            change(services_.at(id), freeze, "HA is disarmed");
    }
    if (!std::exchange(disarm.is_complete, true))
        log({}, "HA is disarmed: nothing is repaired or recovered until `ocf-ha arm`");
}

void Manager::forget_gone_nodes() {
    std::erase_if(status_.nodes, [&](const auto& entry) {
        const bool is_forgotten =
            entry.second == NodeState::gone && silence_of(entry.first) >= forgotten_after;
        if (is_forgotten)
            cluster_.recorded_nodes.erase(entry.first);
        return is_forgotten;
    });
}

bool Manager::run() {
    track_nodes();
    if (state_of(host_.name) == NodeState::fence)
        return false;
    list_services();
    if (!status_.disarm)
        keep_records();
    take_commands();
    if (!status_.disarm)
        rebalance();
    // Disarming waits for the moves and recoveries under way, and steps nothing else.
    std::vector<Service*> stepped;
    for (auto& [id, service] : services_)
        if (status_.disarm ? service.is_in(fence) || service.is_in(recovery) || service.is_moving()
                           : service.record != nullptr &&
                                 (service.guest == nullptr || service.guest->requested != Requested::ignored))
            stepped.push_back(&service);
    if (status_.disarm && stepped.empty())
        freeze_for_disarm();
    else
        settle(stepped);
    forget_gone_nodes();
    return true;
}

} // namespace ocfkit::ha::replay::proxmox
