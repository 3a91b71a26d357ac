#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/lrm.hpp>

#include <algorithm>
#include <doctest/doctest.h>
#include <utility>

namespace {

using namespace ocfkit;
using namespace ocfkit::ha;
using namespace std::chrono_literals;

/// Three nodes with a copy each of `db.copy`, whose actions end in waves. Reports arrive between the waves.
struct Copies {
    Copies() {
        deployment->nodes = {{"a"}, {"b"}, {"c"}};
        deployment->resources = {
            {.id = "db.copy", .service = "db", .is_promotable = true, .wants_notifications = true}};
        deployment->services["db"] = {.name = "db", .kind = ServiceKind::promotable, .resources = {0}};
        for (const auto& node : deployment->nodes) {
            auto& lrm = lrms.try_emplace(node.name, Lrm::Settings{node.name}).first->second;
            lrm.configure(deployment);
            lrm.set_mode(LrmMode::manage);
            codes[node.name] = 7;
        }
        run();
        ask({.state = ServiceState::started, .node = "a"});
        REQUIRE(run() == "pre-promote@a+b+c, promote@a, post-promote@a+b+c");
    }

    void ask(ServiceStatusRecord record) {
        record.uid = ++last_uid;
        const auto status = std::make_shared<ManagerStatus>(ManagerStatus{.services = {{"db", record}}});
        for (auto& [node, lrm] : lrms)
            lrm.follow(status);
    }

    bool exchange_reports() {
        const auto before = reports;
        for (const auto& [node, lrm] : lrms)
            if ((!reports[node] || reports[node]->services != lrm.reports()))
                reports[node] =
                    std::make_shared<Report>(Report{.services = lrm.reports(), .tracks_copies = true});
        for (auto& [node, lrm] : lrms) {
            auto peers = reports;
            peers.erase(node);
            lrm.hear(peers);
        }
        return reports != before;
    }

    void lose(const std::string& node) {
        lrms.erase(node);
        reports.erase(node);
    }

    int answer(const std::string& node, const std::string& name) {
        if (const auto fault = faults.find(name + "@" + node); fault != faults.end())
            return fault->second;
        if (name == "monitor")
            return codes[node];
        if (!name.starts_with("p") || name == "promote")
            codes[node] = name == "promote" ? 8 : name == "stop" ? 7 : 0;
        return 0;
    }

    void begin_actions() {
        exchange_reports();
        do {
            for (auto& [node, lrm] : lrms)
                for (auto& action : lrm.advance(now).actions)
                    under_way.emplace(node, std::move(action));
        } while (exchange_reports());
    }

    /// All but the monitors. The actions of a `slow` node do not end.
    std::string run() {
        std::vector<std::string> waves;
        for (bool has_ended = true; std::exchange(has_ended, false);) {
            begin_actions();
            ByName<std::vector<std::string>> wave;
            for (auto& [node, action] : std::exchange(under_way, {})) {
                if (slow.contains(node)) {
                    under_way.emplace(node, action);
                    continue;
                }
                auto& meta = action.meta;
                const auto name = action.action == "notify"
                                      ? meta["notify_type"] + "-" + meta["notify_operation"]
                                      : action.action;
                lrms.at(node).finish({action.id, answer(node, name)}, now);
                seen[name + "@" + node] = meta;
                if (name != "monitor")
                    wave[name].push_back(node);
                has_ended = true;
            }
            for (const auto& [name, nodes] : wave)
                waves.push_back(name + "@" + join(nodes, "+"));
        }
        return join(waves, ", ");
    }

    /// The lists that were not blank when the action last ran.
    std::string lists(const std::string& action) {
        std::vector<std::string> parts;
        for (const std::string list : {"master", "slave", "demote", "stop", "start", "promote"})
            if (const auto& nodes = seen.at(action).at("notify_" + list + "_uname"); nodes != " ")
                parts.push_back(list + "=" + nodes);
        return join(parts, ", ");
    }

    std::shared_ptr<Deployment> deployment = std::make_shared<Deployment>();
    ByName<Lrm> lrms;
    ByName<std::shared_ptr<const Report>> reports;
    std::multimap<std::string, RunAgent> under_way;
    ByName<std::map<std::string, std::string>> seen;
    ByName<int> codes;
    ByName<int> faults;
    std::set<std::string> slow;
    std::uint64_t last_uid = 0;
    Instant now{0};
};

} // namespace

TEST_CASE_FIXTURE(Copies, "every notification of a switch-over names both nodes") {
    ask({.state = ServiceState::relocate, .node = "a", .target = "b"});
    CHECK(run() == "pre-demote@a+b+c, demote@a, post-demote@a+b+c");
    ask({.state = ServiceState::started, .node = "b", .arrived_from = "a"});
    CHECK(run() == "pre-promote@a+b+c, promote@b, post-promote@a+b+c");
    for (const auto* action : {"pre-demote@c", "demote@a", "post-demote@b", "pre-promote@b", "pre-promote@c",
                               "promote@b", "post-promote@a"})
        CHECK(lists(action) == "master=a, slave=b c, demote=a, promote=b");
}

TEST_CASE_FIXTURE(Copies, "an action waits for the notification on every node") {
    slow = {"c"};
    ask({.state = ServiceState::relocate, .node = "a", .target = "b"});
    CHECK(run() == "pre-demote@a+b");
    CHECK(lrms.at("a").reports().at("db").detail == "waits for the notification before its demote on c");
    SUBCASE("until it ends") {
        slow.clear();
        CHECK(run().starts_with("pre-demote@c, demote@a"));
    }
    SUBCASE("or until that node is no member") {
        lose("c");
        CHECK(run().find("demote@a,") != std::string::npos);
        CHECK(lrms.at("a").failures().empty());
    }
    SUBCASE("or until it is overdue, which is reported") {
        now = lrms.at("a").next_wake();
        while (run().empty())
            now += 1s;
        CHECK(now == 40s);
        CHECK(codes["a"] == 0);
        CHECK(lrms.at("a").failures().at("db").notification->reason == "c did not report it in time");
    }
}

TEST_CASE_FIXTURE(Copies, "a promoted copy counts as gone only once its node is fenced") {
    lose("a");
    CHECK(run().empty());
    for (auto& [node, lrm] : lrms)
        lrm.note_down({"a"});
    ask({.state = ServiceState::started, .node = "c"});
    CHECK(run() == "post-demote@b+c, post-stop@b+c, pre-promote@b+c, promote@c, post-promote@b+c");
    CHECK(lists("post-demote@b") == "master=a, slave=b c, demote=a, stop=a");
    CHECK(lists("pre-promote@b") == "slave=b c, promote=c");
}

TEST_CASE_FIXTURE(Copies, "a crashed copy is notified of its own recovery") {
    now += 10s;
    SUBCASE("a primary") {
        codes["a"] = 9;
        CHECK(run().starts_with("pre-demote@a+b+c, demote@a, "));
        CHECK(codes["a"] == 8);
        for (const auto* action :
             {"pre-demote@a", "pre-stop@b", "pre-start@c", "pre-promote@a", "post-promote@b"})
            CHECK(lists(action) == "master=a, slave=b c, demote=a, stop=a, start=a, promote=a");
    }
    SUBCASE("a primary whose promotion must wait until another copy is known to be demoted") {
        ask({.state = ServiceState::started, .node = "a", .sweep_node = "b"});
        codes["a"] = 9;
        run();
        CHECK(lists("pre-demote@a") == "master=a, slave=b c, demote=a, stop=a, start=a, promote=a");
    }
    SUBCASE("a standby that a probe finds crashed") {
        lose("b");
        run();
        auto& lrm = lrms.try_emplace("b", Lrm::Settings{"b"}).first->second;
        lrm.configure(deployment);
        lrm.set_mode(LrmMode::manage);
        codes["b"] = 1;
        ask({.state = ServiceState::started, .node = "a"});
        run();
        CHECK(lists("pre-stop@b") == "master=a, slave=b c, demote=b, stop=b, start=b");
    }
    SUBCASE("a standby") {
        codes["b"] = 1;
        CHECK(run() == "pre-stop@a+b+c, stop@b, post-stop@a+c, pre-start@a+c, start@b, post-start@a+b+c");
        CHECK(lists("pre-stop@b") == "master=a, slave=b c, stop=b, start=b");
        CHECK(lists("start@b") == lists("pre-stop@b"));
    }
}

TEST_CASE_FIXTURE(Copies, "a failed notification changes nothing, and is reported until it succeeds") {
    faults["pre-demote@c"] = 1;
    ask({.state = ServiceState::request_stop, .node = "a"});
    CHECK(run() == "pre-demote@a+b+c, demote@a, post-demote@a+b+c");
    CHECK(lrms.at("c").failures().at("db").notification->action == "notify pre-demote");
    ask({.state = ServiceState::started, .node = "a"});
    run();
    CHECK(lrms.at("c").failures().contains("db"));
    faults.clear();
    ask({.state = ServiceState::request_stop, .node = "a"});
    run();
    CHECK(lrms.at("c").failures().empty());
}

TEST_CASE_FIXTURE(Copies, "a copy that refuses its promotion for a better one is not tried again") {
    ask({.state = ServiceState::request_stop, .node = "a"});
    run();
    lrms.at("b").take_attributes({{"master-db.copy", "1"}});
    faults["promote@b"] = 1;
    ask({.state = ServiceState::started, .node = "b"});
    run();
    CHECK(lrms.at("b").reports().at("db").result == Result::none);
    auto better = std::make_shared<Report>(*reports.at("c"));
    better->attributes["master-db.copy"] = "1000";
    reports["c"] = better;
    run();
    CHECK(lrms.at("b").reports().at("db").result == Result::failed);
}
