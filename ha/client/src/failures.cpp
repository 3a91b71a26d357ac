#include "failures.hpp"

#include "attributes.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

std::string agent_of(const ClusterSnapshot& snapshot, const std::string& id) {
    if (snapshot.deployment() == nullptr)
        return "";
    const auto& resources = snapshot.deployment()->resources;
    const auto found = std::ranges::find(resources, id, &DeployedResource::id);
    return found == resources.end() ? "" : found->agent;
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
                {node, *found, found->notification ? agent_of(snapshot, found->notification->resource) : ""});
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

std::optional<Problem> problem_of_unrepaired(const ServiceStatus& service) {
    for (const auto& [node, failures, agent] : service.failures)
        if (!failures.unrepaired.empty()) {
            const auto& [id, reason] = *failures.unrepaired.begin();
            return Problem{fmt::format("on {}, {} has failed, and its on_fail says to report only: {}", node,
                                       id, reason),
                           fmt::format("mend that, or run 'ocf-ha restart {}'", id)};
        }
    return std::nullopt;
}

} // namespace ocfkit::ha::client
