#include "departure.hpp"

namespace ocfkit::ha {

Departure departure_for(ExitRequested::Kind kind, ShutdownPolicy policy, bool is_alone) {
    using Kind = ExitRequested::Kind;
    using Policy = ShutdownPolicy;
    if (kind == Kind::restart)
        return {is_alone ? Mode::active : Mode::restart, false, !is_alone,
                "its services run on, for the next daemon to adopt"};
    if (is_alone)
        return {Mode::shutdown, true, false, "its services stop"};
    if (policy == Policy::migrate)
        return {Mode::maintenance, true, true, "its services move to other nodes first"};
    if (policy == Policy::freeze || (policy == Policy::conditional && kind == Kind::reboot))
        return {Mode::restart, true, true, "its services stop, and wait for it to return"};
    return {Mode::shutdown, true, false, "its services stop, and other nodes take them over"};
}

bool has_busy_services(const ManagerStatus& manager_status, std::string_view node) {
    return std::ranges::any_of(manager_status.services, [&](const auto& entry) {
        const auto& record = entry.second;
        switch (record.state) {
        case ServiceState::started:
        case ServiceState::request_stop: // a master that is disarming leaves these as they are
            return record.node == node && !manager_status.disarm;
        case ServiceState::request_start_balance:
        case ServiceState::migrate: return record.node == node || record.target == node;
        case ServiceState::relocate: return record.node == node; // its target has no part in the stop
        default: return false;
        }
    });
}

} // namespace ocfkit::ha
