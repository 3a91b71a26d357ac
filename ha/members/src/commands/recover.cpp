// Rebuilds etcd from this host's data, as a new etcd cluster in a later era. --force-new-cluster would keep
// etcd's id, so that a daemon could not tell the old members from the new, and it cannot be used on a
// learner.

#include "cluster/patience.hpp"
#include "cluster/seats.hpp"
#include "cluster/services.hpp"
#include "host/checks.hpp"
#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/ha/client_events.hpp>
#include <ocfkit/ha/cluster_identity.hpp>
#include <ocfkit/ha/local_daemon.hpp>

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <future>

namespace ocfkit::ha::members {
namespace {

constexpr Milliseconds time_for_store{10'000};
constexpr const char* database = "/data/member/snap/db";

void check_peers_down(const Self& self, const std::vector<std::string>& confirmed) {
    const auto roster = known_roster();
    for (const auto& name : confirmed)
        if (roster.named(name) == nullptr || name == self.member.name)
            throw Refused(fmt::format("'{}' is no other member", name));
    std::vector<std::string> peers;
    std::vector<std::pair<const Member*, std::future<bool>>> signs_of_life;
    for (const auto& member : roster.members) {
        if (member.address == self.member.address)
            continue;
        peers.push_back(member.name);
        for (const auto port : {Port::etcd_peers, Port::keeper})
            signs_of_life.emplace_back(&member,
                                       std::async(std::launch::async, is_open, member.address, port));
    }
    for (auto& [member, is_alive] : signs_of_life)
        if (is_alive.get())
            throw Refused(
                fmt::format("{} at {} is alive, so this host is not alone", member->name, member->address),
                "mend its etcd, or power it off");
    std::ranges::sort(peers);
    if (!std::ranges::all_of(peers,
                             [&](const auto& name) { return std::ranges::count(confirmed, name) > 0; }))
        throw Refused(fmt::format("silence does not prove that the others are down, and if one is not, its "
                                  "services will run twice. See that {} {} off, and then run 'ocf-ha recover "
                                  "--alone --confirm-down {}'",
                                  enumerate(peers), peers.size() == 1 ? "is" : "are",
                                  ocfkit::join(peers, ",")));
}

bool has_quorum(const Self& self) {
    try {
        Etcd(self).survey();
        return true;
    } catch (const StoreError&) {
        return false;
    }
}

void check_survivor(const Self& self) {
    check_nothing_pending(self);
    if (self.member.is_witness)
        throw Refused("a witness runs no services", "recover a node");
    if (self.stage != Self::Stage::member || !exists(in_folder("etcd") + database))
        throw Refused("this host has no whole copy of the store", "recover another node");
    if (has_quorum(self))
        throw Refused("etcd has its quorum, so there is nothing to recover");
    run_or_refuse({"etcdctl", "version"}, "install the package etcd-client");
}

void rebuild_etcd(const Self& self) {
    const auto live = in_folder("etcd");
    const auto draft = in_folder("etcd.new");
    if (const auto seat = read_seat(); seat && seat->era == self.era)
        return;
    systemctl("stop", etcd_unit);
    if (exists(live)) {
        const auto url = url_of(self.member.address, Port::etcd_peers);
        const auto peers = self.member.name + "=" + url;
        remove_path(draft);
        make_private_folder(draft);
        run_or_refuse({"etcdctl", "snapshot", "restore", live + database, "--skip-hash-check", "--data-dir",
                       draft + "/data", "--name", self.member.name, "--initial-advertise-peer-urls", url,
                       "--initial-cluster", peers, "--initial-cluster-token", std::to_string(self.era)});
        write_seat({.era = self.era, .peers = peers}, draft);
        set_data_aside();
    }
    std::filesystem::rename(draft, live);
}

// In a later generation, no daemon takes the store for a restored one, however far its pin is ahead. A roll
// call would forget which replica is current, and is not needed, since nothing runs elsewhere.
void begin_generation() {
    const auto store = open_store(private_store(), false);
    const auto snapshot = store->read({}, time_for_store);
    const auto [stored, revision] = identity_in(snapshot);
    if (!stored || stored->state != ClusterIdentity::State::founded || stored->etcd_id == snapshot.etcd_id)
        return;
    const ClusterIdentity next{stored->state, stored->id, stored->generation + 1, snapshot.etcd_id};
    const auto receipt =
        store->commit({{{identity_key, revision}}, {{identity_key, encode(next)}}}, time_for_store);
    if (receipt.outcome != CommitOutcome::committed)
        throw StoreError("the cluster's identity is not stored: " + receipt.error);
}

/// The daemon may have read a later one from another member than this host's etcd had got.
void keep_applied_configuration(Services& services) {
    const auto versions = services.cluster().versions();
    if (!versions.empty() && versions.back().version < last_applied_version(services.lone_store().state_dir))
        services.demand_success(
            services.cluster().apply(*config::load(services.state_file("applied.toml")).source));
}

void confirm_others_down(Services& services, const Self& self, const Roster& roster) {
    for (const auto& node : services.status().nodes) {
        if (node.name == self.member.name || node.is_fenced || roster.named(node.name) == nullptr)
            continue;
        const auto result = services.cluster().send({.kind = Command::Kind::confirm_down, .node = node.name});
        if (!result.refusals.empty())
            throw StoreError(result.refusals[0].text, result.refusals[0].remedy);
    }
}

} // namespace

void recover_alone(const OwnDaemon& daemon, const std::vector<std::string>& confirmed_down, const Say& say) {
    require_self();
    const auto lock = lock_folder(true);
    auto self = require_self();
    renew_certificate(self.member.address);
    // Until the new etcd is in place, the old cluster may still come back.
    if (const auto seat = read_seat();
        self.stage == Self::Stage::recovering && seat && seat->era < self.era) {
        self.era = seat->era;
        self.enter(Self::Stage::member);
        systemctl("start", etcd_unit);
    }
    if (self.stage != Self::Stage::recovering) {
        check_survivor(self);
        check_peers_down(self, confirmed_down);
        say("Ending the daemon, which may first wait for its store. If you give up here, start it again.");
        systemctl("stop", daemon_unit);
        try {
            check_peers_down(self, confirmed_down);
        } catch (const Refused&) {
            systemctl("start --no-block", daemon_unit);
            throw;
        }
        self.era = std::max(self.era + 1, wall_time());
        self.enter(Self::Stage::recovering);
    }
    systemctl("stop", daemon_unit);
    rebuild_etcd(self);
    Etcd etcd(Self{self.member}); // the roster is still that of the last era
    start_first_seat(etcd, self);
    const auto roster = etcd.edit_roster([&](Roster& present) {
        present.era = self.era;
        present.tokens.clear(); // this copy may not show that one has been used
    });
    say("etcd is rebuilt from this host's copy.");
    Services services(daemon, say);
    persist(begin_generation);
    keep_applied_configuration(services);
    systemctl("start", daemon_unit);
    persist([&] { confirm_others_down(services, self, roster); }, Milliseconds(180'000));
    services.start_daemon(self);
    self.enter(Self::Stage::member);
    say(fmt::format(
        "{} goes on alone. A member that returns and can reach it rejoins by itself. For one that "
        "is lost, run 'ocf-ha leave NAME', or 'ocf-ha join --replace' on its successor.",
        self.member.name));
}

} // namespace ocfkit::ha::members
