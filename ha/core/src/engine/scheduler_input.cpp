#include "failure_detector.hpp"

#include <ocfkit/base/text.hpp>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_commands_in_a_round = 32;

bool is_watched(const Session& session) {
    return session.has_watchdog && session.state != Session::State::parked;
}

NodeFacts facts_of(const View& view, const NodeSettings& node) {
    NodeFacts facts;
    const auto& session = entry_of(view.sessions, node.name).value;
    facts.is_down = !session || session->state == Session::State::closed;
    facts.is_member = !facts.is_down && is_listed_as_member(view, node.name);
    facts.report = entry_of(view.reports, node.name).value;
    facts.report_is_current = has_current_report(view, node.name);
    if (const auto& heartbeat = entry_of(view.heartbeats, node.name).value)
        facts.load = heartbeat->load;
    if (node.capacity && node.capacity->cpu > 0)
        facts.load.capacity.cpu = node.capacity->cpu;
    if (node.capacity && node.capacity->memory > 0)
        facts.load.capacity.memory = node.capacity->memory;
    if (facts.is_down || !node.fence_agent.empty())
        return facts;
    if (!is_watched(*session) && node.fence_agent_fault.empty())
        facts.fencing_obstacle = "it has neither an armed watchdog nor a fence agent";
    else if (const auto why = why_time_proves_nothing(view, node.name); !why.empty())
        facts.fencing_obstacle =
            why + ", and " +
            (node.fence_agent_fault.empty() ? "it has no fence agent" : node.fence_agent_fault);
    return facts;
}

} // namespace

std::string why_time_proves_nothing(const View& view, std::string_view node) {
    const auto& session = *entry_of(view.sessions, node).value;
    if (!is_watched(session))
        return "it has no armed watchdog";
    std::vector<std::string> absent;
    for (const auto& [voucher, host] : session.vouchers) {
        const auto& own = entry_of(view.sessions, voucher).value;
        if (own && host_of(own->owner) == host && is_listed_as_member(view, voucher))
            return "";
        absent.push_back(voucher);
    }
    return absent.empty() ? ""
                          : "it may run on by promises, none of its vouchers (" + enumerate(absent) +
                                ") is there to deny that";
}

SchedulerInput scheduler_input_in(const View& view) {
    SchedulerInput input;
    input.deployment = view.configuration.value->deployment.get().get();
    input.configuration = view.configuration.value->version;
    input.copies = view.copies.value;
    for (const auto& node : input.deployment->nodes)
        input.nodes[node.name] = facts_of(view, node);
    const auto add_unlisted = [&](const std::string& name) {
        if (!input.nodes.contains(name))
            input.nodes[name] = facts_of(view, {name});
    };
    if (input.deployment->nodes.empty() && view.master.value)
        add_unlisted(view.master.value->node);
    if (view.manager_status.value)
        for (const auto& node : view.manager_status.value->nodes)
            add_unlisted(node.first);
    for (const auto& command : view.commands)
        if (input.commands.size() < most_commands_in_a_round)
            input.commands.push_back(*command.second.value);
    return input;
}

} // namespace ocfkit::ha
