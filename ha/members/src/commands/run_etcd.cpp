#include "cluster/admission.hpp"
#include "cluster/etcd.hpp"
#include "cluster/patience.hpp"
#include "host/network.hpp"

#include <ocfkit/ha/members.hpp>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <unistd.h>

namespace ocfkit::ha::members {
namespace {

constexpr const char* asked_folder = "/run/ocf-ha-etcd";
/// A switch may forward only a while after the link has come up.
constexpr Milliseconds longest_silence_at_boot{60'000};

/// The latest era that the others know. Throws StoreError unless one has a quorum, or all answer.
std::int64_t era_of_others(const Self& self, const OwnSeat& seat) {
    bool have_all_answered = true;
    for (const auto& member : known_roster().members) {
        const auto era = member.address == self.member.address ? seat.era : era_at(member.address);
        if (era > seat.era)
            return *era;
        have_all_answered = have_all_answered && era;
    }
    return have_all_answered ? seat.era : Etcd(self).survey().roster.era;
}

/// Members that return after a recovery could have a quorum of their own, and start the services again.
bool is_superseded(const Self& self, const OwnSeat& seat) {
    if (seat.era < self.era)
        return true;
    if (seat.id.empty() || self.stage == Self::Stage::recovering)
        return false;
    const bool is_boot = !exists(std::string(asked_folder) + "/has-run");
    try {
        return seat.era < persist([&] { return era_of_others(self, seat); },
                                  is_boot ? longest_silence_at_boot : Milliseconds(0));
    } catch (const StoreError&) {
        return false;
    }
}

// As variables, since etcd passes over one that its release does not know.
void set_environment(const Self& self, const OwnSeat& seat) {
    const auto set = [](const std::string& name, const std::string& value, bool overrides = true) {
        ::setenv(("ETCD_" + name).c_str(), value.c_str(), overrides ? 1 : 0);
    };
    set("NAME", self.member.name);
    set("DATA_DIR", in_folder("etcd/data"));
    for (const auto* name : {"LISTEN_CLIENT_URLS", "ADVERTISE_CLIENT_URLS"})
        set(name, url_of(self.member.address, Port::etcd_clients));
    for (const auto* name : {"LISTEN_PEER_URLS", "INITIAL_ADVERTISE_PEER_URLS"})
        set(name, url_of(self.member.address, Port::etcd_peers));
    set("INITIAL_CLUSTER", seat.peers);
    set("INITIAL_CLUSTER_TOKEN", fingerprint(read_authority().certificate));
    // A member that has lost its data must not found an empty etcd.
    set("INITIAL_CLUSTER_STATE", seat.id.empty() ? "new" : "existing");
    for (const std::string side : {"", "PEER_"}) {
        set(side + "CERT_FILE", in_folder("member.crt"));
        set(side + "KEY_FILE", in_folder("member.key"));
        set(side + "TRUSTED_CA_FILE", in_folder("authority.crt"));
        set(side + "CLIENT_CERT_AUTH", "true");
    }
    // A host with several addresses may connect from another than its certificate names.
    set("EXPERIMENTAL_PEER_SKIP_CLIENT_SAN_VERIFICATION", "true");
    set("PRE_VOTE", "true", false); // a member that returns forces no election
    set("SNAPSHOT_COUNT", "10000", false);
    set("LOGGER", "zap", false);
    set("LOG_LEVEL", "error", false); // with client certificates, it warns of each request to its gateway
}

} // namespace

void run_etcd(const Say& say) {
    const auto self = require_self();
    const auto seat = read_seat();
    if (!seat)
        return say("this host has no seat in etcd for now");
    renew_certificate(self.member.address);
    if (is_superseded(self, *seat))
        return say("this host's data is from before a recovery, so etcd is not started with it");
    make_private_folder(asked_folder);
    write_private(std::string(asked_folder) + "/has-run", "");
    set_environment(self, *seat);
    std::string name = "etcd";
    const std::array<char*, 2> words{name.data(), nullptr};
    ::execvp(words[0], words.data());
    throw Refused("cannot run etcd: " + error_text(errno));
}

} // namespace ocfkit::ha::members
