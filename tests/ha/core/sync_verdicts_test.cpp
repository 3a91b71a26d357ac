// A profile's <sync-test>, from its text to a verdict; and DRBD's, on what DRBD prints.

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/copies.hpp>
#include <ocfkit/lint/deployment.hpp>

#include <doctest/doctest.h>
#include <fmt/core.h>

using namespace ocfkit;
using enum SyncVerdict;

namespace {

SyncTest test_of(const std::string& agent, const std::string& parameters,
                 const std::optional<std::string>& metadata = {}) {
    const Source source("test.toml",
                        fmt::format("[service.disk]\npromotable = true\n[service.disk.resource.r]\n"
                                    "agent = \"{}\"\nparams = {{ {} }}\n",
                                    agent, parameters));
    auto known = std::make_shared<profiles::Agent>(profiles::Knowledge().learn(agent, metadata));
    const lint::Context context{[&](const std::string&) { return known; }, profiles::catalogued_agents};
    const auto deployment = lint::validated_deployment(lint::check(std::array{&source}, context));
    REQUIRE(deployment.get()->resources.at(0).sync_test);
    return *deployment.get()->resources.at(0).sync_test;
}

SyncTest own_test(const std::string& body) {
    return test_of(
        "ocf:test:db", R"(user = "a b")",
        "<resource-agent name='db'><parameters><parameter name='user'/><parameter name='port'/>"
        "</parameters><actions><action name='promote' timeout='1'/><action name='demote' timeout='1'/>"
        "</actions><special tag='stackable-1'><stackable version='1'><parameter name='user'/>"
        "<parameter name='port'/><sync-test>" +
            body + "</sync-test></stackable></special></resource-agent>");
}

const SyncTest& drbd() {
    static const auto test = test_of("ocf:linbit:drbd", R"(drbd_resource = "r0")");
    return test;
}

/// A peer is "CONNECTION ROLE REPLICATION PEER-DISK OUT-OF-SYNC".
SyncVerdict verdict_of(std::string_view device, const std::vector<std::string_view>& peers) {
    auto events = fmt::format("exists resource name:r0 role:Secondary suspended:no\n"
                              "exists device name:r0 volume:0 minor:0 disk:{} size:409548\n",
                              device);
    for (const auto peer : peers) {
        const auto words = split(peer);
        events +=
            fmt::format("exists connection name:r0 conn-name:peer connection:{} role:{} congested:no\n"
                        "exists peer-device name:r0 conn-name:peer volume:0 replication:{} peer-disk:{} "
                        "resync-suspended:no received:0 sent:0 out-of-sync:{} pending:0 unacked:0\n",
                        words[0], words[1], words[2], words[3], words[4]);
    }
    return ha::read_sync_test(drbd(), events + "exists -\n").verdict;
}

std::string warnings_for(const std::string& settings) {
    std::vector<std::string> texts;
    for (const auto& warning : ha::read_sync_test(drbd(), settings).warnings)
        texts.push_back(warning.text.substr(0, warning.text.find(',')));
    return join(texts, "; ");
}

} // namespace

TEST_CASE("a value is one word of a command, whatever it holds") {
    const auto test =
        own_test("<run>client -u ${user} -c \"show ${user} lag\"</run><run if='port'>other</run>"
                 "<verdict is='behind' reason='late'><line match='^lag [1-9]'/></verdict>"
                 "<verdict is='in-sync' reason='fine'><line match='^lag'/></verdict>");
    REQUIRE(test.commands.size() == 1);
    CHECK(join(test.commands[0].words, "|") == "client|-u|a b|-c|show a b lag");
    CHECK(ha::read_sync_test(test, "x\nlag 3\n") == ha::SyncFinding{behind, "late"});
    CHECK(ha::read_sync_test(test, "lag 0").verdict == in_sync);
    CHECK(ha::read_sync_test(test, "").verdict == unknown);
}

TEST_CASE("a faulty test is refused") {
    const std::string verdict = "<verdict is='behind' reason='late'/>";
    for (const auto& body :
         {"<run> </run>" + verdict, "<run>a \"b</run>" + verdict, "<run>${usr}</run>" + verdict, verdict,
          std::string("<run>a</run><verdict is='fine' reason=''/>"),
          std::string("<run>a</run><verdict is='behind' reason=''><line match='('/></verdict>")})
        CHECK_THROWS_AS(own_test(body), InputError);
}

TEST_CASE("DRBD's states") {
    CHECK(drbd().name == "drbd:r0");
    CHECK(join(drbd().commands.at(2).words, " ") == "drbdadm -c /etc/drbd.conf -d fence-peer r0");
    const auto* const lost = "Connecting Unknown Off DUnknown 0";
    CHECK(verdict_of("UpToDate", {"Connected Primary Established UpToDate 0"}) == in_sync);
    CHECK(verdict_of("UpToDate", {"Connected Secondary Established UpToDate 0"}) == in_sync);
    CHECK(verdict_of("UpToDate", {"Connected Secondary VerifyS UpToDate 0"}) == in_sync);
    CHECK(verdict_of("UpToDate", {"Connected Primary Established Diskless 8"}) == in_sync);
    CHECK(verdict_of("UpToDate", {"Connected Secondary SyncSource Inconsistent 64"}) == unknown);
    CHECK(verdict_of("UpToDate", {"Connected Secondary WFBitMapS Consistent 64"}) == unknown);
    CHECK(verdict_of("UpToDate", {"Connected Unknown Off DUnknown 0"}) == unknown);
    CHECK(verdict_of("UpToDate", {lost}) == unknown);
    CHECK(verdict_of("UpToDate", {}) == unknown);
    CHECK(verdict_of("Consistent", {"Connecting Unknown Off DUnknown 4096"}) == unknown);
    CHECK(verdict_of("UpToDate", {"Connected Primary WFBitMapT UpToDate 0"}) == behind);
    CHECK(verdict_of("Inconsistent", {"Connected Primary SyncTarget UpToDate 64"}) == behind);
    CHECK(verdict_of("Outdated", {lost}) == behind);
    CHECK(verdict_of("Diskless", {"Connected Primary Established UpToDate 0"}) == behind);
    CHECK(verdict_of("UpToDate", {"Connecting Unknown Off Outdated 64"}) == ahead);
    CHECK(verdict_of("Consistent", {"StandAlone Unknown Off DUnknown 64"}) == ahead);
}

TEST_CASE("DRBD 9 with three nodes") {
    const auto* const lost = "Connecting Unknown Off DUnknown 0";
    const auto* const primary = "Connected Primary Established UpToDate 0";
    CHECK(verdict_of("UpToDate client:no quorum:yes", {primary, lost}) == in_sync);
    CHECK(verdict_of("Diskless client:yes quorum:yes", {primary, lost}) == in_sync);
    CHECK(verdict_of("UpToDate client:no quorum:yes", {"Connected Secondary Established UpToDate 0", lost}) ==
          unknown);
}

TEST_CASE("DRBD's settings") {
    const std::string fencing = "        fencing         \tresource-and-stonith;\n";
    const std::string handler = "/bin/sh -c /usr/bin/ocf-ha\\ fence-peer\n";
    const std::string unguarded = "DRBD has neither fencing nor quorum";
    CHECK(warnings_for(fencing + handler).empty());
    CHECK(warnings_for("        quorum          \tmajority;\n").empty());
    CHECK(warnings_for("") == unguarded);
    CHECK(warnings_for("  fencing resource-only;\n  quorum off;\n" + handler) == unguarded);
    CHECK(warnings_for("  quorum 1;\n") == unguarded);
    CHECK(warnings_for(fencing + "/bin/sh -c /usr/lib/drbd/crm-fence-peer.sh\n") ==
          "DRBD's fence-peer handler is not ocf-ha's");
    CHECK(warnings_for(fencing + handler + "  protocol\tA;\n") ==
          "DRBD acknowledges a write before its peer has it on disk");
}
