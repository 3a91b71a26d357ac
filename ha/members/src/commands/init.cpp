// Until the daemon is directed to the new etcd, nothing depends on that, and a repetition begins afresh.

#include "cluster/node_list.hpp"
#include "cluster/seats.hpp"
#include "cluster/services.hpp"
#include "host/checks.hpp"
#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/config/read.hpp>
#include <ocfkit/config/tree.hpp>
#include <ocfkit/ha/backup.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

/// What the lone node has, or else the daemon's file, or else nothing.
Backup first_content(Services& services, const OwnDaemon& daemon) {
    if (services.has_lone_store())
        return decode_backup("the lone node's store",
                             or_refuse(client::Client(services.lone_store(), services.validator()).backup()));
    if (!exists(daemon.file))
        return {.configurations = {{.text = "version = 1\n"}}};
    const auto file = config::load(daemon.file);
    config::parse_toml(*file.source); // so that a fault names the file
    return {.configurations = {{.text = file.source->text()}}};
}

/// What has been requested of a lone node is stored under its name, so it keeps that.
std::string first_name(Services& services, const OwnDaemon& daemon, Choices choices,
                       const std::string& text) {
    if (services.has_lone_store())
        for (const auto& node : client::Client(services.lone_store(), services.validator()).status().nodes) {
            if (!choices.node.empty() && choices.node != node.name)
                throw Refused(
                    fmt::format("this host runs services as the node {}, and keeps that name", node.name),
                    "leave --node out");
            choices.node = node.name;
        }
    return choose_name(daemon, choices, nodes_in(text));
}

Self check_founding(Services& services, const OwnDaemon& daemon, const Choices& choices, const Say& say) {
    if (choices.address.empty())
        throw Refused("init needs --address, at which the other hosts will reach this one");
    services.check_daemon();
    const auto content = first_content(services, daemon);
    if (content.was_disarmed)
        throw Refused("this node is disarmed, and a new cluster would not be", "run 'ocf-ha arm' first");
    const auto& text = content.configurations.back().text;
    Self self{{first_name(services, daemon, choices, text), resolve(choices.address)},
              choose_watchdog(daemon, choices)};
    const Source source(services.has_lone_store() ? "the configuration" : daemon.file,
                        with_node(text, self.member.name));
    if (auto validation = services.validator().validate(source, 1); !validation.configuration)
        services.demand_success(
            {.findings = std::move(validation.findings),
             .refusal = client::Refusal{client::Refusal::Kind::unsafe, source.name() + " is unsafe"}});
    check_host(self.member.address, say);
    return self;
}

void found_etcd(Self& self) {
    self.member.host = fingerprint(own_claim());
    write_authority(new_authority());
    renew_certificate(self.member.address);
    remember_roster({.members = {self.member}}, self.member.address);
    self.enter(Self::Stage::founding);
    write_seat({.peers = self.member.name + "=" + url_of(self.member.address, Port::etcd_peers)});
    Etcd etcd(self);
    start_first_seat(etcd, self);
    etcd.edit_roster([&](Roster& roster) { roster.members = {self.member}; });
}

// The lone daemon ends first, so that no request is left behind. Its services run on.
void carry_over(Services& services, const OwnDaemon& daemon, const Self& self) {
    systemctl("stop", daemon_unit);
    const auto text = with_node(first_content(services, daemon).configurations.back().text, self.member.name);
    const Source source("the configuration", text);
    if (!services.has_lone_store()) {
        services.forget_cluster(true);
        services.demand_success(services.cluster().apply(source, {.origin = "ocf-ha init"}));
        return;
    }
    client::Client lone(services.lone_store(), services.validator());
    write_private(services.state_file("before-init.backup"), or_refuse(lone.backup()));
    services.demand_success(lone.apply(source, {.origin = "ocf-ha init"}));
    services.demand_success(services.cluster().restore("the lone node's store", or_refuse(lone.backup()), 0));
}

} // namespace

void init(const OwnDaemon& daemon, const Choices& choices, const Say& say) {
    const auto lock = lock_folder(true);
    Services services(daemon, say);
    auto self = read_self();
    if (!self || (self->stage == Self::Stage::founding && !exists(daemon_settings_file))) {
        if (self)
            systemctl("stop", etcd_unit);
        self = check_founding(services, daemon, choices, say);
        remove_path(in_folder("etcd"));
        found_etcd(*self);
        say(fmt::format("etcd runs at {}.", url_of(self->member.address, Port::etcd_clients)));
        carry_over(services, daemon, *self);
        services.direct_to_cluster(*self);
    } else {
        check_nothing_pending(*self);
        if (const auto roster = known_roster();
            self->stage != Self::Stage::founding && roster.members.size() > 1)
            throw Refused(fmt::format("this host is a member of a cluster already, as {}", self->member.name),
                          "run 'ocf-ha token' to add a host, or 'ocf-ha leave' to take this one out");
        if (self->stage == Self::Stage::joining)
            throw Refused("this host has begun to join a cluster",
                          "repeat 'ocf-ha join', or run 'ocf-ha leave'");
        check_repetition(*self, daemon, choices);
    }
    services.remove_lone_store();
    systemctl("enable --now", etcd_unit);
    systemctl("enable --now", keeper_unit);
    services.start_daemon(*self);
    self->enter(Self::Stage::member);
    say(fmt::format("{} is the first node of its cluster.", self->member.name));
}

} // namespace ocfkit::ha::members
