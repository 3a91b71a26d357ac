#include "changes.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::ha::client {
namespace {

/// One deployment, and which of its resources are meant to run.
class Side {
public:
    Side(const Deployment& of, const ManagerStatus& manager_status)
        : deployment(of), manager_status_(manager_status) {
        for (const auto& resource : deployment.resources) {
            by_id_[resource.id] = &resource;
            if (auto reason = find_idleness(resource); !reason.empty())
                idle_[resource.id] = std::move(reason);
        }
    }

    [[nodiscard]] const DeployedResource* find(const std::string& id) const {
        return by_id_.contains(id) ? by_id_.at(id) : nullptr;
    }
    [[nodiscard]] bool runs(const std::string& id) const {
        return by_id_.contains(id) && !idle_.contains(id);
    }
    [[nodiscard]] std::string why_idle(const std::string& id) const {
        return by_id_.contains(id) ? idle_.at(id) : "it leaves the configuration";
    }
    [[nodiscard]] const DeployedService& service_of(const DeployedResource& resource) const {
        return deployment.services.at(resource.service);
    }
    [[nodiscard]] bool ignores(const std::string& service) const {
        const auto found = deployment.services.find(service);
        return found != deployment.services.end() &&
               requested_state(found->second, manager_status_) == Requested::ignored;
    }
    [[nodiscard]] std::vector<std::string> lowers_of(const DeployedResource& resource) const {
        std::vector<std::string> ids;
        ids.reserve(resource.lowers.size());
        for (const auto& lower : resource.lowers)
            ids.push_back(deployment.resources[lower.resource].id);
        return ids;
    }

    const Deployment& deployment;

private:
    [[nodiscard]] std::string find_idleness(const DeployedResource& resource) const {
        if (const auto requested = requested_state(service_of(resource), manager_status_);
            requested != Requested::started)
            return fmt::format("{} is {}", resource.service, name_of(requested));
        if (const auto record = manager_status_.services.find(resource.service);
            record != manager_status_.services.end() && record->second.state == ServiceState::error)
            return resource.service + " is in error";
        for (const auto& lower : lowers_of(resource))
            if (!runs(lower) && !ignores(find(lower)->service))
                return fmt::format("it lies on {}, which is not to run", lower);
        return "";
    }

    const ManagerStatus& manager_status_;
    ByName<const DeployedResource*> by_id_;
    ByName<std::string> idle_;
};

std::string resource_difference(const DeployedResource& before, const DeployedResource& after) {
    if (before.agent != after.agent)
        return "its agent changes";
    if (before.instance != after.instance)
        return "its instance name changes";
    auto names = differing_keys(before.parameters, after.parameters);
    for (const auto& name : differing_keys(before.secrets, after.secrets))
        if (std::ranges::count(names, name) == 0)
            names.push_back(name);
    return names.empty() ? "its definition changes"
                         : fmt::format("{} change{}", enumerate(names), names.size() == 1 ? "s" : "");
}

class Comparison {
public:
    Comparison(Side before, Side after) : before_(std::move(before)), after_(std::move(after)) {}

    std::vector<Change> changes() {
        std::vector<Change> found;
        const auto& old = before_.deployment.resources;
        for (auto resource = old.rbegin(); resource != old.rend(); ++resource)
            if (auto change = change_of_old(*resource))
                found.push_back(std::move(*change));
        // The old order and the new one may differ, so one pass may not find all.
        for (bool has_grown = true; std::exchange(has_grown, false);)
            for (const auto& resource : old)
                if (auto reason = restart_reason(resource); !reason.empty())
                    has_grown |= restarts_.try_emplace(resource.id, std::move(reason)).second;
        for (const auto& resource : after_.deployment.resources)
            if (auto change = change_of_new(resource))
                found.push_back(std::move(*change));
        return found;
    }

private:
    [[nodiscard]] std::optional<Change> change_of_old(const DeployedResource& old) const {
        if (before_.runs(old.id) && !after_.runs(old.id) && !after_.ignores(old.service))
            return Change{Change::Kind::stop, old.id, after_.why_idle(old.id)};
        if (after_.find(old.id) == nullptr)
            return Change{Change::Kind::remove, old.id, after_.why_idle(old.id)};
        return std::nullopt;
    }

    [[nodiscard]] std::string restart_reason(const DeployedResource& old) const {
        if (!before_.runs(old.id) || !after_.runs(old.id))
            return "";
        const auto& now = *after_.find(old.id);
        if (old.digest != now.digest &&
            (old.restart_digest != now.restart_digest || now.reload_action.empty()))
            return resource_difference(old, now);
        for (const auto& lower : before_.lowers_of(old)) {
            if (restarts_.contains(lower))
                return fmt::format("it lies on {}, which restarts", lower);
            if (before_.runs(lower) && !after_.runs(lower) && !after_.ignores(before_.find(lower)->service))
                return fmt::format("it lay on {}, which stops", lower);
        }
        for (const auto& lower : after_.lowers_of(now))
            if (restarts_.contains(lower) || (!before_.runs(lower) && after_.runs(lower)))
                return fmt::format("it now lies on {}, which must start first", lower);
        return "";
    }

    [[nodiscard]] std::optional<Change> change_of_new(const DeployedResource& now) const {
        const auto* old = before_.find(now.id);
        const bool differs = old != nullptr && old->digest != now.digest;
        if (!after_.runs(now.id)) {
            if (old == nullptr)
                return Change{Change::Kind::add, now.id, "it is not started: " + after_.why_idle(now.id)};
            return differs
                       ? std::optional(Change{Change::Kind::change, now.id, resource_difference(*old, now)})
                       : std::nullopt;
        }
        if (!before_.runs(now.id))
            return Change{Change::Kind::start, now.id, old == nullptr ? "it is new" : "it is now to run"};
        if (restarts_.contains(now.id))
            return Change{Change::Kind::restart, now.id, restarts_.at(now.id)};
        return differs ? std::optional(Change{Change::Kind::reload, now.id, resource_difference(*old, now)})
                       : std::nullopt;
    }

    Side before_;
    Side after_;
    ByName<std::string> restarts_;
};

} // namespace

std::vector<Change> resource_changes(const Deployment& before, const ManagerStatus& status_before,
                                     const Deployment& after, const ManagerStatus& status_after) {
    return Comparison(Side(before, status_before), Side(after, status_after)).changes();
}

} // namespace ocfkit::ha::client
