// Automatic rebalancing: when the loads have been uneven for a while, the one move that helps most.

#include "manager/load.hpp"
#include "manager/phases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ocfkit::ha::manager {
namespace {

struct Option {
    Service* leader = nullptr;
    Node* target = nullptr;
    Capacity use; ///< of the leader and its partners
};

bool is_on_the_move(const Service& service) {
    return service.is_moving() ||
           (service.record != nullptr && service.record->pending && !service.record->pending->target.empty());
}

Capacity use_of(const SchedulerState& scheduler, const Service& service) {
    if (scheduler.load_model == Scheduling::Load::dynamic && scheduler.input.proxmox != nullptr)
        if (const auto found = scheduler.input.proxmox->use.find(service.name);
            found != scheduler.input.proxmox->use.end())
            return found->second;
    return service.definition->size;
}

Capacity use_of(const SchedulerState& scheduler, const Node& node) {
    return scheduler.load_model == Scheduling::Load::dynamic ? node.facts->load.used : node.reserved;
}

bool can_be_shifted(const SchedulerState& scheduler, const Service& service) {
    return service.is_placed() && service.node->place &&
           (!scheduler.is_own() || (service.should_run() && service.record->running &&
                                    service.record->sweep_node.empty() && scheduler.accepts(*service.node)));
}

/// The use of the started members of the service's colocation group, if it is the first and they share a
/// node.
std::optional<Capacity> unit_led_by(const SchedulerState& scheduler, Service& service) {
    const std::array alone{&service};
    Capacity use;
    for (const auto* member :
         service.group != nullptr ? std::span<Service* const>(service.group->members) : alone) {
        if (!member->is_in(ServiceState::started))
            continue;
        if (member < &service || member->node != service.node || !can_be_shifted(scheduler, *member))
            return std::nullopt;
        add(use, use_of(scheduler, *member), 1);
    }
    return use;
}

std::vector<Option> list_options(SchedulerState& scheduler) {
    std::vector<Option> options;
    for (auto& service : scheduler.services)
        if (service.is_in(ServiceState::started))
            if (const auto use = unit_led_by(scheduler, service))
                for (auto* target : alternatives(scheduler, service))
                    options.push_back({&service, target, *use});
    return options;
}

std::vector<Capacity> shares_after(const SchedulerState& scheduler, std::vector<Capacity> shares,
                                   const Option& option) {
    const auto& source = *option.leader->node;
    auto left = use_of(scheduler, source);
    add(left, option.use, -1);
    shares[*source.place] = share_of({std::max(left.cpu, 0.0), std::max(left.memory, 0.0)}, source);
    auto gained = use_of(scheduler, *option.target);
    add(gained, option.use, 1);
    shares[*option.target->place] = share_of(gained, *option.target);
    return shares;
}

const Option& best_of(const SchedulerState& scheduler, const std::vector<Capacity>& shares,
                      const std::vector<Option>& options) {
    std::vector<double> scores;
    if (scheduler.deployment.scheduling.method == Scheduling::Method::topsis) {
        std::vector<Row> rows;
        for (const auto& option : options)
            rows.push_back(row_of(shares_after(scheduler, shares, option)));
        scores = closeness(rows);
    } else {
        for (const auto& option : options)
            scores.push_back(-rounded(imbalance_of(shares_after(scheduler, shares, option))));
    }
    return options[static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin())];
}

/// Only the nodes' use is measured, so a service that uses more than it declares takes the imbalance along.
bool was_tried(const MasterMemory& memory, const Service& service, double imbalance) {
    constexpr double likeness = 0.1;
    const auto found = memory.moved_at.find(service.name);
    return found != memory.moved_at.end() && std::ranges::any_of(found->second, [&](double earlier) {
               return std::abs(earlier - imbalance) <= likeness * earlier;
           });
}

} // namespace

void rebalance(SchedulerState& scheduler, MasterMemory& memory) {
    const auto& settings = scheduler.deployment.scheduling;
    if (!settings.auto_rebalance || !scheduler.input.is_tick ||
        scheduler.load_model == Scheduling::Load::basic ||
        std::ranges::any_of(scheduler.services, is_on_the_move))
        return;
    std::vector<Capacity> shares;
    for (const auto* node : scheduler.online)
        shares.push_back(share_of(use_of(scheduler, *node), *node));
    const auto before = imbalance_of(shares);
    if (before > settings.threshold && ++memory.imbalanced_rounds < settings.hold_rounds)
        return;
    memory.imbalanced_rounds = 0;
    if (before <= settings.threshold)
        return memory.moved_at.clear();

    auto options = list_options(scheduler);
    std::erase_if(options, [&](const Option& option) { return was_tried(memory, *option.leader, before); });
    if (options.empty())
        return;
    const auto& best = best_of(scheduler, shares, options);
    const auto after = imbalance_of(shares_after(scheduler, shares, best));
    // Even without a margin, a move that gains nothing would only be undone by the next.
    if ((before - after) / before < settings.margin ||
        (scheduler.is_own() && rounded(after) >= rounded(before)))
        return;
    if (!order_move(scheduler, *best.leader, *best.target, best.leader->definition->moves_live).accepted)
        return;
    if (scheduler.is_own() && scheduler.load_model == Scheduling::Load::dynamic)
        memory.moved_at[best.leader->name].push_back(before);
    scheduler.log(LogEntry::Level::info, best.leader->name,
                  fmt::format("rebalancing moves it to {}: the imbalance falls from {:.2f} to {:.2f}",
                              best.target->name, before, after));
}

} // namespace ocfkit::ha::manager
