#include "cluster/services.hpp"

#include "cluster/admission.hpp"
#include "cluster/patience.hpp"
#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/cluster_identity.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

/// A host that takes over a name first waits for the other's silence.
constexpr Milliseconds time_for_daemon{180'000};

/// The file of a new cluster may list nodes that have yet to join.
bool waits_for_others(const std::string& node) {
    const auto call =
        roll_call_in(open_store(private_store(), false)->read({}, Milliseconds(10'000)), nullptr);
    return call && call->arrivals.contains(node) && !call->missing.empty();
}

} // namespace

Services::Services(const OwnDaemon& daemon, Say say)
    : daemon_(daemon), say_(std::move(say)),
      state_folder_(daemon.state_dir.empty() ? default_state_dir() : daemon.state_dir),
      validator_(daemon.profile_folders), cluster_(private_store(), validator_) {}

std::string Services::state_file(std::string_view name) const {
    return fmt::format("{}/{}", state_folder_, name);
}

void Services::remove_lone_store() const {
    for (const auto* name : {"store.db-wal", "store.db-shm", "store.db-journal", "store.db"})
        remove_path(state_file(name));
}

client::ClusterStatus Services::status() {
    const auto ask = [&] {
        auto found = cluster_.status();
        if (found.is_from_daemons)
            throw StoreError("etcd does not answer in time");
        return found;
    };
    return persist(ask, Milliseconds(20'000));
}

std::string Services::configuration() {
    return or_refuse(persist([&] { return cluster_.configuration({}, client::Secrets::shown); })).text;
}

void Services::edit(const std::string& origin, const std::function<std::string(const std::string&)>& change,
                    bool is_dry_run) {
    persist([&] {
        const auto [version, text] = or_refuse(cluster_.configuration({}, client::Secrets::shown));
        const auto changed = change(text);
        if (changed == text)
            return;
        const auto result = cluster_.apply(Source("the changed configuration", changed),
                                           {.is_dry_run = is_dry_run, .replaces = version, .origin = origin});
        if (result.refusal && result.refusal->kind == client::Refusal::Kind::conflict)
            throw StoreError(result.refusal->text);
        demand_success(result);
    });
}

void Services::demand_success(const client::ApplyResult& result) const {
    if (!result.refusal)
        return;
    if (result.refusal->kind != client::Refusal::Kind::unsafe)
        throw Refused(result.refusal->text, result.refusal->remedy);
    for (const auto line : split(result.findings, "\n"))
        say_(line);
    throw Refused(result.refusal->text, "mend the configuration first, and repeat this command");
}

void Services::check_dead(const Survey& survey, const Member& member) {
    const auto* seat = survey.seat_at(member.address);
    const auto is_heard = [&](const auto& node) { return node.name == member.name && node.is_heard; };
    if ((seat != nullptr && seat->answers) || keeper_answers(member.address) ||
        std::ranges::any_of(status().nodes, is_heard))
        throw Refused(fmt::format("the member {} at {} is alive", member.name, member.address),
                      "run 'ocf-ha leave' there, or power it off");
}

void Services::check_daemon() const {
    if (daemon_.has_etcd || exists(state_file("cluster")))
        throw Refused("this host's daemon uses another etcd, or has done so",
                      fmt::format("take the node out of that cluster, disable its daemon, and remove its "
                                  "settings for etcd from /etc/default/ocf-ha, and the folder {}",
                                  state_folder_));
    if (daemon_.stops_on_exit)
        throw Refused("the daemon has --on-exit stop, so its restart would stop the services",
                      "remove that flag from /etc/default/ocf-ha");
    if (daemon_runs(lone_store()) && !is_active(daemon_unit))
        throw Refused("a daemon runs that systemd has not started",
                      "end it with SIGTERM, which leaves its services running");
}

// The daemon's file is its own copy of the configuration in force, which lists the nodes as they are.
bool Services::direct_to_cluster(const Self& self) {
    const auto etcd = private_store().etcd.value();
    auto text =
        fmt::format("# Written by ocf-ha. Put your own settings in /etc/default/ocf-ha.\n"
                    "OCF_HA_ETCD={}\nOCF_HA_CLUSTER={}\nOCF_HA_ETCD_CA={}\nOCF_HA_ETCD_CERT={}\n"
                    "OCF_HA_ETCD_KEY={}\n",
                    etcd.endpoints[0], etcd.cluster, etcd.ca_file, etcd.certificate_file, etcd.key_file);
    if (!self.member.is_witness) {
        make_private_folder(state_folder_);
        if (!daemon_runs(lone_store()))
            write_private(state_file("applied.toml"), configuration());
        text +=
            fmt::format("OCF_HA_FILE=\"{}\"\nOCF_HA_PEER_ADDRESS={}\nOCF_HA_MEMBER_FLAGS=\"--node {}{}\"\n",
                        state_file("applied.toml"), host_and_port(self.member.address, Port::daemons),
                        self.member.name, self.watchdog.empty() ? "" : " --watchdog " + self.watchdog);
    }
    return write_private(daemon_settings_file, text);
}

void Services::start_daemon(const Self& self) {
    const bool has_changed = direct_to_cluster(self);
    if (self.member.is_witness)
        return;
    systemctl("enable", daemon_unit);
    systemctl(has_changed ? "restart" : "start", daemon_unit);
    await_daemon(self.member.name);
}

void Services::await_daemon(const std::string& node) {
    const auto look = [&] {
        const auto found = status();
        const auto own = std::ranges::find(found.nodes, node, &client::NodeStatus::name);
        if (own != found.nodes.end() && own->is_heard && !found.master.empty())
            return;
        if (waits_for_others(node))
            return;
        const auto remedy = fmt::format("see 'ocf-ha status' and 'journalctl -u {}'", daemon_unit);
        if (!is_active(daemon_unit))
            throw Refused("the daemon has ended", remedy + ", and repeat this command");
        throw StoreError("the daemon runs, but does not take part yet", remedy);
    };
    persist(look, time_for_daemon);
}

void Services::forget_cluster(bool all) const {
    for (const auto name : split("cluster contact peers attributes-stored"))
        remove_path(state_file(name));
    for (const auto name : split(all ? "last-start remembered applied.toml attributes" : ""))
        remove_path(state_file(name));
}

} // namespace ocfkit::ha::members
