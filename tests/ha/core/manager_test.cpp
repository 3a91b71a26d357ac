// States, the failure policy, fencing and changes of the configuration.

#include "cluster.hpp"

namespace {

using namespace ocfkit;
using namespace ocfkit::ha;
using namespace ocfkit::ha::test;

TEST_CASE("the failure policy") {
    struct Case {
        std::string purpose, nodes, failing;
        Result result;
        int max_relocate;
        std::string path, picture, told;
    };
    const std::vector<Case> cases{
        {"it moves on", "n1 n2 n3", "n1", Result::failed, 1, "n1 n2", "a@n2", "after it failed on n1"},
        {"tried nodes are skipped", "n1 n2 n3", "n1 n2", Result::failed, 2, "n1 n2 n3", "a@n3", "on n1, n2"},
        {"it gives up", "n1 n2 n3", "n1 n2", Result::failed, 1, "n1 n2", "a@n2:error a!error",
         "tried n1, n2"},
        {"it may not move", "n1 n2", "n1", Result::failed, 0, "n1", "a@n1:error a!error", "max_relocate = 0"},
        {"it retries in place", "n1", "n1", Result::failed, 2, "n1", "a@n1:error a!error",
         "tried n1, n1, n1"},
        {"a hard failure moves", "n1 n2", "n1", Result::failed_hard, 1, "n1 n2", "a@n2", "failed on n1"},
        {"but is not retried", "n1", "n1", Result::failed_hard, 2, "n1", "a@n1:error a!error", "tried n1\n"},
        {"a fatal one ends it", "n1 n2", "n1", Result::fatal, 1, "n1", "a@n1:error a!error", "on no node"},
        {"so does a failed stop", "n1 n2", "n1", Result::stuck, 1, "n1", "a@n1:error a!error",
         "not be stopped"},
    };
    for (const auto& each : cases) {
        Cluster cluster("a", each.nodes);
        cluster["a"].max_relocate = each.max_relocate;
        for (const auto& node : words(each.failing))
            cluster.failures["a@" + node] = each.result;
        cluster.settle();
        INFO(each.purpose, "\n", cluster.log);
        CHECK(cluster.picture() == each.picture);
        CHECK(cluster.paths["a"] == each.path);
        CHECK(has(cluster.log, each.told));
        CHECK(cluster.manager_status.services["a"].failed_nodes.empty() != has(each.picture, "error"));
    }
}

TEST_CASE("on one node, what has used up its repairs is not started for ever") {
    Cluster cluster("a", "n1");
    cluster.settle();
    cluster.on("n1", "a").result = Result::failed;
    CHECK(cluster.settled() == "a@n1:error a!error");
    CHECK(has(cluster.request("a", Requested::started), "refused: a is in error"));
    cluster.request("a", Requested::disabled);
    CHECK(cluster.manager_status.services["a"].failed_nodes.empty());
    cluster.request("a", Requested::started);
    CHECK(cluster.settled() == "a@n1");
    CHECK(cluster.manager_status.overrides.empty());
}

TEST_CASE("a stop that fails after disabling is tried again only on command") {
    Cluster cluster("a");
    cluster.settle();
    cluster.failures["a@n1"] = Result::stuck;
    cluster.request("a", Requested::disabled);
    CHECK(cluster.settled() == "a@n1:error a!error");
    cluster.failures.clear();
    CHECK(cluster.settled() == "a@n1:error a!error");
    cluster.request("a", Requested::disabled);
    CHECK(cluster.settled() == "a@n1:stopped");
}

TEST_CASE("only a result with the record's uid, from the present session, counts") {
    Cluster cluster("a");
    cluster.round();
    const auto uid = cluster.manager_status.services["a"].uid;
    cluster.on("n1", "a") = {uid + 1, Result::fatal};
    cluster.round();
    cluster.on("n1", "a").uid = uid;
    cluster.input.nodes["n1"].report_is_current = false;
    cluster.round();
    CHECK(cluster.picture() == "a@n1");
}

TEST_CASE("recovery follows fencing, and never an error") {
    Cluster cluster("a b", "n1 n2");
    cluster.on("n1", "a").is_active = cluster.on("n1", "b").is_active = true;
    cluster.failures["b@n1"] = Result::stuck;
    cluster.settle();
    cluster.silence("n1", false);
    CHECK(cluster.settled() == "a@n1:fence b@n1:error a!fencing b!error");
    cluster.input.nodes["n1"].fencing_obstacle = "it has no watchdog";
    CHECK(cluster.settled() == "a@n1:fence b@n1:error a!no-fencing b!error");
    CHECK(has(cluster.manager_status.holds["a"].remedy, "ocf-ha confirm-down n1"));
    CHECK(cluster.fenced.empty());
    SUBCASE("by time") {
        cluster.silence("n1", true);
    }
    SUBCASE("by an operator") {
        CHECK(has(cluster.order({.kind = Command::Kind::confirm_down, .node = "n2"}), "refused"));
        CHECK(has(cluster.order({.kind = Command::Kind::confirm_down, .node = "n1"}), "accepted"));
    }
    CHECK(cluster.settled() == "a@n2 b@n1:error b!error");
    CHECK(cluster.fenced == words("n1"));
    CHECK(cluster.manager_status.nodes["n1"] == NodeState::unknown);
}

TEST_CASE("what is frozen waits for its node, or for an operator") {
    Cluster cluster("a");
    cluster.settle();
    cluster.reports["n1"].mode = Mode::restart;
    cluster.silence("n1", true);
    CHECK(cluster.settled() == "a@n1:freeze a!frozen");
    SUBCASE("the node returns") {
        cluster.revive("n1");
        CHECK(cluster.settled() == "a@n1");
    }
    SUBCASE("it is confirmed down") {
        cluster.order({.kind = Command::Kind::confirm_down, .node = "n1"});
        CHECK(cluster.settled() == "a@n2");
    }
}

TEST_CASE("a new service waits for every node's probe, and is adopted where most of it runs") {
    Cluster cluster("a");
    cluster.deployment.scheduling.rebalance_on_start = true;
    cluster.on("n2", "a") = {.is_active = true, .resources = {{"a.r", ResourceState::failed}}};
    cluster.on("n3", "a") = {.is_active = true, .resources = {{"a.r", ResourceState::running}}};
    SUBCASE("one probes") {
        cluster.on("n1", "a").is_probing = true;
    }
    SUBCASE("one has not joined") {
        cluster.input.nodes["n1"].is_member = false;
    }
    SUBCASE("one has an old configuration") {
        cluster.reports["n1"].configuration = 0;
        cluster.slow = {"n1"};
    }
    CHECK(cluster.settled() == "a!probing");
    cluster.silence("n1", false);
    CHECK(cluster.settled() == "a@n3");
}

TEST_CASE("a new service that a silent node last had active starts only after fencing") {
    Cluster cluster("a");
    cluster.on("n2", "a").is_active = true;
    cluster.silence("n2", false);
    CHECK(cluster.settled() == "a@n2:fence a!fencing");
}

TEST_CASE("a renamed service starts only when the old one is gone") {
    Cluster cluster("old");
    cluster.settle();
    cluster.deployment.services.erase("old");
    cluster.add("new", "old");
    ++cluster.input.configuration;
    cluster.on("n1", "old").has_leftovers = true;
    CHECK(cluster.settled() == "old@n1:request_stop new!resource-in-use");
    SUBCASE("it stops") {
        cluster.on("n1", "old").has_leftovers = false;
        CHECK(cluster.settled() == "new@n1");
    }
    SUBCASE("its node is fenced") {
        cluster.silence("n1", false);
        CHECK(cluster.settled() == "old@n1:fence new!resource-in-use old!fencing");
        cluster.silence("n1", true);
        CHECK(cluster.settled() == "new@n2");
    }
}

TEST_CASE("two services can swap their resources") {
    Cluster cluster("a b");
    cluster.settle();
    const auto uid = cluster.manager_status.services["a"].uid;
    cluster.add("a", "b");
    cluster.add("b", "a");
    ++cluster.input.configuration;
    cluster.on("n2", "b").has_leftovers = true;
    CHECK(cluster.settled() == "a@n1 b@n2 a!resource-in-use");
    CHECK(cluster.manager_status.services["a"].definition.empty());
    CHECK(cluster.manager_status.services["b"].identity_keys == words("a b"));
    cluster.on("n2", "b").has_leftovers = false;
    CHECK(cluster.settled() == "a@n1 b@n2");
    CHECK(cluster.manager_status.services["a"].definition == "b");
    CHECK(cluster.manager_status.services["a"].uid > uid);
    CHECK(cluster.manager_status.services["b"].identity_keys == words("a"));
}

TEST_CASE("a live move") {
    Cluster cluster("a");
    cluster["a"].moves_live = true;
    cluster.settle();
    CHECK(cluster.move("a", "n2") == "accepted: a moves live from n1 to n2");
    const auto record = [&] { return cluster.manager_status.services["a"]; };
    SUBCASE("says where it came from") {
        CHECK(cluster.settled() == "a@n2");
        CHECK(record().arrived_from == "n1");
        CHECK(record().sweep_node.empty());
    }
    SUBCASE("that fails has its target swept") {
        cluster.on("n1", "a") = {record().uid, Result::failed};
        cluster.round();
        CHECK(record().sweep_node == "n2");
        CHECK(has(cluster.move("a", "n3"), "refused"));
        CHECK(cluster.settled() == "a@n1");
        CHECK(record().sweep_node.empty());
    }
    SUBCASE("to a node that falls silent has it fenced") {
        cluster.silence("n2", false);
        cluster.round();
        CHECK(cluster.picture() == "a@n1 a!fencing");
        CHECK(cluster.manager_status.nodes["n2"] == NodeState::fence);
        cluster.silence("n2", true);
        CHECK(cluster.settled() == "a@n1");
        CHECK(cluster.fenced.front() == "n2");
    }
    SUBCASE("from a node that dies keeps its sweep through recovery") {
        cluster.silence("n1", true);
        cluster.round();
        CHECK(record().state == ServiceState::started);
        CHECK(record().sweep_node == "n2");
        CHECK(cluster.settled() == "a@n2");
        CHECK(record().sweep_node.empty());
    }
}

TEST_CASE("a relocation whose target has gone needs no fencing") {
    Cluster cluster("a");
    cluster.settle();
    cluster.move("a", "n2");
    cluster.silence("n2", false);
    CHECK(cluster.settled() == "a@n1");
}

TEST_CASE("disarming waits for moves, and arming finds what was moved by hand") {
    Cluster cluster("a");
    cluster.settle();
    cluster.move("a", "n2");
    SUBCASE("freeze") {
        cluster.order({.kind = Command::Kind::disarm_freeze});
        CHECK_FALSE(cluster.manager_status.disarm->is_complete);
        CHECK(cluster.settled() == "a@n2:freeze a!disarmed");
        CHECK(cluster.manager_status.disarm->is_complete);
        CHECK(has(cluster.move("a", "n1"), "ocf-ha arm"));
        cluster.order({.kind = Command::Kind::arm});
        CHECK(cluster.settled() == "a@n2");
    }
    SUBCASE("ignore") {
        cluster.order({.kind = Command::Kind::disarm_ignore});
        cluster.settle();
        cluster.on("n2", "a") = cluster.on("n3", "a") = {.is_probing = true};
        cluster.order({.kind = Command::Kind::arm});
        cluster.on("n2", "a") = {};
        cluster.on("n3", "a") = {.is_active = true};
        CHECK(cluster.settled() == "a@n3");
    }
}

TEST_CASE("an operator's word holds until the configuration's changes") {
    Cluster cluster("a");
    cluster.settle();
    cluster.request("a", Requested::ignored);
    CHECK(cluster.settled().empty());
    cluster["a"].requested = Requested::stopped;
    CHECK(cluster.settled() == "a@n1:stopped");
    CHECK(cluster.manager_status.overrides.empty());
}

TEST_CASE("a command is carried out once, and the latest 64 answers are kept") {
    Cluster cluster("a");
    for (int id = 100; id < 170; ++id)
        cluster.input.commands.push_back({Command::Kind::arm, std::to_string(id)});
    cluster.settle();
    CHECK(cluster.manager_status.answers.size() == 70);
    cluster.input.commands.clear();
    cluster.round();
    CHECK(cluster.manager_status.answers.size() == 64);
    CHECK(cluster.manager_status.answers.back().id == "169");
}

TEST_CASE("disarming calls off a move that has not begun, and no recovery makes room for it") {
    Cluster cluster("a b");
    CHECK(cluster.settled() == "a@n1 b@n2");
    cluster.silence("n2", false);
    cluster.settle();
    cluster.input.commands = {{Command::Kind::relocate, "1", "a", "n3"}, {Command::Kind::disarm_freeze, "2"}};
    cluster.round();
    CHECK(has(cluster.log, "the move of a has not begun, and is called off"));
    cluster.silence("n2", true);
    cluster.settle();
    CHECK(cluster.paths["a"] == "n1");
    CHECK(cluster.paths["b"] == "n2 n3");
}

} // namespace

TEST_CASE("what was ignored starts only when each node that may have it has answered") {
    Cluster cluster("a");
    cluster.slow = {"n1"}; // it reads the start, and never reports it
    REQUIRE(cluster.settled() == "a@n1");
    cluster.request("a", Requested::ignored);
    cluster.request("a", Requested::started);
    CHECK(cluster.settled() == "a!probing");
    cluster.silence("n1", true);
    CHECK(cluster.settled() == "a!no-fencing");

    SUBCASE("the node is confirmed down") {
        cluster.order({.kind = Command::Kind::confirm_down, .node = "n1"});
        CHECK(cluster.settled() == "a@n2");
        CHECK(cluster.manager_status.reprobes.empty());
    }
    SUBCASE("another service is given its resource") {
        cluster.deployment.services.clear();
        cluster.add("b", "a");
        ++cluster.input.configuration;
        CHECK(cluster.settled() == "b!resource-in-use");
    }
    SUBCASE("the node leaves the configuration") {
        cluster.deployment.nodes.erase(cluster.deployment.nodes.begin());
        CHECK(cluster.settled() == "a!no-fencing");
    }
    SUBCASE("a master of release 0.1.0 left the hold") {
        cluster.manager_status.reprobes.clear();
        cluster.on("n1", "a") = {.is_probing = true, .is_active = true};
        CHECK(cluster.settled() == "a!no-fencing");
    }
}

TEST_CASE("a silent node that never had an ignored service holds it back only if it is found nowhere") {
    Cluster cluster("a");
    REQUIRE(cluster.settled() == "a@n1");
    cluster.request("a", Requested::ignored);
    cluster.silence("n3", true);
    SUBCASE("it runs on") {
        cluster.request("a", Requested::started);
        CHECK(cluster.settled() == "a@n1");
    }
    SUBCASE("it may have been moved there by hand") {
        cluster.on("n1", "a") = {};
        cluster.request("a", Requested::started);
        CHECK(cluster.settled() == "a!no-fencing");
    }
}
