// The life of a CRM daemon: its election, its lock and its watchdog.

#include "proxmox/manager.hpp"

#include <algorithm>

namespace ocfkit::ha::replay::proxmox {
namespace {

constexpr int most_idle_rounds = 90;

void log_crm(Cluster& cluster, const Host& host, std::string_view text) {
    cluster.log(host.name + "/crm", text);
}

bool has_guests(const Cluster& cluster) {
    return std::ranges::any_of(cluster.scenario.guests,
                               [](const auto& entry) { return !entry.second.is_deleted; });
}

bool has_work(const Cluster& cluster, const Host& host) {
    if (has_guests(cluster))
        return true;
    const auto& manager_status = cluster.scenario.manager_status;
    if (const auto master = manager_status.nodes.find(cluster.scenario.master);
        master != manager_status.nodes.end() && master->first != host.name &&
        master->second == NodeState::online)
        return false;
    return !cluster.commands.empty() || !manager_status.services.empty() || manager_status.disarm ||
           std::ranges::any_of(manager_status.nodes, [&](const auto& entry) {
               return entry.second == NodeState::maintenance &&
                      !manager_status.maintenance.contains(entry.first);
           });
}

bool may_stand(const Cluster& cluster, const Host& host) {
    return host.can_read && host.can_update && has_work(cluster, host) &&
           std::ranges::none_of(cluster.scenario.manager_status.services, [&](const auto& entry) {
               return entry.second.state == ServiceState::fence && entry.second.node == host.name;
           });
}

void resign(Cluster& cluster, Host& host, std::string_view reason) {
    log_crm(cluster, host, std::string("is no longer the master: ").append(reason));
    cluster.free_lock(host, {});
    cluster.on(host).crm_watchdog.reset();
    cluster.on(host).crm->master.reset();
}

bool is_all_disarmed(const Cluster& cluster, const ManagerStatus& manager_status) {
    return manager_status.disarm && manager_status.disarm->is_complete &&
           std::ranges::all_of(cluster.hosts, [&](const auto& entry) {
               const auto& name = entry.first;
               return manager_status.nodes.at(name) != NodeState::online ||
                      cluster.report_of(name).mode == Mode::disarm;
           });
}

void keep_manager_lock(Cluster& cluster, Host& host) {
    auto& master = cluster.on(host).crm->master;
    if (!master) {
        if (!may_stand(cluster, host) || !cluster.take_lock(host, {}))
            return;
        master = Master{cluster.scenario.manager_status};
        log_crm(cluster, host, "is the master");
    } else if (!cluster.take_lock(host, {})) {
        return resign(cluster, host, "it has lost the lock");
    }
    cluster.on(host).crm_watchdog = cluster.now;
    master->idle_rounds = has_guests(cluster) || !cluster.commands.empty() ? 0 : master->idle_rounds + 1;
    if (master->idle_rounds > most_idle_rounds)
        resign(cluster, host, "there are no services");
}

} // namespace

bool take_crm_turn(Cluster& cluster, Host& host) {
    keep_manager_lock(cluster, host);
    auto& crm = *cluster.on(host).crm;
    if (crm.is_exiting) {
        if (crm.master)
            resign(cluster, host, "it exits");
        return false;
    }
    if (!crm.master)
        return true;
    if (host.can_read && host.can_update && Manager(cluster, host, *crm.master).run()) {
        cluster.scenario.manager_status = crm.master->status;
        cluster.scenario.master = host.name;
    }
    if (is_all_disarmed(cluster, crm.master->status))
        cluster.on(host).crm_watchdog.reset();
    return true;
}

} // namespace ocfkit::ha::replay::proxmox
