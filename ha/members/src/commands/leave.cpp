// A member leaves the configuration, then etcd, and last the roster, by which a repetition finds it.

#include "cluster/node_list.hpp"
#include "cluster/patience.hpp"
#include "cluster/seats.hpp"
#include "cluster/services.hpp"
#include "host/checks.hpp"
#include "host/units.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/stacks.hpp>

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

constexpr Milliseconds time_to_find_quorum{5000};

/// Refuses unless the others can go on without it.
void check_remainder(const Survey& survey, const Member& leaver) {
    if (std::ranges::none_of(survey.roster.members,
                             [&](const Member& each) { return each != leaver && !each.is_witness; }))
        throw Refused(leaver.name + " is the last node", "let the witness leave first");
    const auto* own = survey.seat_at(leaver.address);
    if (own == nullptr || own->is_learner)
        return;
    std::vector<std::string> silent;
    std::size_t alive = 0;
    for (const auto& seat : survey.seats) {
        if (&seat == own || (seat.is_learner && survey.voters() > 1))
            continue;
        if (seat.answers)
            ++alive;
        else
            silent.push_back(survey.name_at(seat.address));
    }
    if (alive <= silent.size())
        throw Refused(
            fmt::format("without {}, etcd would have no quorum{}", leaver.name,
                        silent.empty() ? "" : ", for want of " + enumerate(silent)),
            "bring the other members back, or first take out each dead one with 'ocf-ha leave NAME'");
}

void drop_node(Services& services, const Member& leaver) {
    if (!leaver.is_witness)
        services.edit("ocf-ha leave",
                      [&](const std::string& text) { return without_node(text, leaver.name); });
}

void drop_member(Etcd& etcd, const Member& leaver) {
    vacate_seat(etcd, leaver.address);
    end_pair(etcd);
    etcd.edit_roster([&](Roster& roster) { std::erase(roster.members, leaver); });
}

/// The reverse of `init`. The services run on.
void become_lone_node(Services& services, const OwnDaemon& daemon) {
    if (daemon.stops_on_exit || services.status().disarmed)
        throw Refused("the cluster is disarmed, or the daemon has --on-exit stop", "end that first");
    systemctl("stop", daemon_unit);
    services.remove_lone_store();
    if (services.status().services.empty())
        return;
    client::Client lone(services.lone_store(), services.validator());
    services.demand_success(lone.restore("the cluster's store", or_refuse(services.cluster().backup()), 0));
    if (!exists(daemon.file)) {
        std::filesystem::create_directories(std::filesystem::path(daemon.file).parent_path());
        write_private(daemon.file, services.configuration());
    }
}

/// A daemon that is parked or disarmed does not stop its services when it loses the cluster.
void check_nothing_runs(const OwnDaemon& daemon) {
    std::vector<std::string> names;
    if (exists(daemon_settings_file))
        for (const auto& instance : runtime::live_instances({.profile_folders = daemon.profile_folders}))
            names.push_back(instance.name);
    if (!names.empty())
        throw Refused(fmt::format("this host still runs {}, and the cluster may start the same elsewhere",
                                  enumerate(names)),
                      "wait until the daemon has stopped that, or stop it with ocf-run");
}

/// Returns whether this host was the last member.
bool take_leave(Services& services, const OwnDaemon& daemon, Self& self, bool is_forced, const Say& say) {
    renew_certificate(self.member.address);
    Etcd etcd(self);
    Survey survey;
    try {
        survey = persist([&] { return etcd.survey(); }, time_to_find_quorum);
    } catch (const StoreError& error) {
        if (!is_forced)
            throw StoreError(error.what(),
                             "bring the members back, or use 'ocf-ha recover --alone'. With "
                             "--force, this host forgets the cluster and its copy of the store");
        check_nothing_runs(daemon);
        say("warning: the cluster was not told. If it still exists, run 'ocf-ha leave " + self.member.name +
            "' on a member");
        return false;
    }
    if (!survey.roster.has(self.member)) {
        check_nothing_runs(daemon);
        return false;
    }
    if (survey.roster.members.size() == 1) {
        become_lone_node(services, daemon);
        return true;
    }
    check_remainder(survey, self.member);
    drop_node(services, self.member);
    self.enter(Self::Stage::leaving);
    systemctl("disable --now", daemon_unit);
    drop_member(etcd, self.member);
    return false;
}

void clean_host(Services& services, const Say& say) {
    if (exists(daemon_settings_file)) {
        systemctl("disable --now", daemon_unit);
        services.forget_cluster(!services.has_lone_store());
        remove_path(daemon_settings_file);
    }
    if (services.has_lone_store()) {
        systemctl("enable --now", daemon_unit);
        say("This host goes on as a lone node, with its services.");
    }
    systemctl("disable --now", keeper_unit);
    systemctl("disable --now", etcd_unit);
    remove_abandoned_drafts(in_folder(""));
    for (const auto& name : names_in(in_folder("")))
        if (name != "self")
            remove_path(in_folder(name));
    remove_path(in_folder("self"));
}

} // namespace

void leave(const OwnDaemon& daemon, bool is_forced, const Say& say) {
    const auto lock = exists(in_folder("")) ? lock_folder(true) : Descriptor();
    auto self = read_self();
    if (!self)
        return say("This host is no member of a cluster that 'ocf-ha init' has made, so nothing is changed.");
    if (self->stage == Self::Stage::recovering && !is_forced)
        check_nothing_pending(*self);
    Services services(daemon, say);
    const bool is_unused = self->stage == Self::Stage::founding && !exists(daemon_settings_file);
    // A store that an interrupted command has left must not start a lone daemon beside the cluster.
    if (self->stage != Self::Stage::left && !is_unused &&
        !take_leave(services, daemon, *self, is_forced, say) && exists(daemon_settings_file))
        services.remove_lone_store();
    self->enter(Self::Stage::left);
    clean_host(services, say);
    say(self->member.name + " has left the cluster.");
}

void expel(const OwnDaemon& daemon, const std::string& name, const Say& say) {
    const auto self = require_self();
    if (name == self.member.name)
        return leave(daemon, false, say);
    const auto lock = lock_folder(true);
    check_nothing_pending(self);
    Etcd etcd(self);
    const auto survey = persist([&] { return etcd.survey(); }, time_to_find_quorum);
    const auto* leaver = survey.roster.named(name);
    if (leaver == nullptr)
        throw Refused(fmt::format("there is no member '{}'", name), "see 'ocf-ha members'");
    Services services(daemon, say);
    services.check_dead(survey, *leaver);
    check_remainder(survey, *leaver);
    drop_node(services, *leaver);
    drop_member(etcd, *leaver);
    say(name + " is taken out of the cluster.");
}

} // namespace ocfkit::ha::members
