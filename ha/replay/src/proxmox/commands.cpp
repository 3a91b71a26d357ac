#include "proxmox/manager.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ocfkit::ha::replay::proxmox {
namespace {

Answer refusal(std::string line) {
    return {{}, false, {std::move(line)}};
}

Answer acceptance(std::string line) {
    return {{}, true, {std::move(line)}};
}

std::string_view destination_of(const Service& service) {
    if (!service.ordered_target().empty())
        return service.ordered_target();
    return service.record->target.empty() ? service.record->node : service.record->target;
}

std::string make_pending(Service& service, const std::string& target, bool live) {
    const auto& source = service.record->node;
    service.record->pending = {target, live};
    if (live)
        return fmt::format("{} moves live from {} to {}", service.id, source, target);
    if (service.is_in(ServiceState::stopped))
        return fmt::format("{} moves from {} to {}, and stays stopped", service.id, source, target);
    return fmt::format("{} stops on {} and starts on {}", service.id, source, target);
}

} // namespace

/// Node rules are not asked, so the next step may undo the move.
Answer Manager::order_move(Service& service, const std::string& target, bool live) {
    if (service.record->node == target)
        return refusal(fmt::format("{} is already on {}", service.id, target));
    if (!is_online(target))
        return refusal(fmt::format("{} takes no services now: its state is {}, and its mode {}", target,
                                   name_of(state_of(target)), name_of(cluster_.report_of(target).mode)));
    Answer answer;
    for (const auto* partner : service.apart)
        if (const auto* record = partner->record;
            record != nullptr &&
            (record->node == target || record->target == target || partner->ordered_target() == target))
            answer.lines.push_back(fmt::format("{} is {} {}, and is kept apart from {}{}", partner->id,
                                               record->node == target ? "on" : "on its way to", target,
                                               service.id,
                                               service.together.empty() ? "" : " and its partners"));
    if (!answer.lines.empty())
        return answer;
    answer = acceptance(make_pending(service, target, live));
    for (auto* partner : service.together)
        if (partner->record != nullptr && destination_of(*partner) != target)
            answer.lines.push_back(make_pending(*partner, target, live) + ", to stay together with " +
                                   service.id);
    return answer;
}

Answer Manager::enter_maintenance(const std::string& node) {
    if (status_.disarm)
        return refusal("HA is disarmed; run `ocf-ha arm` first");
    if (status_.maintenance.contains(node))
        return acceptance(node + " is already in maintenance");
    if (!is_online(node))
        return refusal(fmt::format("{} is not online: its state is {}", node, name_of(state_of(node))));
    status_.maintenance.insert(node);
    std::vector<std::string> leaving;
    std::vector<std::string> staying;
    for (const auto& [id, service] : services_)
        if (service.is_in(ServiceState::started) && service.record->node == node &&
            service.guest != nullptr && service.guest->requested == Requested::started) {
            auto others = candidates_for(service);
            std::erase(others, node);
            (others.empty() ? staying : leaving).push_back(id);
        }
    auto answer = acceptance(node + " enters maintenance");
    if (!leaving.empty())
        answer.lines.push_back("these leave it, and return afterwards: " + enumerate(leaving));
    if (!staying.empty())
        answer.lines.push_back("warning: these stay, as no other node can take them: " + enumerate(staying));
    return answer;
}

Answer Manager::leave_maintenance(const std::string& node) {
    if (status_.maintenance.erase(node) == 0)
        return acceptance(node + " is not in maintenance");
    std::vector<std::string> returning;
    for (const auto& [id, record] : status_.services)
        if (record.maintenance_node == node && record.node != node)
            returning.push_back(id);
    auto answer = acceptance(node + " leaves maintenance");
    if (!returning.empty())
        answer.lines.push_back("these return to it: " + enumerate(returning));
    return answer;
}

Answer Manager::arm() {
    const auto disarm = std::exchange(status_.disarm, std::nullopt);
    if (!disarm)
        return acceptance("HA is already armed");
    if (!disarm->freezes) // so the guests may have been moved by hand
        for (auto& [id, record] : status_.services)
            if (const auto* guest = cluster_.guest(id))
                cluster_.extend_path(id, record.node = guest->owner);
    return acceptance("HA is armed");
}

Answer Manager::obey(const Command& command) {
    using Kind = Command::Kind;
    if (command.kind == Kind::enter_maintenance)
        return enter_maintenance(command.node);
    if (command.kind == Kind::leave_maintenance)
        return leave_maintenance(command.node);
    if (command.kind == Kind::arm)
        return arm();
    if (command.kind == Kind::disarm_freeze || command.kind == Kind::disarm_ignore) {
        if (status_.disarm)
            return refusal("HA is already disarmed; run `ocf-ha arm` first");
        status_.disarm = Disarm{command.kind == Kind::disarm_freeze};
        return acceptance(
            fmt::format("HA disarms when the moves and recoveries under way have ended; services {}",
                        status_.disarm->freezes ? "are frozen where they are" : "may then be moved by hand"));
    }
    if (cluster_.guest(command.service) == nullptr)
        return refusal("there is no service " + command.service);
    auto& service = services_.at(command.service);
    if (command.kind != Kind::request)
        return service.record == nullptr || service.guest->requested == Requested::ignored
                   ? refusal(fmt::format("{0} is on no node; see `ocf-ha explain {0}`", service.id))
                   : order_move(service, command.node, command.kind == Kind::migrate);
    if (service.record == nullptr)
        return refusal(service.id + " is on no node");
    // A stop waits on the record, like a move, and is lost if the state changes first.
    service.record->pending = ServiceStatusRecord::Move{};
    return acceptance(service.id + " is to stop");
}

void Manager::take_commands() {
    for (const auto& command : std::exchange(cluster_.commands, {})) {
        const auto answer = obey(command);
        log(services_.contains(command.service) ? command.service : "",
            fmt::format("command {}: {}", answer.accepted ? "accepted" : "refused",
                        join(answer.lines, "; ")));
    }
}

} // namespace ocfkit::ha::replay::proxmox
