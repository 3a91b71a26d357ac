// Until all checks have passed, this host keeps nothing but its claim, and the cluster only the token's use.

#include "cluster/admission.hpp"
#include "cluster/node_list.hpp"
#include "cluster/patience.hpp"
#include "cluster/seats.hpp"
#include "cluster/services.hpp"
#include "host/checks.hpp"
#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/host.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::ha::members {
namespace {

void check_replacement(const Survey& survey, const Member& own, bool replaces, Services& services) {
    const auto* earlier = survey.roster.named(own.name);
    if (const auto* other = survey.roster.at(own.address); other != nullptr && other != earlier)
        throw Refused(fmt::format("{} is the address of the member {}", own.address, other->name),
                      fmt::format("add '--node {} --replace' if this host takes its place", other->name));
    if (earlier == nullptr && replaces)
        throw Refused(fmt::format("there is no member {} to replace", own.name), "name it with --node");
    if (earlier == nullptr)
        return;
    if (!replaces)
        throw Refused(fmt::format("there is a member {} already, at {}", own.name, earlier->address),
                      "choose another name with --node, or add --replace if that host is dead");
    if (earlier->is_witness != own.is_witness)
        throw Refused(fmt::format("{} is a {}, and only such can replace it", own.name,
                                  earlier->is_witness ? "witness" : "node"));
    services.check_dead(survey, *earlier);
}

void check_etcd(const Survey& survey, const Member& own) {
    if (const auto installed = installed_etcd(); installed != survey.release)
        throw Refused(
            fmt::format("this host has etcd {}, and the cluster runs {}", installed, survey.release));
    for (const auto& seat : survey.seats)
        if (const auto name = survey.name_at(seat.address);
            !seat.answers && seat.has_started && name != own.name)
            throw Refused(
                fmt::format("the etcd of {} does not answer, and etcd takes no new member meanwhile", name),
                fmt::format("bring it back, or run 'ocf-ha leave {}' on a member", name));
}

void check_configuration(Services& services, const Member& own, const Say& say) {
    const auto text = services.configuration();
    if (own.is_witness) {
        if (std::ranges::count(nodes_in(text), own.name) > 0)
            throw Refused(fmt::format("the configuration lists {} as a node, and a witness runs no services",
                                      own.name));
        return;
    }
    services.edit(
        "ocf-ha join", [&](const std::string& present) { return with_node(present, own.name); }, true);
    const auto validation = services.validator().validate_stored(Source("the configuration", text), 1);
    if (!validation.configuration)
        throw Refused("the configuration is not valid on this host: " + validation.fault,
                      "give it the same agents and profiles as the other nodes");
    const runtime::Host host({});
    std::set<std::string> missing;
    for (const auto& resource : validation.configuration->deployment.get()->resources) {
        try {
            std::ignore = host.require(resource.agent);
        } catch (const runtime::Refusal&) {
            missing.insert(resource.agent);
        }
    }
    if (!missing.empty())
        say(fmt::format("warning: this host lacks {}, so it cannot run every service",
                        enumerate({missing.begin(), missing.end()})));
}

void check_unused(const Services& services) {
    services.check_daemon();
    if (services.has_lone_store())
        throw Refused(
            "this host is a lone node, and would lose its configuration",
            fmt::format("run 'ocf-ha init' here instead. Or stop its services, run 'systemctl disable "
                        "--now ocf-ha', and remove {}",
                        services.state_file("store.db")));
}

Self check_joining(Services& services, const OwnDaemon& daemon, const std::string& member, const Token& token,
                   const Choices& choices, const Say& say) {
    Self self{{choose_name(daemon, choices, {}),
               choices.address.empty() ? address_towards(member) : resolve(choices.address),
               choices.is_witness, fingerprint(own_claim())},
              choose_watchdog(daemon, choices)};
    check_host(self.member.address, say);
    const auto [authority, roster] = seek_admission(member, token, self.member.address);
    try {
        self.era = roster.era;
        write_authority(authority);
        renew_certificate(self.member.address);
        remember_roster(roster, self.member.address);
        const auto survey = persist([&] { return Etcd(self).survey(); }, Milliseconds(10'000));
        self.member.name = choose_name(daemon, choices, nodes_in(services.configuration()));
        check_replacement(survey, self.member, choices.replaces, services);
        check_etcd(survey, self.member);
        check_configuration(services, self.member, say);
    } catch (const std::exception&) {
        for (const auto name : split("authority.key authority.crt member.key member.crt roster endpoints"))
            remove_path(in_folder(name));
        throw;
    }
    return self;
}

bool is_enrolled(const Self& self) {
    renew_certificate(self.member.address);
    return persist([&] { return Etcd(self).survey(); }).roster.has(self.member);
}

void enrol(Etcd& etcd, const Member& own, bool replaces) {
    const auto roster = persist([&] { return etcd.survey(); }).roster;
    if (const auto* earlier = roster.named(own.name); replaces && earlier != nullptr && *earlier != own)
        vacate_seat(etcd, earlier->address);
    const auto edit = [&](Roster& present) {
        if (present.has(own))
            return;
        std::erase_if(present.members, [&](const Member& each) { return replaces && each.name == own.name; });
        if (present.named(own.name) != nullptr || present.at(own.address) != nullptr)
            throw Refused("another host has this name or address", "add --replace, or run 'ocf-ha leave'");
        present.members.push_back(own);
    };
    remember_roster(etcd.edit_roster(edit), own.address);
}

} // namespace

void join(const OwnDaemon& daemon, const std::string& member, std::string_view token, const Choices& choices,
          const Say& say) {
    if (looks_like_token(member))
        throw Refused("join takes a member's address, and then the token");
    const auto parsed = parse_token(token);
    const auto lock = lock_folder(true);
    Services services(daemon, say);
    auto self = read_self();
    if (self && fingerprint(read_authority().certificate) != parsed.authority)
        throw Refused("this host is a member of another cluster", "run 'ocf-ha leave' first");
    if (!self || (self->stage == Self::Stage::joining && !exists(daemon_settings_file)))
        check_unused(services);
    // Whatever was checked before an interruption may no longer hold, the token included.
    if (self && self->stage == Self::Stage::joining && !is_active(keeper_unit) && !is_enrolled(*self)) {
        remove_path(in_folder("self"));
        self.reset();
    }
    const bool is_checked = !self;
    if (!self) {
        self = check_joining(services, daemon, resolve(member), parsed, choices, say);
        services.forget_cluster(true);
        self->enter(Self::Stage::joining);
    }
    check_nothing_pending(*self);
    if (self->stage == Self::Stage::founding)
        throw Refused("this host has begun to make that cluster", "repeat 'ocf-ha init'");
    check_repetition(*self, daemon, choices);
    const auto& own = self->member;
    Etcd etcd(*self);
    if (is_checked)
        enrol(etcd, own, choices.replaces);
    else if (!is_enrolled(*self))
        throw Refused("this host has been taken out of the cluster",
                      "run 'ocf-ha leave', and join with a new token");
    systemctl("enable --now", keeper_unit);
    systemctl("enable --now", etcd_unit);
    say(fmt::format("{} is admitted, at {}.", own.name, own.address));
    take_seat(etcd, *self);
    if (!own.is_witness)
        services.edit("ocf-ha join", [&](const std::string& text) { return with_node(text, own.name); });
    services.start_daemon(*self);
    self->enter(Self::Stage::member);
    say(fmt::format("{} has joined as a {}.", own.name, own.is_witness ? "witness" : "node"));
}

} // namespace ocfkit::ha::members
