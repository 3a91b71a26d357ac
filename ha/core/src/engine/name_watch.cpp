#include "name_watch.hpp"

#include <fmt/core.h>

namespace ocfkit::ha {

void NameWatch::check(const Session* session, const View& view, Instant now, std::vector<Effect>& effects) {
    const bool is_taken =
        !settings_.is_alone && session != nullptr && may_be_in_use_elsewhere(*session, view, now);
    if (is_taken && !is_taken_)
        effects.emplace_back(LogEntry{
            LogEntry::Level::error,
            {},
            fmt::format("another host, or another state folder, holds this node's name; waiting until it "
                        "falls silent{}",
                        session->vouchers.empty()
                            ? ""
                            : ", and one of its vouchers or `ocf-ha confirm-down` says so")});
    is_taken_ = is_taken;
}

bool NameWatch::may_be_in_use_elsewhere(const Session& session, const View& view, Instant now) const {
    if (session.state == Session::State::closed || host_of(session.owner) == host_of(settings_.token))
        return false;
    const auto& heartbeat = entry_of(view.heartbeats, settings_.node).value;
    const bool is_own_beat = heartbeat && heartbeat->owner == settings_.token;
    return !session.vouchers.empty() || (!is_own_beat && detector_.unchanged_for(settings_.node, now) <
                                                             Timing{session.fence_timeout}.surely_down());
}

} // namespace ocfkit::ha
