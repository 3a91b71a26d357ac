#include "proxmox/cluster.hpp"

namespace ocfkit::ha::replay {
namespace proxmox {
namespace {

constexpr Seconds watchdog_timeout = 60;

bool is_going_down(const Daemons& daemons) {
    return daemons.departure && daemons.departure != ExitRequested::Kind::restart;
}

} // namespace

Cluster::Cluster(Scenario given) : World(std::move(given)) {
    for (const auto& entry : scenario.manager_status.nodes)
        recorded_nodes.insert(entry.first);
}

void Cluster::reset_daemons(Host& host) {
    auto& daemons = on(host) = {on(host).published};
    if (host.hardware.has_power) {
        daemons.crm.emplace();
        daemons.lrm.emplace();
    }
}

void Cluster::ask_to_exit(Host& host, ExitRequested::Kind kind) {
    on(host).departure = kind;
    if (on(host).lrm)
        ask_lrm_to_exit(*this, host);
}

void Cluster::switch_crm(Host& host, bool is_on) {
    auto& crm = on(host).crm;
    if (is_on && !crm)
        crm.emplace();
    else if (!is_on && crm)
        crm->is_exiting = true;
}

void Cluster::run_crm(Host& host) {
    if (auto& daemons = on(host); !take_crm_turn(*this, host)) {
        daemons.crm.reset();
        if (is_going_down(daemons)) {
            const bool reboots = daemons.departure == ExitRequested::Kind::reboot;
            log(host.name, reboots ? "reboots" : "powers off");
            set_power(host, false);
            set_power(host, reboots);
        }
    }
    ++now;
}

void Cluster::run_lrm(Host& host) {
    if (auto& daemons = on(host); !take_lrm_turn(*this, host)) {
        log(host.name + "/lrm", "exits");
        daemons.lrm.reset();
        if (is_going_down(daemons)) {
            switch_crm(host, false);
        } else {
            daemons.departure.reset();
            daemons.lrm.emplace();
        }
    }
    ++now;
}

void Cluster::check_watchdogs() {
    const auto has_run_out = [&](std::optional<Seconds> fed) { return fed && now - *fed > watchdog_timeout; };
    for (auto& [name, host] : hosts)
        if (has_run_out(on(host).crm_watchdog) || has_run_out(on(host).lrm_watchdog)) {
            log(name, "its watchdog powers it off");
            set_power(host, false);
        }
}

void Cluster::run_daemons() {
    for (auto& [name, host] : hosts) {
        if (on(host).crm && skipped_crm_rounds == 0)
            run_crm(host);
        if (on(host).lrm && skipped_lrm_rounds == 0)
            run_lrm(host);
        check_watchdogs();
    }
}

const Report& Cluster::report_of(std::string_view node) const {
    static const Report none;
    const auto found = daemons_.find(node);
    return found != daemons_.end() && found->second.published ? *found->second.published : none;
}

bool Cluster::can_lock(const Host& host, std::string_view lock) const {
    const auto found = locks_.find(lock);
    return is_member(host) && (found == locks_.end() || found->second.holder == host.name ||
                               now - found->second.renewed > lock_lifetime);
}

bool Cluster::take_lock(const Host& host, const std::string& lock) {
    if (!can_lock(host, lock))
        return false;
    locks_[lock] = {host.name, now};
    return true;
}

void Cluster::free_lock(const Host& host, const std::string& lock) {
    if (can_lock(host, lock))
        locks_.erase(lock);
}

} // namespace proxmox

std::unique_ptr<World> proxmox_world(Scenario scenario) {
    return std::make_unique<proxmox::Cluster>(std::move(scenario));
}

} // namespace ocfkit::ha::replay
