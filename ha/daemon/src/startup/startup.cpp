#include "startup/startup.hpp"

#include "copies/contact.hpp"
#include "host/clock.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds longest_request{10'000};
constexpr Milliseconds pause_between_attempts{100};
constexpr Milliseconds pause_between_complaints{60'000};

struct Interrupted {};

std::string with_remedy(const StoreError& error, const DaemonSettings& settings, const std::string& folder) {
    const std::string_view cause = error.what();
    std::string remedy;
    if (!settings.store.etcd && cause.find("is damaged") != std::string_view::npos)
        remedy =
            fmt::format(". Move {}/store.db away and start again: the daemon then stores {} and adopts what "
                        "runs, and the operators' requests and the history are lost",
                        folder, settings.file);
    return fmt::format("{}. No service was touched{}", cause, remedy);
}

} // namespace

Startup::Startup(const DaemonSettings& given, const StoreOpener& open, const Validator& checker,
                 std::shared_ptr<const Configuration> validated, Log& into)
    : settings(given), validator(checker), log(into), file(std::move(validated)) {
    name_node(""); // a file that does not fit leaves no folder behind
    state.emplace(settings.store.state_dir.empty() ? default_state_dir() : settings.store.state_dir);
    const auto last = read_last_start(state->last_start(), log);
    name_node(last.node);
    token = new_token(*state, log);
    state->sign(token);
    if (!settings.metrics.empty())
        http_server.emplace(settings.metrics);
    check_fencing();
    links.emplace(identity.node, state->path(), log);
    if (settings.store.etcd)
        leave_contact(state->path(),
                      {identity.node, file->deployment.get()->fence_timeout, *settings.store.etcd}, log);
    executor.emplace(Settings{.profile_folders = settings.profile_folders});
    try {
        store = open({state->path(), settings.store.etcd}, true);
        settle_configuration(last);
        has_read_store = true;
    } catch (const Interrupted&) {
        log.info("no longer waiting for the store");
    } catch (const StoreError& error) {
        throw std::runtime_error(with_remedy(error, settings, state->path()));
    }
    if (watchdog && has_read_store)
        examine_watchdog();
}

void Startup::name_node(const std::string& earlier) {
    const auto& deployment = *file->deployment.get();
    identity = identify(settings, deployment, earlier);
    if (identity.node.empty() || printable(identity.node) != identity.node ||
        identity.node.find_first_of(" /") != std::string::npos)
        throw std::invalid_argument(
            fmt::format("'{}' cannot be a node's name; give another with --node", identity.node));
    if (const auto mismatch = identity.mismatch(deployment))
        throw std::runtime_error(fmt::format("{} cannot be run here: {}", settings.file, *mismatch));
}

void Startup::check_fencing() {
    if (!settings.watchdog.empty() && identity.is_alone) {
        log.warning("--watchdog is not used: without etcd, no other node can take over");
    } else if (!settings.watchdog.empty()) {
        watchdog = find_watchdog(settings.watchdog);
        if (const auto caveat = watchdog->caveat())
            log.warning(*caveat);
    }
}

void Startup::examine_watchdog() {
    watchdog->examine({links->folder().path() + "/watchdog", "watchdog", false});
    const Timing timing{.is_fed_on_close = watchdog->is_fed_on_close(),
                        .shortest_period = watchdog->shortest_period()};
    if (timing.shortest_period > Timing().shortest_period)
        log.warning(fmt::format(
            "the watchdog {} needs up to {} to reset this node, so the others wait at least "
            "{} for it, whatever fence_timeout says",
            settings.watchdog, format_duration(timing.shortest_period), format_duration(timing.shortest())));
}

void Startup::settle_configuration(const LastStart& last) {
    request_time_ =
        identity.is_alone ? longest_request : Timing{file->deployment.get()->fence_timeout}.request();
    Seeding seeding(settings.file, *file, last);
    if (!try_to_seed(seeding))
        return;
    const auto stored = configuration_in(snapshot).value();
    seeding.explain(stored, log);
    if (const LastStart present{identity.node, file->text, std::to_string(stored.version)}; present != last)
        write_last_start(state->last_start(), present, log);
}

bool Startup::try_to_seed(Seeding& seeding) {
    for (;;) {
        read_store();
        const auto change = seeding.change_for(snapshot);
        if (!change)
            return true;
        const auto receipt = store->commit(*change, request_time_);
        if (receipt.outcome != CommitOutcome::unknown)
            continue;
        if (!identity.is_alone) {
            wait_for_store(receipt.error);
        } else if (configuration_in(snapshot)) {
            log.error(fmt::format("the stored configuration counts, since {} cannot be stored: {}",
                                  settings.file, receipt.error));
            return false;
        } else {
            throw StoreError(receipt.error);
        }
    }
}

void Startup::read_store() {
    for (;;) {
        try {
            snapshot = store->read(snapshot, request_time_);
            break;
        } catch (const StoreError& error) {
            if (identity.is_alone)
                throw;
            wait_for_store(error.what());
        }
    }
    ViewDecoder().decode(snapshot); // no waiting repairs a damaged record
}

void Startup::wait_for_store(const std::string& why) {
    if (const auto now = boot_time(); now >= next_complaint_) {
        next_complaint_ = now + pause_between_complaints;
        log.warning("waiting for the store: " + why);
        Systemd::notify("STATUS=Waiting for the store: " + printable(why));
    }
    Systemd::extend_start();
    request_time_ = std::min(request_time_ * 2, longest_request);
    if (signals.await(pause_between_attempts))
        throw Interrupted();
}

} // namespace ocfkit::ha
