#include <ocfkit/base/source.hpp>
#include <ocfkit/ha/replay.hpp>

#include <doctest/doctest.h>
#include <fstream>
#include <map>
#include <unistd.h>

namespace {

using Files = std::map<std::string, std::string>;

/// Three nodes that are switched on at first, and then these batches.
class Scenario {
public:
    Scenario(const std::string& services, const std::string& batches, Files more = {})
        : files_(std::move(more)) {
        REQUIRE(::mkdtemp(folder_.data()) != nullptr);
        const std::string off = R"({"power": "off", "network": "off"})";
        files_.emplace("hardware_status", "{\"a\": " + off + ", \"b\": " + off + ", \"c\": " + off + "}");
        files_.emplace("service_config", services);
        files_.emplace("cmdlist", "[[\"power a on\", \"power b on\", \"power c on\"],\n" + batches + "]");
        for (const auto& [name, text] : files_)
            std::ofstream(folder_ + "/" + name) << text;
    }

    Scenario(const Scenario&) = delete;
    Scenario& operator=(const Scenario&) = delete;

    ~Scenario() {
        for (const auto& file : files_)
            ::unlink((folder_ + "/" + file.first).c_str());
        ::rmdir(folder_.c_str());
    }

    /// An error is given without the folder's name.
    [[nodiscard]] std::string replay(ocfkit::ha::ReplayOptions options = {.as_outcome = true}) const {
        try {
            return ocfkit::ha::replay_proxmox(folder_, options);
        } catch (const ocfkit::InputError& error) {
            return std::string(error.what()).substr(folder_.size() + 1);
        }
    }

private:
    std::string folder_ = "/tmp/ocfkit-replay-XXXXXX";
    Files files_;
};

const std::string one_vm = R"({"vm:7": {"node": "c", "state": "started"}})";

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

TEST_CASE("a cut-off node resets itself before its guest is recovered") {
    const Scenario scenario(one_vm, R"(["network c off"])");
    CHECK(scenario.replay() == R"({
  "services": {
    "vm:7": {"state": "started", "node": "a", "path": ["c", "a"], "starts": ["c", "a"]}
  },
  "fenced": ["c"]
}
)");
    const auto timeline = scenario.replay({});
    CHECK(has(timeline, "166s  c             its watchdog powers it off"));
    CHECK(has(timeline, "240s  a/crm         vm:7: recovery -> started on a"));
}

TEST_CASE("commands and files have their effects") {
    struct Case {
        std::string services, batches;
        Files more;
        std::string outcome;
    };
    const std::vector<Case> cases{
        {R"({"fa:030": {"node": "b", "state": "enabled"}})",
         "[]",
         {},
         R"("started", "node": "a", "path": ["b", "a"], "starts": ["b", "b", "a", "a"])"},
        {R"({"fa:0001": {"node": "b", "state": "started"}})",
         R"(["service fa:0001 stop 0"])",
         {},
         R"("error")"},
        {one_vm, R"(["service vm:7 lock", "service vm:7 migrate b"])", {}, R"("path": ["c"])"},
        {one_vm, R"(["service vm:7 delete"])", {}, R"("removed", "node": null)"},
        {one_vm, R"(["reboot c"])", {}, R"("path": ["c"], "starts": ["c", "c"])"},
        {one_vm, R"(["restart-lrm c"])", {}, R"("path": ["c"], "starts": ["c"])"},
        {one_vm,
         R"(["reboot c"])",
         {{"datacenter.cfg", R"({"ha": {"shutdown_policy": "migrate"}})"}},
         R"("path": ["c", "a", "c"])"},
        {one_vm,
         R"(["crm a stop"], ["service vm:7 relocate b"], ["crm a start"])",
         {},
         R"("path": ["c", "b"])"},
        {one_vm,
         R"(["crm a disarm-ha ignore"], ["service vm:7 manual-migrate b"], ["crm a arm-ha"])",
         {},
         R"("path": ["c", "b"], "starts": ["c", "b"])"},
        {one_vm,
         "[]",
         {{"rules_config", "node-affinity: home\n\tresources vm:7\n\tnodes b\n"}},
         R"("node": "b")"},
        {R"({"vm:7": {"node": "c", "state": "started", "group": "g"}})",
         R"(["power c off"])",
         {{"groups", "group: g\n\tnodes a:2,b:1\n\tnofailback 1\n"}},
         R"("path": ["c", "a"], "starts": ["c", "a"]}
  },
  "fenced": ["c"])"},
    };
    for (const auto& each : cases) {
        const auto outcome = Scenario(each.services, each.batches, each.more).replay();
        INFO(each.batches, "\n", outcome);
        CHECK(has(outcome, each.outcome));
    }
}

TEST_CASE("on our own engine, a cut-off node stops its guest before that is recovered") {
    const Scenario scenario(one_vm, R"(["network c off"])");
    CHECK(scenario.replay({.on_own_engine = true, .as_outcome = true}) == scenario.replay());
    const auto timeline = scenario.replay({.on_own_engine = true});
    CHECK(has(timeline, "170s  c             vm:7: stop vm:7: this node gives up its services"));
    CHECK(has(timeline, "237s  a             vm:7: recovery -> started on a"));
}

TEST_CASE("every command and file has its effect on our own engine") {
    struct Case {
        std::string services, batches, outcome;
        Files more;
    };
    const auto settings = [](const std::string& text) { return Files{{"datacenter.cfg", text}}; };
    const auto rules = [](const std::string& text) { return Files{{"rules_config", text}}; };
    const std::string two_vms =
        R"({"vm:7": {"node": "c", "state": "started"}, "vm:8": {"node": "c", "state": "started"}})";
    const std::string stays = R"("started", "node": "c", "path": ["c"], "starts": ["c"])";
    const std::vector<Case> cases{
        {R"({"fa:030": {"node": "b", "state": "enabled"}})", "[]",
         R"("started", "node": "a", "path": ["b", "a"], "starts": ["b", "b", "a", "a"])"},
        {R"({"fa:001": {"node": "b", "state": "started"}})", R"(["service fa:001 migrate a"])",
         R"("started", "node": "b", "path": ["b"])"},
        {R"({"fa:0001": {"node": "b", "state": "started"}})", R"(["service fa:0001 disabled"])",
         R"("error")"},
        {R"({"vm:7": {"node": "nowhere", "state": "started"}})", "[]", R"("path": ["nowhere", "a"])"},
        {one_vm, R"(["service vm:7 stop 60"])", R"("stopped", "node": "c")"},
        {one_vm, R"(["service vm:7 stop 60"], ["service vm:7 started"])", R"("starts": ["c", "c"])"},
        {one_vm, R"(["service vm:7 lock", "service vm:7 migrate b"])", stays},
        {one_vm, R"(["service vm:7 lock"], ["service vm:7 unlock", "service vm:7 relocate b"])",
         R"("path": ["c", "b"])"},
        {one_vm, R"(["service vm:7 lock", "power c off"])",
         R"("started", "node": "a", "path": ["c", "a"], "starts": ["c", "a"])"},
        {one_vm, R"(["service vm:7 delete"])", R"("removed", "node": null)"},
        {one_vm, R"(["service ct:9 add b"])",
         R"("ct:9": {"state": "started", "node": "b", "path": ["b"], "starts": ["b"])"},
        {one_vm, R"(["service ct:9 add b started 1"])",
         R"("ct:9": {"state": "started", "node": "b", "path": ["b"], "starts": [])"},
        {one_vm, R"(["service vm:7 ignored"], ["service vm:7 manual-migrate b"], ["service vm:7 started"])",
         R"("path": ["c", "b"], "starts": ["c"])"},
        {one_vm, R"(["crm a disarm-ha freeze"], ["power c off"])", R"("freeze", "node": "c")"},
        {one_vm, R"(["crm a disarm-ha ignore"], ["service vm:7 manual-migrate b"], ["crm a arm-ha"])",
         R"("path": ["c", "b"], "starts": ["c"])"},
        {one_vm, R"(["crm c enable-node-maintenance"], ["crm c disable-node-maintenance"])",
         R"("path": ["c", "a", "c"])"},
        {one_vm, R"(["reboot c"])", R"("path": ["c"], "starts": ["c", "c"])"},
        {one_vm, R"(["shutdown c"])", R"("path": ["c", "a"])"},
        {one_vm, R"(["restart-lrm c", "pve-manager-version c set 9.0.0"])", stays},
        {one_vm, R"(["crm c stop"], ["crm c start"])", stays},
        {one_vm, R"(["cfs c update fail"], ["delay 200"], ["cfs c update work"])", stays},
        {one_vm, R"(["cfs c rw fail"])", R"("path": ["c", "a"])"},
        {one_vm, R"(["skip-round crm 99", "service vm:7 stopped"])", stays},
        {one_vm, R"(["skip-round lrm 99", "service vm:7 stopped"])", R"("request_stop")"},
        {one_vm, R"(["skip-round lrm 2", "service vm:7 stopped"])", R"("stopped")"},
        {one_vm, R"(["reboot c"])", R"("path": ["c", "a", "c"])",
         settings(R"({"ha": {"shutdown_policy": "migrate"}})")},
        {two_vms, R"(["service vm:8 set-dynamic-stats cpu 4"])", R"("node": "a")",
         settings(R"({"crs": {"ha": "dynamic", "ha-auto-rebalance": 1}})")},
        // Proxmox would start it on its owner, and move it afterwards.
        {one_vm, "[]", R"("path": ["c", "b"], "starts": ["b"])",
         rules("node-affinity: home\n\tresources vm:7\n\tnodes b\n")},
        {one_vm, R"(["service vm:8 add c"])", R"("vm:8": {"state": "started", "node": "a")",
         rules("resource-affinity: r\n\tresources vm:7,vm:8\n\taffinity negative\n")},
        {one_vm, "[]", stays,
         rules("node-affinity: one\n\tresources vm:7\n\tnodes a\n\nnode-affinity: two\n\tresources "
               "vm:7\n\tnodes b\n")},
        {one_vm,
         "[]",
         R"("error", "node": "b")",
         {{"manager_status", R"({"service_status": {"vm:7": {"state": "error", "node": "b"}}})"}}},
    };
    for (const auto& each : cases) {
        const auto outcome = Scenario(each.services, each.batches, each.more)
                                 .replay({.on_own_engine = true, .as_outcome = true});
        INFO(each.batches, "\n", outcome);
        CHECK(has(outcome, each.outcome));
    }
}

TEST_CASE("bad input names its file, line and cause") {
    CHECK(Scenario(one_vm, R"(["power d on"])").replay() == "cmdlist:2: power d on: there is no node d");
    CHECK(Scenario(one_vm, R"(["reboot"])").replay() == "cmdlist:2: reboot: a word is missing");
    CHECK(Scenario(one_vm, R"(["delay 20000"])").replay() == "cmdlist: it runs past the limit of 10000 s");
    CHECK(Scenario("{\n\"web\": {}}", "[]").replay() == "service_config:2: 'web' is not vm:N, ct:N or fa:N");
    CHECK(Scenario(one_vm, "[]", {{"datacenter.cfg", R"({"crs": {"ha": "best"}})"}}).replay() ==
          "datacenter.cfg:1: 'best' is not one of: basic static dynamic");
    CHECK(Scenario("{", "[]").replay().starts_with("service_config:"));
}

} // namespace
