// Where services go: rules, loads, clones and ordered moves.

#include "cluster.hpp"

namespace {

using namespace ocfkit;
using namespace ocfkit::ha;
using namespace ocfkit::ha::test;
using enum AffinityRule::Kind;

TEST_CASE("rules place new services, and again when nodes go and return") {
    struct Case {
        std::string purpose;
        RuleKind kind;
        std::string services, nodes;
        bool strict, failback;
        std::string lost, at_first, after_loss, after_return;
    };
    const std::vector<Case> cases{
        {"failback", nodes, "a", "n3:2 n2:1", false, true, "n3", "a@n3 b@n1", "a@n2 b@n1", "a@n3 b@n1"},
        {"no failback", nodes, "a", "n3:2 n2:1", false, false, "n3", "a@n3 b@n1", "a@n2 b@n1", "a@n2 b@n1"},
        {"loose", nodes, "a", "n3", false, true, "n3", "a@n3 b@n1", "a@n2 b@n1", "a@n3 b@n1"},
        {"strict", nodes, "a", "n3", true, true, "n3", "a@n3 b@n1", "a@n3:recovery b@n1 a!strict-rule",
         "a@n3 b@n1"},
        {"together", together, "a b", "", false, true, "n1", "a@n1 b@n1", "a@n2 b@n2", "a@n2 b@n2"},
        {"apart", apart, "a b", "", false, true, "n1 n3", "a@n1 b@n2", "a@n1:recovery b@n2 a!apart",
         "a@n1 b@n2"},
    };
    for (const auto& each : cases) {
        INFO(each.purpose);
        Cluster cluster("a b");
        cluster.rule(each.kind, each.services, each.nodes, each.strict);
        cluster["a"].failback = each.failback;
        CHECK(cluster.settled() == each.at_first);
        for (const auto& node : words(each.lost))
            cluster.silence(node, true);
        CHECK(cluster.settled() == each.after_loss);
        for (const auto& node : words(each.lost))
            cluster.revive(node);
        CHECK(cluster.settled() == each.after_return);
    }
}

TEST_CASE("nothing is sent to a node that is leaving or has a fault") {
    Cluster cluster("a");
    cluster.reports["n1"].mode = Mode::restart;
    cluster.reports["n2"].mode = Mode::shutdown;
    cluster.reports["n3"].fault = "an agent is missing";
    CHECK(cluster.settled() == "a!no-node");
    cluster.reports["n3"].fault.clear();
    CHECK(cluster.settled() == "a@n3");
}

TEST_CASE("a service that a new strict rule forbids, with nowhere to go, is stopped") {
    Cluster cluster("a");
    cluster.settle();
    cluster.silence("n3", true);
    cluster.rule(nodes, "a", "n3", true);
    CHECK(cluster.settled() == "a@n1:stopped a!strict-rule");
    cluster.revive("n3");
    CHECK(cluster.settled() == "a@n3");
}

TEST_CASE("of two services that must part, one leaves") {
    Cluster cluster("a b");
    cluster.on("n1", "a").is_active = cluster.on("n1", "b").is_active = true;
    cluster.settle();
    cluster.rule(apart, "a b");
    CHECK(cluster.settled() == "a@n2 b@n1");
}

TEST_CASE("failback does not return a service to where it failed, until that node has been away") {
    Cluster cluster("a");
    cluster.rule(nodes, "a", "n1:2 n2:1");
    cluster.failures["a@n1"] = Result::failed;
    CHECK(cluster.settled() == "a@n2");
    CHECK(cluster.manager_status.services["a"].failed_nodes == words("n1"));
    cluster.failures.clear();
    cluster.silence("n1", true);
    cluster.settle();
    cluster.revive("n1");
    cluster.settle();
    CHECK(cluster.paths["a"] == "n1 n2 n1");
}

TEST_CASE("a bundle fails over as one, whichever member fails") {
    for (const std::string failing : {"a", "b", "c"})
        for (const bool failback : {true, false}) {
            INFO(failing, failback);
            Cluster cluster("a b c");
            cluster.rule(together, "a b c");
            cluster.rule(nodes, "a", "n1");
            for (auto& entry : cluster.deployment.services)
                entry.second.failback = failback;
            cluster.settle();
            cluster.failures[failing + "@n1"] = Result::failed;
            CHECK(cluster.settled() == "a@n2 b@n2 c@n2");
            CHECK(cluster.paths["b"] == "n1 n2");
        }
}

TEST_CASE("partners that fail on each other's nodes do not go round for ever") {
    Cluster cluster("a b", "n1 n2");
    cluster.rule(together, "a b");
    cluster.failures = {{"a@n1", Result::failed}, {"b@n2", Result::failed}};
    CHECK(cluster.settled() == "a@n2 b@n2:error b!error");
}

TEST_CASE("a new service joins a partner that already runs") {
    Cluster cluster("app db");
    cluster.rule(together, "app db");
    cluster.on("n3", "db").is_active = true;
    CHECK(cluster.settled() == "app@n3 db@n3");
    CHECK(cluster.paths["db"] == "n3");
}

TEST_CASE("a hold passes up a chain of needs") {
    Cluster cluster("c b a", "n1");
    cluster["a"].needs = {{"b"}};
    cluster["b"].needs = {{"c"}};
    cluster["c"].requested = Requested::stopped;
    cluster.round();
    CHECK(cluster.picture() == "a@n1 b@n1 c@n1:request_stop a!needs b!needs");
    CHECK(cluster.manager_status.holds["b"].remedy == "run `ocf-ha start c`");
}

TEST_CASE("a service avoids nodes without a copy of the clone that it needs") {
    Cluster cluster("a fs");
    cluster["fs"].kind = Kind::clone;
    cluster["a"].needs = {{"fs"}};
    cluster.rule(nodes, "fs", "n2 n3", true);
    CHECK(cluster.settled() == "a@n2");
    cluster.on("n2", "fs").copy_failed = true;
    CHECK(cluster.settled() == "a@n3");
    cluster.on("n3", "fs").copy_failed = true;
    CHECK(cluster.settled() == "a@n3 fs!copies-failed");
}

TEST_CASE("promotion scores place the promoted role, and what needs it") {
    Cluster cluster("app disk");
    cluster["disk"].kind = Kind::promotable;
    cluster.deployment.resources.back().is_promotable = true;
    cluster.rule(together, "app disk");
    const auto score = [&](const std::string& node, const std::string& value) {
        cluster.on(node, "disk").copy_runs = true;
        cluster.reports[node].attributes["master-disk.r"] = value;
    };
    score("n1", "5");
    score("n2", "-INFINITY");
    CHECK(cluster.settled() == "app!copies-starting disk!copies-starting");
    score("n3", "10");
    CHECK(cluster.settled() == "app@n3 disk@n3");
    score("n1", "INFINITY");
    CHECK(cluster.settled() == "app@n3 disk@n3");
    CHECK(cluster.move("app", "n2") == "refused: n2 has no promotable copy of disk");
    score("n3", "0");
    CHECK(cluster.settled() == "app@n1 disk@n1");
    cluster.silence("n1", true);
    CHECK(cluster.settled() ==
          "app@n1:recovery disk@n1:recovery app!no-promotable-copy disk!no-promotable-copy");
    score("n2", "1");
    CHECK(cluster.settled() == "app@n2 disk@n2");
}

TEST_CASE("each node has the obstacle that placement meets there") {
    Cluster cluster("a b", "n1 n2 n3 n4 n5 n6");
    cluster.rule(nodes, "a", "n1 n2 n3 n4 n5", true);
    cluster.rule(apart, "a b");
    cluster.silence("n3", true);
    cluster.reports["n4"].mode = Mode::shutdown;
    cluster.failures["a@n1"] = Result::failed;
    CHECK(cluster.settled() == "a@n5 b@n2");
    const std::string others = "; n2: b, which must be apart from it, is there; n3: its state is unknown; "
                               "n4: its mode is shutdown; n5; n6: the strict rule r does not list it";
    CHECK(cluster.obstacles("a") == "n1" + others);
    cluster.manager_status.services["a"].failed_nodes = {"n1"};
    CHECK(cluster.obstacles("a") == "n1: it has failed there" + others);
    cluster.request("a", Requested::stopped);
    CHECK(cluster.settled() == "a@n5:stopped b@n2");
    CHECK(cluster.obstacles("a") == "n1" + others);
    CHECK(cluster.obstacles("absent").empty());
}

TEST_CASE("a node without a promotion score has an obstacle, for the promoted role and its partners") {
    Cluster cluster("app disk", "n1 n2");
    cluster["disk"].kind = Kind::promotable;
    cluster.deployment.resources.back().is_promotable = true;
    cluster.rule(together, "app disk");
    cluster.on("n1", "disk").copy_runs = true;
    cluster.settle();
    CHECK(cluster.obstacles("app") ==
          "n1: copies of disk are still starting; n2: copies of disk are still starting");
    cluster.on("n2", "disk").copy_runs = true;
    CHECK(cluster.settled() == "app!no-promotable-copy disk!no-promotable-copy");
    const std::string no_score = "its copy of disk has no promotion score above 0";
    CHECK(cluster.obstacles("disk") == "n1: " + no_score + "; n2: " + no_score);
    cluster.reports["n2"].attributes["master-disk.r"] = "1";
    CHECK(cluster.settled() == "app@n2 disk@n2");
    CHECK(cluster.obstacles("app") == "n1: " + no_score + "; n2");
}

TEST_CASE("a clone's obstacles are those of its copies") {
    Cluster cluster("fs");
    cluster["fs"].kind = Kind::clone;
    cluster.on("n2", "fs").copy_failed = true;
    cluster.settle();
    cluster.order({.kind = Command::Kind::enter_maintenance, .node = "n3"});
    CHECK(cluster.obstacles("fs") == "n1; n2: no copy of fs can run there; n3: it is in maintenance");
}

TEST_CASE("each scheduler goes by its own figures") {
    const std::vector<std::tuple<Scheduling::Load, bool, std::string>> cases{
        {Scheduling::Load::basic, true, "a@n1 b@n2 c@n3"},
        {Scheduling::Load::fixed, true, "a@n2 b@n2 c@n2"},
        {Scheduling::Load::dynamic, true, "a@n3 b@n1 c@n3"},
        {Scheduling::Load::fixed, false, "a@n1 b@n2 c@n3"},
    };
    for (const auto& [load, has_figures, picture] : cases) {
        Cluster cluster("a b c");
        cluster.deployment.scheduling.load = load;
        cluster.input.nodes["n1"].load = {{8, has_figures ? 8.0 : 0.0}};
        cluster.input.nodes["n2"].load = {{64, 64}, {60, 60}};
        cluster.deployment.nodes[2].capacity = {10, 10};
        for (auto& entry : cluster.deployment.services)
            entry.second.size = {1, 1};
        CHECK(cluster.settled() == picture);
    }
}

TEST_CASE("rebalancing waits for its rounds, and then makes one move") {
    for (const auto method : {Scheduling::Method::bruteforce, Scheduling::Method::topsis}) {
        Cluster cluster("a b c", "n1 n2");
        cluster.deployment.scheduling = {
            .load = Scheduling::Load::fixed, .auto_rebalance = true, .method = method};
        for (auto& node : cluster.deployment.nodes)
            node.capacity = {8, 8};
        for (auto& [name, service] : cluster.deployment.services) {
            service.size = name == "b" ? Capacity{2, 2} : Capacity{1, 1};
            cluster.on("n1", name).is_active = true;
        }
        cluster.settle();
        cluster.input.is_tick = true;
        cluster.round();
        cluster.round();
        CHECK(cluster.picture() == "a@n1 b@n1 c@n1");
        CHECK(cluster.settled() == "a@n1 b@n2 c@n1");
    }
}

TEST_CASE("an ordered move") {
    Cluster cluster("a b c");
    cluster.rule(together, "a b");
    cluster.rule(apart, "b c");
    CHECK(cluster.settled() == "a@n1 b@n1 c@n2");
    SUBCASE("takes partners along") {
        CHECK(has(cluster.move("a", "n3"), "b stops on n1 and starts on n3, to stay together with a"));
        CHECK(cluster.settled() == "a@n3 b@n3 c@n2");
    }
    SUBCASE("is refused where a rival is, or is going") {
        CHECK(has(cluster.move("a", "n2"), "refused: c is on n2"));
        cluster.move("c", "n3");
        CHECK(has(cluster.move("a", "n3"), "refused: c is on its way to n3"));
    }
    SUBCASE("is refused by a strict rule") {
        cluster.rule(nodes, "c", "n2", true);
        CHECK(cluster.move("c", "n3") == "refused: the strict rule r forbids c on n3");
    }
    SUBCASE("warns of failback") {
        cluster.rule(nodes, "c", "n2");
        CHECK(has(cluster.move("c", "n3"), "failback will bring c back to n2"));
        cluster.settle();
        CHECK(cluster.paths["c"] == "n2 n3 n2");
    }
    SUBCASE("needs real names") {
        CHECK(cluster.move("x", "n3") == "refused: there is no service x");
        CHECK(cluster.move("a", "n9") == "refused: there is no node n9");
    }
}

TEST_CASE("maintenance empties a node, and brings its services back") {
    Cluster cluster("a b pinned");
    cluster.rule(together, "a b");
    cluster.rule(nodes, "pinned", "n1", true);
    cluster["a"].failback = false;
    cluster.settle();
    CHECK(cluster.order({.kind = Command::Kind::enter_maintenance, .node = "n1"}) ==
          "accepted: n1 enters maintenance; these leave it, and return afterwards: a and b; "
          "warning: these stay, as no other node can take them: pinned");
    cluster.reports["n1"].mode = Mode::maintenance;
    CHECK(cluster.settled() == "a@n2 b@n2 pinned@n1");
    cluster.order({.kind = Command::Kind::leave_maintenance, .node = "n1"});
    cluster.reports["n1"].mode = Mode::active;
    CHECK(cluster.settled() == "a@n1 b@n1 pinned@n1");
}

} // namespace
