#include "startup/stand_down.hpp"

#include "host/watchdog.hpp"

#include <ocfkit/ha/timing.hpp>

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds time_to_park{1000};
constexpr int most_tries_to_park = 3;

/// A damaged record of another node may be the very reason that the start failed.
View own_records(Store& store, const std::string& node) {
    auto snapshot = store.read({}, time_to_park);
    std::erase_if(snapshot.entries, [&](const auto& entry) {
        return entry.first != stored_key({Key::Kind::session, node}) &&
               entry.first != stored_key({Key::Kind::report, node});
    });
    return ViewDecoder().decode(snapshot);
}

/// The session, once it is surely parked. Nothing if it is not this host's to park: then the master may be
/// counting on the watchdog. One that is parked already is written too, to shut out a late write of `open`.
std::optional<Session> park(Store& store, const BootRecord::Daemon& earlier) {
    std::string error = "its session keeps changing";
    for (int tries = 0; tries < most_tries_to_park; ++tries) {
        const auto view = own_records(store, earlier.node);
        const auto& [session, revision] = entry_of(view.sessions, earlier.node);
        if (!session || !session->owner.starts_with(earlier.host + "/") ||
            (session->state != Session::State::open && session->state != Session::State::parked))
            return std::nullopt;
        auto parked = std::make_shared<Session>(*session);
        parked->state = Session::State::parked;
        const Key key{Key::Kind::session, earlier.node};
        Transaction transaction{{{key, revision}}, {{key, parked}}};
        if (const auto& report = entry_of(view.reports, earlier.node).value) {
            auto leaving = std::make_shared<Report>(*report);
            leaving->mode = Mode::restart;
            transaction.writes.push_back({{Key::Kind::report, earlier.node}, std::move(leaving)});
        }
        const auto receipt = store.commit(encode(transaction), time_to_park);
        if (receipt.outcome == CommitOutcome::committed)
            return *parked;
        if (receipt.outcome == CommitOutcome::unknown)
            error = receipt.error;
    }
    throw StoreError(error);
}

} // namespace

void stand_down(const DaemonSettings& settings, const StoreOpener& open, const BootRecord::Daemon& earlier,
                Log& log) {
    if (settings.watchdog.empty() || !settings.store.etcd)
        return;
    try {
        auto store_settings = settings.store;
        store_settings.etcd->etcd_id = earlier.etcd_id;
        // A session that is parked without disarming would only keep the services from being taken over.
        const auto watchdog = find_watchdog(settings.watchdog);
        const auto parked = park(*open(store_settings, false), earlier);
        if (!parked)
            return;
        // Only who holds the device can disarm it.
        watchdog->feed(Timing{parked->fence_timeout, watchdog->is_fed_on_close()}.watchdog());
        watchdog->disarm();
        log.warning(
            "the watchdog is disarmed: this node's services run on unwatched, and the cluster will not take "
            "them over");
    } catch (const std::runtime_error& error) {
        log.error(
            fmt::format("if the last daemon left the watchdog armed, it resets this node: {}", error.what()));
    }
}

} // namespace ocfkit::ha
