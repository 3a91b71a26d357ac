#include "startup/startup.hpp"

#include "copies/contact.hpp"
#include "host/clock.hpp"
#include "startup/directions.hpp"
#include "startup/joining.hpp"
#include "startup/stand_down.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/read.hpp>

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
        remedy = fmt::format(
            ". Move {}/store.db away and start again: the daemon then stores the configuration that "
            "it last applied and adopts what runs, and the operators' requests and the history are "
            "lost",
            folder);
    return fmt::format("{}. No service was touched{}", cause, remedy);
}

} // namespace

Startup::Startup(const DaemonSettings& given, const StoreOpener& open, const Validator& checker, Log& into)
    : settings(given), validator(checker), log(into) {
    const auto folder = settings.store.state_dir.empty() ? default_state_dir() : settings.store.state_dir;
    const bool is_restart = has_had_daemon(folder);
    read_file(is_restart);
    if (!is_restart)
        name_node(""); // a file that does not fit leaves no folder behind
    state.emplace(folder);
    boot.emplace(folder);
    const auto last = read_last_start(state->last_start(), log);
    remembered =
        applied.emplace(state->applied_configurations(), state->applied_copy(), log).load(validator, {file});
    name_node(last.node.empty() && boot->earlier() ? boot->earlier()->node : last.node);
    if (!file)
        warn("runs on the stored configuration, because its file could not be used: " + file_fault_,
             fmt::format("correct the file or copy {} over it, and restart the daemon",
                         state->applied_copy()));
    host_ = host_id(*state, log);
    if (boot->earlier())
        host_ = boot->earlier()->host;
    token = host_ + "/" + random_id();
    state->sign(token);
    serve_metrics(is_restart);
    open_peer_socket(is_restart);
    check_fencing();
    links.emplace(identity.node, state->path(), log);
    if (settings.store.etcd)
        leave_contact(state->path(), {identity.node, deployment().fence_timeout, *settings.store.etcd}, log);
    leave_directions(state->path(), settings, log);
    executor.emplace(Settings{.profile_folders = settings.profile_folders});
    try {
        open_store(open, last);
        if (boot->earlier() && !can_use_store())
            stand_down(settings, open, *boot->earlier(), log);
        boot->write({identity.node, host_, snapshot.etcd_id}, log);
        has_read_store = true;
    } catch (const Interrupted&) {
        log.info("no longer waiting for the store");
    } catch (const StoreError& error) {
        throw std::runtime_error(with_remedy(error, settings, state->path()));
    }
    if (watchdog && has_read_store)
        examine_watchdog();
}

const Deployment& Startup::deployment() const {
    static const Deployment unknown;
    if (!file && remembered.empty())
        return unknown;
    return *(file ? file : remembered.back())->deployment.get();
}

void Startup::read_file(bool is_restart) {
    try {
        const auto validation = validator.validate(*config::load(settings.file).source, 1);
        write_all(STDERR_FILENO, validation.findings);
        file = validation.configuration;
        if (!file)
            file_fault_ = fmt::format("{} is unsafe: {}", settings.file, validation.fault);
    } catch (const InputError& error) {
        if (!is_restart)
            throw;
        file_fault_ = error.what();
    }
    if (!file && !is_restart)
        throw std::runtime_error(fmt::format("{} is unsafe, so nothing was started", settings.file));
}

void Startup::name_node(const std::string& earlier) {
    identity = identify(settings, deployment(), earlier);
    if (!file && settings.node.empty() && !earlier.empty())
        identity.node = earlier;
    if (identity.node.empty() || printable(identity.node) != identity.node ||
        identity.node.find_first_of(" /") != std::string::npos)
        throw std::invalid_argument(
            fmt::format("'{}' cannot be a node's name; give another with --node", identity.node));
    const auto mismatch = file || !remembered.empty() ? identity.mismatch(deployment()) : std::nullopt;
    if (!mismatch)
        return;
    if (file)
        file_fault_ = fmt::format("{} cannot be run here: {}", settings.file, *mismatch);
    if (!file || remembered.empty())
        throw std::runtime_error(file_fault_);
    file = nullptr;
    name_node(earlier);
}

void Startup::serve_metrics(bool is_restart) {
    try {
        if (!settings.metrics.empty())
            http_server.emplace(settings.metrics);
    } catch (const std::runtime_error& error) {
        if (!is_restart)
            throw;
        warn(fmt::format("serves no metrics: {}", error.what()), "free that address, and restart the daemon");
    }
}

// The last daemon's watchdog may be running, so a restart does without the channel rather than fail.
void Startup::open_peer_socket(bool is_restart) {
    try {
        if (!settings.peer_address.empty() && identity.is_alone)
            log.warning("--peer-address is not used: without etcd, there are no peers");
        else if (!settings.peer_address.empty())
            peer_socket.emplace(settings.peer_address, is_restart);
    } catch (const std::runtime_error& error) {
        if (!is_restart)
            throw;
        warn(fmt::format("runs without the peers' channel: {}", error.what()),
             "free that address or correct --peer-address, and restart the daemon");
    }
}

void Startup::warn(const std::string& why, std::string remedy) {
    problems.push_back({fmt::format("{} {}", identity.node, mask_embedded(why)), std::move(remedy)});
    log.warning(problems.back().text());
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

void Startup::open_store(const StoreOpener& open, const LastStart& last) {
    request_time_ = identity.is_alone ? longest_request : Timing{deployment().fence_timeout}.request();
    const bool fits = !remembered.empty() && !identity.mismatch(*remembered.back()->deployment.get());
    Seeding seeding({settings.file, file, fits ? remembered.back() : nullptr, state->applied_copy(), last,
                     identity.is_alone},
                    log);
    if (identity.is_alone)
        store = open({state->path()}, file || fits);
    else
        join_cluster(open, seeding.arrival(host_ + "/"));
    if (!try_to_seed(seeding))
        return;
    const auto stored = configuration_in(snapshot).value();
    seeding.explain(stored);
    if (!file)
        return;
    if (const LastStart present{identity.node, file->text, std::to_string(stored.version)}; present != last)
        write_last_start(state->last_start(), present, log);
}

void Startup::join_cluster(const StoreOpener& open, Arrival arrival) {
    const auto pin = read_pin(state->pin(), log);
    auto known = remembered;
    if (file)
        known.push_back(file);
    Joining joining({{state->path(), settings.store.etcd},
                     open,
                     validator,
                     identity.node,
                     pin,
                     state->pin().path,
                     std::move(arrival),
                     std::move(known)});
    while (const auto wait = joining.advance(request_time_))
        wait->is_for_nodes ? wait_for_nodes(wait->problem) : wait_for_store(wait->problem);
    snapshot = std::move(joining.snapshot);
    auto opened = std::make_unique<PinnedStore>(std::move(joining.store), snapshot, identity.node,
                                                state->pin(), pin, log);
    pinned = opened.get();
    store = std::move(opened);
}

/// Without any configuration the engine only waits for a usable one, and feeds no watchdog.
bool Startup::can_use_store() {
    if (!remembered.empty())
        return true;
    const auto stored = configuration_in(snapshot).value();
    return revalidate(validator, stored.version, stored.text, {file}).configuration != nullptr;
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
            wait_for_store(problem_of(receipt));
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
            wait_for_store(error.problem);
        }
    }
    ViewDecoder().decode(snapshot); // no waiting repairs a damaged record
}

void Startup::wait_for_store(const Problem& problem) {
    if (const auto now = boot_time();
        now >= next_complaint_ || (!problem.remedy.empty() && problem.remedy != last_complaint_.remedy)) {
        next_complaint_ = now + pause_between_complaints;
        last_complaint_ = problem;
        log.warning("waiting for the store: " + problem.text());
        Systemd::notify("STATUS=Waiting for the store: " + printable(problem.why));
    }
    Systemd::extend_start();
    request_time_ = std::min(request_time_ * 2, longest_request);
    if (signals.await(pause_between_attempts))
        throw Interrupted();
}

// The unit counts as ready, or `systemctl start` on one node would wait for that on the next.
void Startup::wait_for_nodes(const Problem& problem) {
    if (const auto now = boot_time(); now >= next_complaint_ || problem != last_complaint_) {
        next_complaint_ = now + pause_between_complaints;
        last_complaint_ = problem;
        log.warning("waiting for the nodes: " + problem.text());
        Systemd::notify("READY=1\nSTATUS=Waiting for the nodes: " + printable(problem.why));
    }
    if (signals.await(pause_between_attempts))
        throw Interrupted();
}

} // namespace ocfkit::ha
