// The life of an LRM daemon: its mode, its lock and watchdog, and how it exits.

#include "proxmox/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace ocfkit::ha::replay::proxmox {
namespace {

using State = LrmDaemon::State;

constexpr int most_idle_turns = 60;
constexpr Seconds lost_restart_patience = 90;

class Turn {
public:
    Turn(Cluster& cluster, Host& host)
        : cluster_(cluster), host_(host), daemons_(cluster.on(host)), daemon_(*daemons_.lrm) {}

    bool take() {
        if (!daemon_.has_published && !publish())
            return !daemon_.exiting_since;
        if (host_.can_read)
            read_manager_status();
        change_state();
        const bool lives = work();
        if (daemon_.state != State::lost)
            publish();
        return lives;
    }

    void begin_exit() {
        if (daemon_.exiting_since)
            return;
        daemon_.exiting_since = cluster_.now;
        if (mode() != Mode::maintenance)
            set_mode(mode_for_exit());
        if (mode() != Mode::maintenance && daemons_.departure != ExitRequested::Kind::restart)
            for (const auto& [id, record] : daemon_.manager_status.services)
                if (record.node == host_.name)
                    daemon_.to_stop.push_back(id);
        publish();
    }

private:
    [[nodiscard]] Mode mode() const { return daemon_.report.mode; }

    [[nodiscard]] Mode mode_for_exit() const {
        using enum ShutdownPolicy;
        const auto policy = cluster_.scenario.shutdown_policy;
        if (daemons_.departure == ExitRequested::Kind::restart || policy == freeze ||
            (policy == conditional && daemons_.departure == ExitRequested::Kind::reboot))
            return Mode::restart;
        return policy == migrate ? Mode::maintenance : Mode::shutdown;
    }

    void set_mode(Mode next) {
        if (std::exchange(daemon_.report.mode, next) != next)
            log(fmt::format("takes the mode {}", name_of(next)));
    }

    void log(std::string_view text) { cluster_.log(host_.name + "/lrm", text); }

    bool publish() {
        if (!cluster_.is_member(host_) || !host_.can_read)
            return false;
        daemons_.published = std::make_shared<const Report>(daemon_.report);
        return daemon_.has_published = true;
    }

    void read_manager_status() {
        const auto& manager_status = daemon_.manager_status = cluster_.scenario.manager_status;
        if (daemon_.exiting_since)
            return;
        if (manager_status.maintenance.contains(host_.name))
            set_mode(Mode::maintenance);
        else
            set_mode(manager_status.disarm ? Mode::disarm : Mode::active);
    }

    [[nodiscard]] bool is_busy() const {
        using enum ServiceState;
        return std::ranges::any_of(daemon_.manager_status.services, [&](const auto& entry) {
            const auto& record = entry.second;
            return (record.node == host_.name || record.target == host_.name) && record.state != stopped &&
                   record.state != freeze && record.state != error && record.state != request_start;
        });
    }

    [[nodiscard]] bool has_records() const {
        return std::ranges::any_of(daemon_.manager_status.services,
                                   [&](const auto& entry) { return entry.second.node == host_.name; });
    }

    bool renew() {
        if (has_fence_request(daemon_.manager_status, host_.name) || !cluster_.take_lock(host_, host_.name))
            return false;
        daemons_.lrm_watchdog = cluster_.now;
        return true;
    }

    void let_go() {
        if (std::exchange(daemons_.lrm_watchdog, std::nullopt))
            cluster_.free_lock(host_, host_.name);
    }

    State after_working() {
        if (!renew())
            return State::lost;
        if (mode() == Mode::maintenance)
            return State::draining;
        daemon_.idle_turns = has_records() ? 0 : daemon_.idle_turns + 1;
        return mode() == Mode::disarm || daemon_.idle_turns > most_idle_turns ? State::waiting
                                                                              : State::working;
    }

    State after_draining() {
        if (has_fence_request(daemon_.manager_status, host_.name))
            return State::lost;
        if (is_busy())
            return renew() ? State::draining : State::lost;
        if (mode() == Mode::disarm)
            return State::waiting;
        return mode() != Mode::maintenance && renew() ? State::working : State::draining;
    }

    State next_state() {
        switch (daemon_.state) {
        case State::waiting:
            return is_busy() && mode() != Mode::disarm && renew() ? State::working : State::waiting;
        case State::working: return after_working();
        case State::draining: return after_draining();
        case State::lost: break;
        }
        return renew() ? State::working : State::lost;
    }

    void change_state() {
        const auto next = next_state();
        if (std::exchange(daemon_.state, next) == next)
            return;
        daemon_.idle_turns = 0;
        if (next == State::waiting)
            let_go();
        constexpr std::array texts{"frees its lock, and waits", "holds its lock, and works",
                                   "drains its node", "has lost its lock"};
        log(texts.at(static_cast<std::size_t>(next)));
    }

    bool work_until_exit() {
        if (mode() == Mode::restart && is_busy())
            return true;
        if (stop_guests(cluster_, host_, daemon_.to_stop) || mode() == Mode::restart)
            let_go();
        return false;
    }

    bool drain() {
        if (!is_busy()) {
            let_go();
            if (daemon_.exiting_since)
                return false;
        }
        run_jobs(cluster_, host_);
        return true;
    }

    bool wait_while_lost() {
        if (!daemon_.exiting_since)
            return true;
        if (is_busy())
            return mode() != Mode::restart || cluster_.now - *daemon_.exiting_since <= lost_restart_patience;
        daemons_.lrm_watchdog.reset();
        return false;
    }

    bool work() {
        if (daemon_.state == State::waiting)
            return !daemon_.exiting_since;
        if (daemon_.state == State::lost)
            return wait_while_lost();
        if (!host_.can_read || !host_.can_update)
            return true;
        if (daemon_.state == State::draining)
            return drain();
        if (daemon_.exiting_since)
            return work_until_exit();
        run_jobs(cluster_, host_);
        return true;
    }

    Cluster& cluster_;
    Host& host_;
    Daemons& daemons_;
    LrmDaemon& daemon_;
};

} // namespace

bool take_lrm_turn(Cluster& cluster, Host& host) {
    return Turn(cluster, host).take();
}

void ask_lrm_to_exit(Cluster& cluster, Host& host) {
    Turn(cluster, host).begin_exit();
}

} // namespace ocfkit::ha::replay::proxmox
