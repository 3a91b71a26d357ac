#include "snapshot.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

template <class Value>
void add_names(std::set<std::string>& names, const ByName<Value>& entries) {
    for (const auto& [name, value] : entries)
        names.insert(name);
}

std::optional<Refusal> check_name(Refusal::Kind kind, std::string_view noun, const std::string& name,
                                  const std::vector<std::string>& known) {
    if (std::ranges::find(known, name) != known.end())
        return std::nullopt;
    auto hint = did_you_mean(name, known);
    if (hint.empty() && !known.empty())
        hint = fmt::format("; there {} {}", known.size() == 1 ? "is" : "are", enumerate(known));
    return Refusal{kind, fmt::format("there is no {} '{}'{}", noun, name, hint)};
}

} // namespace

const Deployment* ClusterSnapshot::deployment() const {
    return view.configuration.value ? view.configuration.value->deployment.get().get() : nullptr;
}

Timing ClusterSnapshot::timing() const {
    auto longest = deployment() != nullptr ? deployment()->fence_timeout : Milliseconds(0);
    for (const auto& [node, session] : view.sessions)
        if (may_have_daemon(session.value.get()))
            longest = std::max(longest, session.value->fence_timeout);
    return {longest};
}

std::string ClusterSnapshot::master() const {
    const auto& mastership = view.master.value;
    if (!mastership || !heard.contains(mastership->node))
        return "";
    if (const auto* standing = find_in(standings, mastership->node);
        standing != nullptr && standing->store_lost_for)
        return "";
    return entry_of(view.sessions, mastership->node).value->owner == mastership->owner ? mastership->node
                                                                                       : "";
}

const Report* ClusterSnapshot::current_report(std::string_view node) const {
    const auto& report = entry_of(view.reports, node).value;
    const bool is_current =
        report && heard.contains(node) && report->epoch == entry_of(view.sessions, node).value->epoch;
    return is_current ? report.get() : nullptr;
}

ByName<std::string> ClusterSnapshot::attributes_of(const std::string& node) const {
    const auto* report = current_report(node);
    auto attributes = report != nullptr ? report->attributes : ByName<std::string>();
    if (deployment() != nullptr)
        for (const auto& configured : deployment()->nodes)
            if (configured.name == node)
                attributes.insert(configured.attributes.begin(), configured.attributes.end());
    return attributes;
}

std::vector<std::string> ClusterSnapshot::node_names() const {
    std::set<std::string> names(heard.begin(), heard.end());
    add_names(names, manager_status().nodes);
    if (roll_call) {
        add_names(names, roll_call->arrivals);
        names.insert(roll_call->missing.begin(), roll_call->missing.end());
    }
    if (deployment() != nullptr)
        for (const auto& node : deployment()->nodes)
            names.insert(node.name);
    return {names.begin(), names.end()};
}

std::vector<std::string> ClusterSnapshot::service_names() const {
    std::set<std::string> names;
    add_names(names, manager_status().services);
    if (deployment() != nullptr)
        add_names(names, deployment()->services);
    for (const auto& node : heard)
        if (const auto* report = current_report(node))
            add_names(names, report->services);
    return {names.begin(), names.end()};
}

const ServiceReport* ClusterSnapshot::report_on(std::string_view node, std::string_view service) const {
    static const ServiceReport stopped;
    static const ServiceReport unexamined{.is_probing = true};
    const auto* report = current_report(node);
    if (report == nullptr)
        return nullptr;
    if (const auto* found = find_in(report->services, service))
        return found;
    return report->configuration == stored.version ? &stopped : &unexamined;
}

bool may_have_daemon(const Session* session) {
    using enum Session::State;
    return session != nullptr && (session->state == open || session->state == parked);
}

Refusal no_configuration() {
    return {Refusal::Kind::no_configuration,
            "no configuration is stored, so no daemon has run on this store"};
}

std::optional<Refusal> check_resource(const ClusterSnapshot& snapshot, const Command& command) {
    std::vector<std::string> ids;
    for (const auto& resource : snapshot.deployment()->resources)
        if (resource.service == command.service)
            ids.push_back(resource.id);
    return check_name(Refusal::Kind::unknown_resource, "resource", command.resource, ids);
}

std::optional<Refusal> check_service(const ClusterSnapshot& snapshot, const std::string& name) {
    return check_name(Refusal::Kind::unknown_service, "service", name, snapshot.service_names());
}

std::optional<Refusal> check_node(const ClusterSnapshot& snapshot, const std::string& name) {
    return check_name(Refusal::Kind::unknown_node, "node", name, snapshot.node_names());
}

} // namespace ocfkit::ha::client
