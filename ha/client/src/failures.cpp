#include "failures.hpp"

#include "attributes.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

const DeployedResource& resource_of(const ClusterSnapshot& snapshot, const std::string& id) {
    static const DeployedResource unknown;
    if (snapshot.deployment() == nullptr)
        return unknown;
    const auto& resources = snapshot.deployment()->resources;
    const auto found = std::ranges::find(resources, id, &DeployedResource::id);
    return found == resources.end() ? unknown : *found;
}

} // namespace

std::string describe(const FailedAction& action) {
    return fmt::format("{} of {}{}{}", action.action, action.resource, action.reason.empty() ? "" : ": ",
                       action.reason);
}

std::vector<ServiceStatus::NodeFailures> failures_of(const ClusterSnapshot& snapshot,
                                                     const std::string& service) {
    std::vector<ServiceStatus::NodeFailures> all;
    for (const auto& node : snapshot.heard) {
        const auto* report = snapshot.current_report(node);
        if (const auto* found = report != nullptr ? find_in(report->failures, service) : nullptr;
            found != nullptr && *found != Failures())
            all.push_back(
                {node, *found,
                 found->notification ? resource_of(snapshot, found->notification->resource).agent : ""});
    }
    return all;
}

std::vector<ServiceStatus::Ban> bans_of(const ClusterSnapshot& snapshot, const std::string& service) {
    const auto prefix = fmt::format("{}{}.", ban_prefix, service);
    std::vector<ServiceStatus::Ban> bans;
    for (const auto& node : snapshot.heard)
        if (const auto* report = snapshot.current_report(node))
            for (auto entry = report->attributes.lower_bound(prefix);
                 entry != report->attributes.end() && entry->first.starts_with(prefix); ++entry)
                bans.push_back({node, banned_resource(entry->first, service)});
    return bans;
}

bool is_reported_failed(const ClusterSnapshot& snapshot, const std::string& node, const std::string& id) {
    const auto* report = snapshot.current_report(node);
    const auto* failures =
        report != nullptr ? find_in(report->failures, id.substr(0, id.find('.'))) : nullptr;
    return failures != nullptr && failures->unrepaired.contains(id) &&
           resource_of(snapshot, id).on_fail == OnFail::report;
}

std::optional<Problem> problem_of_unrepaired(const ClusterSnapshot& snapshot, const ServiceStatus& service) {
    for (const auto& [node, failures, agent] : service.failures)
        for (const auto& [id, reason] : failures.unrepaired)
            if (service.requested == Requested::started && is_reported_failed(snapshot, node, id))
                return Problem{fmt::format("on {}: {}", node, reason),
                               fmt::format("mend that, or run 'ocf-ha restart {}'", id)};
    return std::nullopt;
}

} // namespace ocfkit::ha::client
