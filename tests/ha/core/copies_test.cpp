// The record of which copies are current, with nodes whose reports are written by hand.

#include "cluster.hpp"

#include <ocfkit/ha/copies.hpp>

using namespace ocfkit;
using namespace ocfkit::ha;
using namespace ocfkit::ha::test;
using enum SyncVerdict;

namespace {

/// `disk` is promoted on n1, and has a copy on n2.
struct Pair : Cluster {
    std::string name = "disk";

    explicit Pair(SyncVerdict verdict, bool is_one_sided = false) : Cluster("disk", "n1 n2") {
        (*this)["disk"].kind = Kind::promotable;
        deployment.resources[0].is_promotable = true;
        deployment.resources[0].sync_test =
            std::make_shared<const SyncTest>(SyncTest{.name = "drbd:r0", .is_one_sided = is_one_sided});
        for (const auto* node : {"n1", "n2"})
            start_copy(node, "first", verdict);
        run();
        REQUIRE(summary() == "disk@n1, source n1");
    }

    [[nodiscard]] const CopyRecord& record() const { return input.copies->services.at(name); }

    void start_copy(const std::string& node, const std::string& run, SyncVerdict verdict) {
        revive(node);
        auto& report = reports[node];
        report.configuration = input.configuration;
        report.tracks_copies = true;
        report.services[name].copy_runs = true;
        report.attributes["master-disk.r"] = "10";
        report.copies[name] = {run, 0, {verdict, "its test says so"}};
    }

    void finds(const std::string& node, SyncVerdict verdict) {
        reports[node].copies[name].finding.verdict = verdict;
    }

    void decide() { input.copies = std::make_shared<const CopyRecords>(round().copies); }

    /// Nodes that are slow neither act nor answer.
    void run() {
        for (int rounds = 0; rounds < 12; ++rounds) {
            decide();
            work();
            for (auto& [node, report] : reports)
                if (input.nodes[node].is_member && !slow.contains(node)) {
                    auto& service = report.services[name];
                    service.is_active = service.is_active && record().source == node;
                    service.resources["disk.r"] =
                        service.is_active ? ResourceState::promoted : ResourceState::running;
                    report.copies[name].answers = record().question;
                }
        }
    }

    [[nodiscard]] std::string summary() const {
        auto text = picture() + ", source " + record().source;
        for (const auto* node : {"n1", "n2"})
            if (record().is_behind(node))
                text += std::string(", ") + node + " behind";
        return text;
    }

    std::string ran() {
        run();
        return summary();
    }

    std::string relocate(const std::string& node, bool is_forced) {
        input.commands = {{.kind = Command::Kind::relocate,
                           .id = std::to_string(++commands),
                           .service = name,
                           .node = node,
                           .is_forced = is_forced}};
        decide();
        input.commands.clear();
        const auto& answer = manager_status.answers.back();
        return (answer.accepted ? "accepted: " : "refused: ") + join(answer.lines, "; ");
    }

    [[nodiscard]] SoleWriterAnswer ask(const std::string& node, std::string_view resource = "drbd:r0") const {
        return ask_to_write_alone(
            {.manager_status = {std::make_shared<const ManagerStatus>(manager_status), 5},
             .copies = {input.copies, 7}},
            resource, node);
    }

    /// Whether the handler lets the node write.
    bool fence_peer(const std::string& node) {
        const auto answer = ask(node);
        if (answer.transaction)
            input.copies =
                std::get<std::shared_ptr<const CopyRecords>>(answer.transaction->writes.at(0).value);
        return answer.transaction.has_value();
    }

    [[nodiscard]] std::string shown() const {
        const auto replication = replication_in(manager_status, input).at(name);
        std::vector<std::string> parts;
        for (const auto& copy : replication.copies)
            parts.push_back(copy.node + " " + std::string(name_of(copy.state)));
        for (const auto& warning : replication.warnings)
            parts.push_back(warning.text.substr(0, warning.text.find_first_of(":;")));
        return join(parts, ", ");
    }
};

const std::string held = "disk@n1:recovery disk!copy-behind, source n1, n2 behind";
const std::string alone = "disk@n1, source n1, n2 behind";

} // namespace

TEST_CASE("a copy that ran throughout takes over, though its test has lost the source") {
    Pair pair(in_sync);
    CHECK(pair.shown() == "n1 in-sync, n2 in-sync");
    pair.slow = {"n1"};
    pair.finds("n2", unknown);
    CHECK(pair.ran() == "disk@n1, source n1");
    pair.silence("n1", true);
    CHECK(pair.ran() == "disk@n2, source n2, n1 behind");
    CHECK(pair.shown() == "n1 behind, n2 in-sync, disk has no copy in sync to fail over to");
}

TEST_CASE("with a one-sided test, a copy is behind only if the source takes writes without it") {
    Pair pair(in_sync, true);
    pair.finds("n2", unknown);
    SUBCASE("the link is cut") {
        CHECK(pair.ran() == alone);
        pair.finds("n2", in_sync);
        CHECK(pair.ran() == "disk@n1, source n1");
    }
    SUBCASE("the primary has crashed on a node that answers") {
        pair.finds("n1", unknown);
        CHECK(pair.ran() == "disk@n1, source n1");
        pair.silence("n1", true);
        CHECK(pair.ran() == "disk@n2, source n2, n1 behind");
    }
}

TEST_CASE("a copy without a score is ready only if its agent elects") {
    Pair pair(in_sync, true);
    pair.reports["n2"].attributes.clear();
    pair.run();
    CHECK(pair.shown() == "n1 in-sync, n2 in-sync, disk has no copy in sync to fail over to");
    pair.deployment.resources[0].sync_test = std::make_shared<const SyncTest>(SyncTest{.elects = true});
    pair.run();
    CHECK(pair.shown() == "n1 in-sync, n2 in-sync");
}

TEST_CASE("each of several primaries is in sync only while it is promoted and its own test says so") {
    Pair pair(in_sync);
    pair["disk"].kind = Kind::clone;
    pair["disk"].promotes_all = true;
    CHECK(pair.shown() == "n1 in-sync, n2 unknown, disk is not replicated to all its nodes");
    pair.reports["n2"].services["disk"].resources["disk.r"] = ResourceState::promoted;
    pair.decide();
    CHECK(pair.shown() == "n1 in-sync, n2 in-sync");
    pair.finds("n1", unknown);
    pair.decide();
    CHECK(pair.shown() == "n1 unknown, n2 in-sync, disk is not replicated to all its nodes");
}

TEST_CASE("a copy that was away is held back until an operator forces it") {
    for (const auto verdict : {untested, in_sync}) {
        Pair pair(verdict);
        pair.silence("n2", false);
        CHECK(pair.ran() == alone);
        pair.silence("n1", true);
        pair.start_copy("n2", "second", verdict);
        CHECK(pair.ran() == held);
        CHECK(pair.manager_status.holds["disk"].remedy ==
              "make n1 available again; or give those writes up with `ocf-ha relocate disk NODE --force`");
        CHECK(has(pair.relocate("n2", false), "its copy of disk is behind; --force gives up"));
        CHECK(has(pair.relocate("n2", true), "accepted: disk may start on n2; warning: the writes"));
        CHECK(pair.ran() == "disk@n2, source n2, n1 behind");
    }
}

TEST_CASE("a force that is refused leaves nothing behind") {
    Pair pair(untested);
    pair.start_copy("n2", "second", untested);
    pair.reports["n2"].attributes.clear();
    pair.run();
    pair.silence("n1", true);
    CHECK(pair.ran() == held);
    CHECK(has(pair.relocate("n2", true),
              "refused: n2 cannot take disk: its copy of disk has no promotion score"));
    pair.reports["n2"].attributes["master-disk.r"] = "10";
    CHECK(pair.ran() == held);
}

TEST_CASE("an absence that the master hears of only after the move still counts") {
    Pair pair(untested);
    pair.slow = {"n2"};
    CHECK(has(pair.relocate("n2", false), "accepted"));
    CHECK(pair.ran() == "disk@n2, source n1");
    pair.silence("n1", true);
    pair.start_copy("n2", "second", untested);
    pair.slow.clear();
    CHECK(pair.ran() == "disk@n2:stopped disk!copy-behind, source n1, n2 behind");
}

TEST_CASE("without a test, a copy counts again once the source has been seen promoted beside it") {
    Pair pair(untested);
    CHECK(pair.shown() == "n1 in-sync, n2 unknown");
    pair.slow = {"n1"};
    pair.start_copy("n2", "second", untested);
    CHECK(pair.ran() == alone);
    pair.slow.clear();
    CHECK(pair.ran() == "disk@n1, source n1");
    CHECK(pair.shown() == "n1 in-sync, n2 unknown");
}

TEST_CASE("with a test, both sides must pass it") {
    for (const auto& [ours, theirs] : {std::pair(behind, in_sync), {unknown, in_sync}, {in_sync, unknown}}) {
        Pair pair(in_sync);
        pair.start_copy("n2", "second", ours);
        pair.finds("n1", theirs);
        CHECK(pair.ran() == alone);
        pair.finds("n1", in_sync);
        pair.finds("n2", in_sync);
        CHECK(pair.ran() == "disk@n1, source n1");
    }
}

TEST_CASE("a cut link leaves the copy behind, and its own writes make a split brain") {
    Pair pair(in_sync);
    pair.finds("n2", unknown);
    CHECK(has(pair.relocate("n2", false), "its copy of disk is not known to be in sync"));
    pair.finds("n1", ahead);
    CHECK(pair.ran() == alone);
    pair.finds("n2", ahead);
    pair.run();
    CHECK(pair.shown() ==
          "n1 in-sync, n2 behind, disk has a split brain, disk has no copy in sync to fail over to");
    CHECK(has(pair.relocate("n2", false), "refused"));
    CHECK(has(pair.relocate("n2", true), "accepted: disk stops on n1 and starts on n2; warning"));
    CHECK(pair.ran() == "disk@n2, source n2, n1 behind");
}

TEST_CASE("a link that is found cut only during a move calls it off") {
    Pair pair(in_sync);
    CHECK(has(pair.relocate("n2", false), "accepted"));
    pair.work();
    pair.finds("n1", ahead);
    pair.finds("n2", unknown);
    CHECK(pair.ran() == alone);
}

TEST_CASE("of two sides that ask, only the source may write") {
    Pair pair(in_sync);
    CHECK(pair.ask("n2").text == "disk belongs on n1");
    CHECK(pair.ask("n1", "drbd:r1").text == "no promotable service of this cluster has drbd:r1");
    CHECK(pair.ask("n1").transaction.value().preconditions.at(0).revision == 7);
    CHECK(pair.fence_peer("n1"));
    CHECK(pair.fence_peer("n1")); // as after a lost answer
    CHECK(pair.ask("n2").text == "the copy of disk on n2 is behind, and n1 has the latest writes");
    pair.silence("n1", true);
    CHECK(pair.ran() == held);
    CHECK(has(pair.log, "its copy on n2 is behind: n1 lost the connection to it"));
}

TEST_CASE("where the master has let go, the first to ask wins") {
    Pair pair(in_sync);
    pair.manager_status.services.clear();
    CHECK(pair.ask("n2").transaction.value().preconditions.at(1).revision == 5);
    CHECK(pair.fence_peer("n2"));
    CHECK_FALSE(pair.fence_peer("n1"));
}

TEST_CASE("a deposed primary is refused") {
    Pair pair(in_sync);
    pair.silence("n1", true);
    pair.run();
    CHECK_FALSE(pair.fence_peer("n1"));
    CHECK(pair.fence_peer("n2"));
}

TEST_CASE("no test from before a disconnection clears it") {
    Pair pair(in_sync);
    REQUIRE(pair.fence_peer("n1"));
    pair.decide();
    for (const auto* node : {"n1", "n2"})
        pair.reports[node].copies["disk"].answers = pair.record().question;
    // Both have found the link back, and it fails again before the master reads that.
    REQUIRE(pair.fence_peer("n1"));
    pair.slow = {"n1"}; // and n2 has not noticed
    CHECK(pair.ran() == alone);
    pair.slow.clear();
    CHECK(pair.ran() == "disk@n1, source n1");
}

TEST_CASE("a restart of the daemon alone is no absence") {
    Pair pair(untested);
    pair.reports["n2"].mode = Mode::restart;
    pair.silence("n2", false);
    pair.run();
    pair.silence("n1", true);
    pair.start_copy("n2", "", untested);
    CHECK(pair.ran() == "disk@n2, source n2, n1 behind");
}

TEST_CASE("a daemon of an earlier release is taken at its word") {
    Pair pair(untested);
    pair.silence("n2", true);
    CHECK(pair.ran() == alone);
    pair.start_copy("n2", "", untested);
    pair.reports["n2"].tracks_copies = false;
    pair.slow = {"n2"};
    CHECK(pair.ran() == "disk@n1, source n1");
}

TEST_CASE("a renamed service keeps its record") {
    Pair pair(untested);
    pair.silence("n2", true);
    pair.run();
    pair.silence("n1", true);
    auto service = pair.deployment.services.extract("disk");
    pair.name = service.key() = service.mapped().name = "store";
    pair.deployment.services.insert(std::move(service));
    pair.start_copy("n2", "second", untested);
    CHECK(pair.ran() == "store!copy-behind, source n1, n2 behind");
    CHECK_FALSE(pair.input.copies->services.contains("disk"));
}
