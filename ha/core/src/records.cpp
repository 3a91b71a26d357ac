#include <ocfkit/ha/records.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::ha {
namespace {

template <class Enum, class... Names>
std::string_view pick(Enum value, Names... names) {
    return std::array{names...}.at(static_cast<std::size_t>(value));
}

} // namespace

std::string_view name_of(ServiceState state) {
    return pick(state, "request_start", "request_start_balance", "started", "request_stop", "stopped",
                "migrate", "relocate", "fence", "recovery", "freeze", "error");
}

std::string_view name_of(NodeState state) {
    return pick(state, "unknown", "online", "maintenance", "fence", "gone");
}

std::string_view name_of(Mode mode) {
    return pick(mode, "active", "maintenance", "restart", "shutdown", "disarm");
}

std::string_view name_of(Hold::Cause cause) {
    return Hold::cause_names.at(static_cast<std::size_t>(cause));
}

std::string_view name_of(Requested requested) {
    return pick(requested, "started", "stopped", "disabled", "ignored");
}

std::string_view name_of(Result result) {
    return pick(result, "none", "success", "failed", "failed_hard", "fatal", "stuck", "ignored", "expecting");
}

std::string_view name_of(ResourceState state) {
    return pick(state, "unknown", "stopped", "running", "promoted", "failed", "stuck");
}

std::string_view name_of(Session::State state) {
    return pick(state, "open", "parked", "ended", "closed");
}

bool CopyRecord::is_behind(std::string_view node) const {
    const auto found = copies.find(node);
    return !source.empty() && source != node && (found == copies.end() || found->second.is_behind);
}

std::string CopyRecord::why_behind(std::string_view node) const {
    const auto found = copies.find(node);
    return found != copies.end() ? found->second.reason : "it has never been seen in sync with " + source;
}

const CopyReport& Report::copy_of(std::string_view service) const {
    static const CopyReport none;
    const auto found = copies.find(service);
    return found == copies.end() ? none : found->second;
}

Requested requested_state(const DeployedService& service, const ManagerStatus& manager_status) {
    const auto found = manager_status.overrides.find(service.name);
    return found != manager_status.overrides.end() && found->second.configured == service.requested
               ? found->second.requested
               : service.requested;
}

bool has_fence_request(const ManagerStatus& manager_status, std::string_view node) {
    if (const auto found = manager_status.nodes.find(node);
        found != manager_status.nodes.end() && found->second == NodeState::fence)
        return true;
    return std::ranges::any_of(manager_status.services, [&](const auto& entry) {
        return entry.second.state == ServiceState::fence && entry.second.node == node;
    });
}

} // namespace ocfkit::ha
