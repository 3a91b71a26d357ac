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

bool has_vouchers(const View& view, std::string_view node) {
    const auto& session = entry_of(view.sessions, node).value;
    return session && session->state != Session::State::closed && !session->vouchers.empty();
}

Transaction release_from_vouchers(const View& view, const std::string& node) {
    const auto& [session, revision] = entry_of(view.sessions, node);
    auto released = std::make_shared<Session>(*session);
    released->vouchers.clear();
    const Key key{Key::Kind::session, node};
    return {{{key, revision}, {{Key::Kind::heartbeat, node}, entry_of(view.heartbeats, node).revision}},
            {{key, std::shared_ptr<const Session>(released)}}};
}

} // namespace ocfkit::ha
