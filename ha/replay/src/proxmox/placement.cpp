// Proxmox places each service by itself, and never retreats to a lower priority.

#include "proxmox/manager.hpp"

#include <ocfkit/ha/load.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::replay::proxmox {
namespace {

using enum ServiceState;

std::optional<int> priority_of(const Service& service, std::string_view node) {
    return service.node_rule != nullptr ? priority_on(*service.node_rule, node) : 0;
}

bool is_among(std::string_view node, const std::vector<std::string>& nodes) {
    return std::ranges::find(nodes, node) != nodes.end();
}

} // namespace

bool Manager::is_online(std::string_view node) const {
    return is_among(node, online_);
}

std::size_t Manager::index_of(std::string_view node) const {
    return static_cast<std::size_t>(std::ranges::find(online_, node) - online_.begin());
}

/// Its node, and then its target.
Manager::Nodes Manager::occupied_by(const Service& service) const {
    Nodes nodes;
    if (service.record == nullptr || service.is_in(stopped) || service.is_in(request_start))
        return nodes;
    if (!service.is_in(request_start_balance) && is_online(service.record->node))
        nodes.push_back(service.record->node);
    if (is_online(service.record->target))
        nodes.push_back(service.record->target);
    return nodes;
}

const Service* Manager::apart_partner_on(const Service& service, std::string_view node) const {
    const auto found = std::ranges::find_if(
        service.apart, [&](const Service* partner) { return is_among(node, occupied_by(*partner)); });
    return found == service.apart.end() ? nullptr : *found;
}

Manager::Nodes Manager::candidates_for(const Service& service) const {
    std::optional<int> top;
    for (const auto& node : online_)
        top = std::max(top, priority_of(service, node));
    auto nodes = online_;
    std::erase_if(nodes, [&](const std::string& node) {
        return !top || priority_of(service, node) != top || apart_partner_on(service, node) != nullptr;
    });
    return nodes;
}

/// Those of the online nodes. `with_starting` adds to a measured load what is about to start.
std::vector<Load> Manager::loads(bool with_starting) const {
    const bool is_static = load_model_ == Scheduling::Load::fixed;
    std::vector<Load> loads;
    for (const auto& node : online_) {
        const auto load = cluster_.load_of(cluster_.hosts.at(node));
        loads.push_back(is_static ? Load{load.capacity} : load);
    }
    for (const auto& [id, service] : services_)
        for (const auto& node : occupied_by(service)) {
            const bool is_starting = node == service.record->target
                                         ? occupied_by(service).size() == 1
                                         : service.is_in(started) && !service.is_measured;
            if (auto& load = loads[index_of(node)]; is_static || (with_starting && is_starting))
                add(load.used,
                    reservation(service.guest != nullptr ? service.guest->size : Capacity{}, load.capacity));
        }
    return loads;
}

std::vector<double> Manager::scores_for(const Service& service) const {
    if (load_model_ != Scheduling::Load::basic)
        return score_nodes(loads(true), service.guest->size);
    std::vector<double> scores(online_.size());
    for (const auto& entry : services_)
        for (const auto& node : occupied_by(entry.second))
            --scores[index_of(node)];
    return scores;
}

std::string Manager::select(const Service& service, Preference preference) const {
    const auto& record = *service.record;
    const auto votes = [&](const std::string& node) {
        return std::ranges::count_if(service.together, [&](const Service* partner) {
            const auto occupied = occupied_by(*partner);
            return !occupied.empty() && occupied.back() == node;
        });
    };
    const auto& here = record.node;
    const bool stays = preference == Preference::stay;
    if (stays && !service.guest->failback && is_online(here) && priority_of(service, here) &&
        (votes(here) > 0 || apart_partner_on(service, here) == nullptr))
        return here;

    auto nodes = candidates_for(service);
    if (preference == Preference::next)
        std::erase_if(nodes, [&](const std::string& node) { return is_among(node, record.failed_nodes); });
    if (nodes.empty())
        return {};
    if (const auto voted = std::ranges::max_element(nodes, {}, votes); votes(*voted) > 0)
        return *voted;
    if (is_among(record.maintenance_node, nodes))
        return record.maintenance_node;
    if (stays && is_among(here, nodes))
        return here;
    const auto scores = scores_for(service);
    return *std::ranges::max_element(nodes, {},
                                     [&](const std::string& node) { return scores[index_of(node)]; });
}

std::string Manager::why_move(const Service& service, const std::string& target) const {
    const auto& here = service.record->node;
    if (state_of(here) == NodeState::maintenance)
        return "its node is in maintenance";
    if (service.record->maintenance_node == target)
        return "it returns after maintenance";
    if (priority_of(service, here) < priority_of(service, target))
        return fmt::format("rule {} {}", service.node_rule->id,
                           priority_of(service, here) ? "prefers that node" : "forbids its node");
    if (const auto* partner = apart_partner_on(service, here))
        return "it is kept apart from " + partner->id;
    return is_among(here, service.record->failed_nodes) ? "it has failed on its node"
                                                        : "it joins its partners";
}

/// The use of a started service and its started partners, if it is the first of them and they share a node.
std::optional<Capacity> Manager::unit_led_by(const Service& service) const {
    if (!service.is_in(started) || !is_online(service.record->node))
        return std::nullopt;
    std::vector members{&service};
    std::ranges::copy_if(service.together, std::back_inserter(members),
                         [](const Service* partner) { return partner->is_in(started); });
    Capacity use;
    for (const auto* member : members) {
        if (member->guest == nullptr || member->id < service.id ||
            member->record->node != service.record->node)
            return std::nullopt;
        add(use, load_model_ == Scheduling::Load::dynamic ? member->guest->use : member->guest->size);
    }
    return use;
}

void Manager::rebalance() {
    const auto& settings = cluster_.scenario.scheduling;
    if (!settings.auto_rebalance || load_model_ == Scheduling::Load::basic ||
        std::ranges::any_of(services_, [](const auto& entry) {
            return entry.second.is_moving() || !entry.second.ordered_target().empty();
        }))
        return;
    const auto nodes = loads(false);
    const auto before = imbalance_of(nodes);
    if (before > settings.threshold && ++master_.imbalanced_rounds < settings.hold_rounds)
        return;
    master_.imbalanced_rounds = 0;
    if (before <= settings.threshold)
        return;

    std::vector<Service*> leaders;
    std::vector<Shift> shifts;
    for (auto& [id, service] : services_)
        if (const auto use = unit_led_by(service))
            for (const auto& target : candidates_for(service))
                if (target != service.record->node) {
                    leaders.push_back(&service);
                    shifts.push_back({index_of(service.record->node), index_of(target), *use});
                }
    if (shifts.empty())
        return;
    const auto best = best_shift(nodes, shifts, settings.method);
    auto& leader = *leaders[best];
    const auto& target = online_[shifts[best].to];
    const auto after = imbalance_of(after_shift(nodes, shifts[best]));
    if ((before - after) / before >= settings.margin && order_move(leader, target, is_vm(leader.id)).accepted)
        log(leader.id, fmt::format("rebalancing moves it to {}: the imbalance falls from {:.2f} to {:.2f}",
                                   target, before, after));
}

} // namespace ocfkit::ha::replay::proxmox
