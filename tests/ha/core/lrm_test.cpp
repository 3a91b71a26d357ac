#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/lrm.hpp>

#include <algorithm>
#include <doctest/doctest.h>

namespace {

using namespace ocfkit;
using namespace ocfkit::ha;
using namespace std::chrono_literals;
using Kind = DeployedService::Kind;

/// "SERVICE.NAME[=VALUE][~RELOADABLE] LOWER...", each after its lowers. A lower with "!" is needed promoted.
std::shared_ptr<Deployment> deploy(const std::vector<std::string>& lines) {
    auto deployment = std::make_shared<Deployment>();
    deployment->nodes = {{"n1"}, {"n2"}};
    for (const auto& line : lines) {
        const auto words = split(line);
        DeployedResource resource{.id = std::string(split(words[0], "=~")[0])};
        resource.service = split(resource.id, ".")[0];
        resource.digest = words[0];
        resource.restart_digest = split(words[0], "~")[0];
        resource.reload_action = "reload-agent";
        for (const auto lower : std::span(words).subspan(1)) {
            const auto found =
                std::ranges::find(deployment->resources, split(lower, "!")[0], &DeployedResource::id);
            resource.lowers.push_back(
                {static_cast<std::size_t>(found - deployment->resources.begin()), lower.ends_with('!')});
        }
        auto& service = deployment->services[resource.service];
        service.name = resource.service;
        service.digest += resource.digest;
        service.resources.push_back(deployment->resources.size());
        deployment->resources.push_back(resource);
    }
    return deployment;
}

/// Node n1 with agents that answer at once, in waves: what is launched together is written together.
struct Node {
    explicit Node(const std::shared_ptr<Deployment>& first) {
        apply(first);
        lrm.set_mode(LrmMode::manage);
    }

    void apply(const std::shared_ptr<Deployment>& next) {
        lrm.configure(deployment = next);
        for (auto& [name, record] : manager_status.services)
            if (next->services.contains(name))
                record.definition = next->services.at(name).digest;
        lrm.follow(std::make_shared<ManagerStatus>(manager_status));
    }

    void ask(const std::string& service, ServiceState state, const std::string& node = "n1",
             const std::string& target = "") {
        manager_status.services[service] = {
            .state = state, .node = node, .uid = ++manager_status.last_uid, .target = target};
        apply(deployment);
    }

    int answer(const RunAgent& action) {
        const auto& instance = action.resource->restart_digest;
        if (const auto fault = faults.find(action.action + " " + instance); fault != faults.end())
            return fault->second;
        if (action.action == "monitor")
            return states.contains(instance) ? states[instance] : 7;
        if (action.action == "stop" || action.action == "migrate_to")
            states.erase(instance);
        else if (is_one_of(action.action, "start demote promote migrate_from"))
            states[instance] = action.action == "promote" ? 8 : 0;
        return 0;
    }

    /// All but the monitors.
    std::string run(Milliseconds duration = 0ms) {
        std::vector<std::string> waves;
        for (const auto end = now + duration;;) {
            std::vector<std::string> wave;
            const auto actions = lrm.advance(now).actions;
            for (auto action : actions) {
                lrm.finish({action.id, answer(action), "", agents_run}, now);
                if (action.action == "notify")
                    wave.push_back(action.meta["notify_type"] + "-" + action.meta["notify_operation"] + " " +
                                   action.meta["notify_" + action.meta["notify_operation"] + "_uname"]);
                else if (action.action != "monitor")
                    wave.push_back(action.action + " " + action.resource->digest);
            }
            if (!wave.empty())
                waves.push_back(join(wave, " + "));
            if (actions.empty() && lrm.next_wake() > end)
                return join(waves, ", ");
            if (actions.empty())
                now = lrm.next_wake();
        }
    }

    void hear(const std::string& service, const ServiceReport& report) {
        lrm.hear({{"n2", std::make_shared<Report>(Report{.services = {{service, report}}})}});
    }

    [[nodiscard]] Result result(const std::string& service) const { return lrm.reports().at(service).result; }

    Lrm lrm{{"n1"}};
    std::shared_ptr<Deployment> deployment;
    ManagerStatus manager_status;
    std::map<std::string, int> states;
    std::map<std::string, int> faults;
    bool agents_run = true;
    Instant now{0};
};

struct RunningStack : Node {
    RunningStack() : Node(deploy({"s.disk", "s.ip", "s.bind s.disk", "s.app s.bind s.ip"})) {
        ask("s", ServiceState::started);
        REQUIRE(run() == "start s.disk + start s.ip, start s.bind, start s.app");
        REQUIRE(result("s") == Result::success);
    }
};

} // namespace

TEST_CASE_FIXTURE(RunningStack, "a stack stops in reverse, with its branches in parallel") {
    ask("s", ServiceState::request_stop);
    CHECK(run() == "stop s.app, stop s.ip + stop s.bind, stop s.disk");
    CHECK(result("s") == Result::success);
    CHECK(lrm.is_clear());
}

TEST_CASE_FIXTURE(RunningStack, "a healthy stack changes no report") {
    run(15s);
    const auto version = lrm.reports_version();
    CHECK(run(10min).empty());
    CHECK(lrm.reports_version() == version);
}

TEST_CASE_FIXTURE(RunningStack, "what lies on top stops before the lower is repaired, each time") {
    for (int time = 0; time < 3; ++time) {
        states.erase("s.bind");
        CHECK(run(25s) == "stop s.app, stop s.bind, start s.bind, start s.app");
    }
}

TEST_CASE("an upper is not restarted on a lower that has gone unnoticed") {
    auto deployment = deploy({"s.disk", "s.app s.disk"});
    deployment->resources[0].monitor_interval = 1h;
    Node node(deployment);
    node.ask("s", ServiceState::started);
    node.run();
    node.states.clear();
    CHECK(node.run(15s) == "stop s.app, stop s.disk, start s.disk, start s.app");
}

TEST_CASE_FIXTURE(RunningStack, "nothing beneath a failed stop is touched") {
    faults["stop s.bind"] = 1;
    ask("s", ServiceState::relocate, "n1", "n2");
    SUBCASE("the master is told") {
        CHECK(run(1min) == "stop s.app, stop s.ip + stop s.bind");
        CHECK(result("s") == Result::stuck);
    }
    SUBCASE("or fencing will end it") {
        lrm.escalate_failed_stops(true);
        run();
        CHECK(result("s") == Result::none);
        CHECK(lrm.escalation() == "s.bind");
    }
    CHECK(states.contains("s.disk"));
    CHECK_FALSE(lrm.is_clear());
}

TEST_CASE("the code of a failed start says whether to try again") {
    Node node(deploy({"s.a"}));
    const auto check = [&](int code, const std::string& actions, Result result) {
        node.run();
        node.ask("s", ServiceState::started);
        node.faults["start s.a"] = code;
        CHECK(node.run(1min) == actions);
        CHECK(node.result("s") == result);
    };
    SUBCASE("soft") {
        check(1, "start s.a, stop s.a, start s.a, stop s.a", Result::failed);
    }
    SUBCASE("hard") {
        check(4, "start s.a, stop s.a", Result::failed_hard);
    }
    SUBCASE("fatal") {
        check(6, "start s.a, stop s.a", Result::fatal);
    }
    SUBCASE("a missing agent cannot stop either") {
        node.faults["stop s.a"] = node.faults["monitor s.a"] = 5;
        check(5, "start s.a, stop s.a", Result::failed_hard);
    }
}

TEST_CASE("what is found running is adopted, unless its footing is gone or it belongs elsewhere") {
    Node node(deploy({"s.disk", "s.bind s.disk"}));
    node.states = {{"s.disk", 0}, {"s.bind", 0}};
    SUBCASE("whole") {
        CHECK(node.run().empty());
        CHECK(node.lrm.reports().at("s").is_active);
        node.ask("s", ServiceState::started);
        CHECK(node.run().empty());
    }
    SUBCASE("without its lower") {
        node.states.erase("s.disk");
        node.ask("s", ServiceState::started);
        CHECK(node.run() == "stop s.bind, start s.disk, start s.bind");
    }
    SUBCASE("on the wrong node") {
        node.ask("s", ServiceState::started, "n2");
        CHECK(node.run() == "stop s.bind, stop s.disk");
    }
}

TEST_CASE_FIXTURE(RunningStack, "a change restarts what it must, and stops it as it was started") {
    SUBCASE("another value") {
        apply(deploy({"s.disk", "s.ip", "s.bind=new s.disk", "s.app s.bind s.ip"}));
        CHECK(run() == "stop s.app, stop s.bind, start s.bind=new, start s.app");
    }
    SUBCASE("a reloadable value") {
        apply(deploy({"s.disk", "s.ip", "s.bind~new s.disk", "s.app s.bind s.ip"}));
        CHECK(run() == "reload-agent s.bind~new");
    }
    SUBCASE("a new lower") {
        apply(deploy({"s.disk", "s.route", "s.ip s.route", "s.bind s.disk", "s.app s.bind s.ip"}));
        CHECK(run() == "stop s.app, stop s.ip, start s.route, start s.ip, start s.app");
    }
    SUBCASE("an order turned round") {
        apply(deploy({"s.app", "s.ip", "s.disk s.app", "s.bind=new s.disk"}));
        CHECK(run() == "stop s.app, stop s.bind, stop s.disk, start s.app, start s.disk, start s.bind=new");
    }
    SUBCASE("the service deleted") {
        apply(deploy({}));
        CHECK(run() == "stop s.app, stop s.ip + stop s.bind, stop s.disk");
    }
    CHECK_FALSE(lrm.has_leftovers());
}

TEST_CASE("a service that is ignored and then deleted runs on") {
    auto deployment = deploy({"s.a"});
    deployment->services["s"].requested = Requested::ignored;
    Node node(deployment);
    node.states["s.a"] = 0;
    node.run();
    node.apply(deploy({}));
    CHECK(node.run(1min).empty());
}

TEST_CASE("a promoted copy lies beneath its users, and is notified of its own actions") {
    auto deployment = deploy({"d.copy", "s.mount d.copy!"});
    deployment->services["d"].kind = Kind::promotable;
    deployment->resources[0].is_promotable = deployment->resources[0].wants_notifications = true;
    Node node(deployment);
    CHECK(node.run() == "start d.copy, post-start n1");
    node.ask("s", ServiceState::started);
    CHECK(node.run().empty());
    CHECK(node.lrm.reports().at("s").detail == "waits for d.copy to be promoted on this node");
    node.ask("d", ServiceState::started);
    CHECK(node.run() == "pre-promote n1, promote d.copy, post-promote n1, start s.mount");
    node.ask("d", ServiceState::relocate, "n1", "n2");
    CHECK(node.run() == "stop s.mount, pre-demote n1, demote d.copy, post-demote n1");
    CHECK(node.result("d") == Result::success);
}

TEST_CASE("a live move waits for its target, which counts as active meanwhile") {
    auto deployment = deploy({"s.vm"});
    deployment->services["s"].moves_live = true;
    Node node(deployment);
    SUBCASE("the source") {
        node.states["s.vm"] = 0;
        node.hear("s", {});
        node.ask("s", ServiceState::migrate, "n1", "n2");
        CHECK(node.run().empty());
        node.hear("s", {node.manager_status.last_uid, Result::expecting});
        CHECK(node.run() == "migrate_to s.vm, stop s.vm");
        CHECK(node.result("s") == Result::success);
    }
    SUBCASE("the target") {
        node.ask("s", ServiceState::migrate, "n2", "n1");
        node.hear("s", {.uid = node.manager_status.last_uid, .is_active = true});
        node.run();
        CHECK(node.result("s") == Result::expecting);
        CHECK_FALSE(node.lrm.is_clear());
        node.ask("s", ServiceState::started);
        node.manager_status.services["s"].arrived_from = "n2";
        node.apply(deployment);
        CHECK(node.run() == "migrate_from s.vm");
    }
}

TEST_CASE("a service does not start beside its apart partner") {
    auto deployment = deploy({"a.x", "b.x"});
    deployment->affinities.services["a"].apart = {"b"};
    deployment->affinities.services["b"].apart = {"a"};
    Node node(deployment);
    node.ask("a", ServiceState::started);
    node.ask("b", ServiceState::started);
    CHECK(node.run() == "start a.x");
    node.ask("a", ServiceState::request_stop);
    CHECK(node.run() == "stop a.x, start b.x");
}

TEST_CASE("only a clone's own rule keeps its copy off a node") {
    auto deployment = deploy({"d.copy", "s.mount d.copy!"});
    deployment->services["d"].kind = Kind::promotable;
    deployment->rules = {{.services = {"s"}, .nodes = {{"n2"}}, .strict = true}};
    deployment->affinities.services["d"].node_rule = 0;
    CHECK(Node(deployment).run() == "start d.copy");
    deployment->rules[0].services = {"d"};
    CHECK(Node(deployment).run().empty());
}

TEST_CASE_FIXTURE(RunningStack,
                  "what was changed while it was ignored stops as it was started, once it is managed") {
    const auto ignoring = [](const std::shared_ptr<Deployment>& next) {
        next->services["s"].requested = Requested::ignored;
        return next;
    };
    const std::vector<std::string> changed{"s.disk", "s.ip", "s.bind s.disk", "s.app=new s.bind s.ip"};
    manager_status.services.clear();
    apply(ignoring(std::make_shared<Deployment>(*deployment)));
    CHECK(run().empty());
    apply(ignoring(deploy(changed)));
    CHECK(run().empty());
    apply(deploy(changed));
    ask("s", ServiceState::started);
    CHECK(run() == "stop s.app, start s.app=new");
}

TEST_CASE_FIXTURE(RunningStack, "a stop that gives 'not running' has failed") {
    faults["stop s.app"] = 7;
    ask("s", ServiceState::request_stop);
    CHECK(run() == "stop s.app");
    CHECK(result("s") == Result::stuck);
}

TEST_CASE("a refused probe does not prove stopped what an earlier daemon may have started") {
    Node node(deploy({"s.disk", "s.app s.disk"}));
    node.states = {{"s.disk", 0}, {"s.app", 0}};
    node.faults = {{"monitor s.app", 5}, {"start s.app", 5}, {"stop s.app", 5}};
    Report last;
    SUBCASE("it is to run on") {
        node.ask("s", ServiceState::started);
    }
    SUBCASE("it is ordered away, and its start was never reported") {
        node.ask("s", ServiceState::relocate, "n1", "n2");
    }
    SUBCASE("only the last report knows of it") {
        node.ask("s", ServiceState::stopped);
        last.services["s"].resources["s.app"] = ResourceState::running;
    }
    SUBCASE("its agent is missing, and what it lies on is down") {
        node.ask("s", ServiceState::relocate, "n1", "n2");
        node.states.erase("s.disk");
        node.agents_run = false;
    }
    node.lrm.inherit(last);
    CHECK(node.run(1min) == "stop s.app");
    CHECK(node.result("s") == Result::stuck);
    CHECK(node.lrm.reports().at("s").detail.find("was last active on this node") != std::string::npos);
    CHECK_FALSE(node.lrm.is_clear());
}

TEST_CASE("a refused probe means stopped where the resource cannot be active") {
    Node node(deploy({"s.disk", "s.app s.disk"}));
    node.faults = {{"monitor s.app", 5}, {"stop s.app", 5}};
    SUBCASE("it has never been here") {
        node.ask("s", ServiceState::started, "n2");
        node.lrm.inherit({});
        CHECK(node.run().empty());
    }
    SUBCASE("the agent misses files that lie on what is down") {
        node.ask("s", ServiceState::relocate, "n1", "n2");
        node.lrm.inherit({});
        CHECK(node.run() == "stop s.app");
    }
    SUBCASE("the node has been fenced") {
        node.agents_run = false;
        node.ask("s", ServiceState::fence);
        node.lrm.inherit({});
        node.run();
        REQUIRE_FALSE(node.lrm.is_clear());
        node.lrm.drop_inheritance();
        node.run();
    }
    CHECK(node.lrm.is_clear());
}

TEST_CASE_FIXTURE(RunningStack, "a node lets go of an ignored service only once the master has noted that") {
    manager_status.services.clear();
    manager_status.nodes["n1"] = NodeState::online;
    manager_status.overrides["s"] = {Requested::ignored};
    apply(deployment);
    CHECK(run().empty());
    CHECK_FALSE(lrm.is_clear());
    manager_status.reprobes["s"].nodes = {"n1"};
    apply(deployment);
    CHECK(run().empty());
    CHECK(lrm.is_clear());

    // What is active is vouched for only under the watchdog.
    manager_status.overrides.clear();
    manager_status.reprobes["s"].uid = ++manager_status.last_uid;
    lrm.set_mode(LrmMode::observe);
    apply(deployment);
    CHECK(run().empty());
    CHECK(result("s") == Result::none);
    lrm.set_mode(LrmMode::manage);
    CHECK(run().empty());
    CHECK(result("s") == Result::success);
}
