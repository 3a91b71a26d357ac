#include <ocfkit/ha/view.hpp>

namespace ocfkit::ha {

std::vector<std::string> services_on(const View& view, const std::string& node) {
    std::set<std::string> names;
    if (const auto& manager_status = view.manager_status.value)
        for (const auto& [name, record] : manager_status->services)
            if ((record.node == node && record.state != ServiceState::stopped) || record.target == node ||
                record.sweep_node == node)
                names.insert(name);
    const auto& session = entry_of(view.sessions, node).value;
    const auto& report = entry_of(view.reports, node).value;
    if (report && session && session->state != Session::State::closed)
        for (const auto& [name, service] : report->services)
            if (service.is_active || service.copy_runs || service.has_leftovers)
                names.insert(name);
    return {names.begin(), names.end()};
}

} // namespace ocfkit::ha
