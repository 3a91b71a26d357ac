// The scenario's hosts with the production engine on each, a store that answers at once, and the guests as
// the agents. Where a command has no equal in ocf-ha, a comment says what stands in for it.

#include "own/configuration.hpp"

#include <ocfkit/ha/memory_store.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ocfkit::ha::replay {
namespace own {
namespace {

using schema::OcfCode;

/// Between an effect and the event that answers it.
constexpr Milliseconds latency{100};

struct Daemon {
    std::unique_ptr<Engine> engine;
    std::vector<Event> inbox;
    std::vector<RunAgent> actions; ///< that have not ended
    std::shared_ptr<const View> seen;
    ExitRequested::Kind exit = ExitRequested::Kind::restart;
};

struct Machine {
    std::optional<Daemon> daemon;
    Instant watchdog_due = never;
    std::vector<std::shared_ptr<const Configuration>> applied_configurations;
};

class Cluster final : public World {
public:
    using World::World;

    void run_daemons() override {
        operate();
        const Instant end = std::chrono::seconds(now + round_length);
        for (clock_ = std::chrono::seconds(now); clock_ < end;
             clock_ = std::max(next_due(), clock_ + latency)) {
            now = static_cast<Seconds>(clock_ / std::chrono::seconds(1));
            // All see the same view, so that no node is ahead by its name.
            const auto view = store_;
            for (auto& [name, host] : hosts)
                take_turn(host, view);
        }
    }

    void ask_to_exit(Host& host, ExitRequested::Kind kind) override {
        if (auto& daemon = machines_[host.name].daemon) {
            daemon->exit = std::max(daemon->exit, kind);
            daemon->inbox.emplace_back(ExitRequested{kind});
        }
    }

    /// One daemon is both CRM and LRM. The nearest to stopping the CRM is a restart, in which a master
    /// resigns.
    void switch_crm(Host& host, bool is_on) override {
        if (!is_on)
            ask_to_exit(host, ExitRequested::Kind::restart);
        else if (host.hardware.has_power && !machines_[host.name].daemon)
            start_daemon(host);
    }

    /// The probes must find it where the operator has put it.
    void move_by_hand(const std::string& id, Host& target) override {
        World::move_by_hand(id, target);
        for (auto& [name, host] : hosts)
            if (host.running.erase(id) > 0)
                target.running.insert(id);
    }

private:
    void start_daemon(const Host& host) {
        auto& machine = machines_[host.name];
        machine.daemon.emplace().engine = std::make_unique<Engine>(
            EngineSettings{.node = host.name,
                           .token = fmt::format("{}/{}", host.name, ++last_id_),
                           .has_watchdog = true,
                           .applied_configurations = machine.applied_configurations});
    }

    void reset_daemons(Host& host) override {
        machines_[host.name].daemon.reset();
        machines_[host.name].watchdog_due = never;
        switch_crm(host, true);
    }

    /// Does what an operator would: applies the changed configuration, and gives the commands.
    void operate() {
        Transaction transaction;
        for (auto& command : std::exchange(commands, {})) {
            command.id = fmt::format("{:010}", ++last_id_);
            // A stop is written into the configuration, where a later `started` can undo it.
            if (command.kind != Command::Kind::request)
                transaction.writes.push_back(
                    {{Key::Kind::command, command.id}, std::make_shared<const Command>(command)});
            else if (auto* stopped = guest(command.service);
                     stopped != nullptr && stopped->requested == Requested::started)
                stopped->requested = Requested::stopped;
        }
        const auto before = store_->configuration.value;
        if (const auto configuration = next_configuration(*this, before.get())) {
            transaction.writes.push_back({{Key::Kind::configuration}, configuration});
            transaction.writes.push_back({{Key::Kind::manager_status}, with_new_guests(*this, before.get())});
        }
        commit(transaction);
    }

    bool commit(const Transaction& transaction) {
        const auto before = store_->manager_status.value;
        if (!commit_to(store_, transaction))
            return false;
        // A master that relies on a node's being down makes its closed session a precondition.
        if (store_->manager_status.value != before) {
            for (const auto& [key, revision] : transaction.preconditions)
                if (const auto& session = entry_of(store_->sessions, key.name).value;
                    key.kind == Key::Kind::session && (!session || session->state == Session::State::closed))
                    take_fencing(key.name);
            scenario.manager_status = *store_->manager_status.value;
            for (const auto& [id, record] : scenario.manager_status.services)
                extend_path(id, record.node);
        }
        return true;
    }

    void take_fencing(const std::string& node) {
        fenced.push_back(node);
        for (const auto& [id, record] : scenario.manager_status.services)
            if (auto* found = guest(id); found != nullptr && record.node == node)
                clear_stale_lock(*found);
    }

    /// Heartbeats go through the store too, so a node without the shared files is cut off.
    [[nodiscard]] bool reaches_store(const Host& host) const { return is_member(host) && host.can_read; }
    [[nodiscard]] bool sees_store(const Host& host) const { return reaches_store(host) && host.can_update; }

    [[nodiscard]] Instant next_due() const {
        auto due = never;
        for (const auto& [name, machine] : machines_) {
            due = std::min(due, machine.watchdog_due);
            if (const auto& daemon = machine.daemon) {
                const bool has_news =
                    !daemon->inbox.empty() || (daemon->seen != store_ && sees_store(hosts.at(name)));
                due = std::min(due, has_news ? clock_ : daemon->engine->next_wake());
            }
        }
        return due;
    }

    void take_turn(Host& host, const std::shared_ptr<const View>& view) {
        auto& machine = machines_[host.name];
        if (machine.watchdog_due <= clock_) {
            log(host.name, "its watchdog powers it off");
            set_power(host, false);
        }
        auto& daemon = machine.daemon;
        if (!daemon)
            return;
        if (sees_store(host) && std::exchange(daemon->seen, view) != view)
            daemon->inbox.emplace_back(Observed{view});
        if (!daemon->inbox.empty() || daemon->engine->next_wake() <= clock_) {
            daemon->inbox.emplace_back(LoadMeasured{load_of(host)});
            for (const auto& effect : daemon->engine->step(std::exchange(daemon->inbox, {}), clock_))
                carry_out(host, machine, effect);
        }
        // While the LRMs miss their rounds, no action ends.
        if (daemon && skipped_lrm_rounds == 0)
            for (const auto& action : std::exchange(daemon->actions, {}))
                daemon->inbox.emplace_back(AgentDone{action.id, to_int(run_agent(host, action))});
    }

    void carry_out(Host& host, Machine& machine, const Effect& effect) {
        if (const auto* request = std::get_if<Commit>(&effect))
            machine.daemon->inbox.emplace_back(send(host, *request));
        else if (const auto* action = std::get_if<RunAgent>(&effect))
            machine.daemon->actions.push_back(*action);
        else if (const auto* feed = std::get_if<FeedWatchdog>(&effect))
            machine.watchdog_due = clock_ + feed->timeout;
        else if (std::holds_alternative<DisarmWatchdog>(effect))
            machine.watchdog_due = never;
        else if (const auto* persist = std::get_if<PersistConfigurations>(&effect))
            machine.applied_configurations = persist->configurations;
        else if (const auto* entry = std::get_if<LogEntry>(&effect))
            log(host.name, entry->service.empty() ? entry->text : entry->service + ": " + entry->text);
        else if (std::holds_alternative<Exit>(effect))
            end_daemon(host, machine.daemon->exit);
    }

    /// While the CRMs miss their rounds, no master's decision is stored.
    CommitDone send(const Host& host, const Commit& request) {
        if (!reaches_store(host) || (request.lane == Lane::master && skipped_crm_rounds > 0))
            return {request.lane, CommitOutcome::unknown, 0, "the store does not answer"};
        const auto outcome = commit(request.transaction) ? CommitOutcome::committed : CommitOutcome::refused;
        return {request.lane, outcome, store_->revision};
    }

    void end_daemon(Host& host, ExitRequested::Kind kind) {
        if (kind == ExitRequested::Kind::restart) {
            log(host.name, "its daemon restarts");
            return start_daemon(host);
        }
        const bool reboots = kind == ExitRequested::Kind::reboot;
        log(host.name, reboots ? "reboots" : "powers off");
        set_power(host, false);
        set_power(host, reboots);
    }

    /// A simulated guest arrives from a live move not running, so migrate_from counts as a start.
    OcfCode run_agent(Host& host, const RunAgent& action) {
        const auto& id = action.resource->id;
        if (action.action == "monitor")
            return host.running.contains(id) ? OcfCode::success : OcfCode::not_running;
        bool works = false;
        if (action.action == "stop") {
            works = stop_guest(host, id);
        } else if (action.action == "migrate_to") {
            works = lets_guest_move(host, id) && host.running.erase(id) > 0;
        } else {
            scenario.guests.at(id).owner = host.name;
            works = start_guest(host, id);
        }
        return works ? OcfCode::success : OcfCode::err_generic;
    }

    std::shared_ptr<const View> store_ = std::make_shared<const View>();
    ByName<Machine> machines_;
    Instant clock_{0};
    std::uint64_t last_id_ = 0;
};

} // namespace
} // namespace own

std::unique_ptr<World> own_world(Scenario scenario) {
    own::drop_conflicting_rules(scenario);
    return std::make_unique<own::Cluster>(std::move(scenario));
}

} // namespace ocfkit::ha::replay
