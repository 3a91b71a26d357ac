#include "deploying.hpp"

#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/plan.hpp>
#include <ocfkit/lint/policy.hpp>

#include <algorithm>
#include <doctest/doctest.h>
#include <fmt/core.h>

using namespace ocfkit;
using namespace ocfkit::deploying;
using namespace std::chrono_literals;

TEST_CASE("a file without services is a deployment of the defaults") {
    const auto deployment = deploy("version = 1\n");
    CHECK(deployment.nodes.empty());
    CHECK(deployment.services.empty());
    CHECK(deployment.fence_timeout == Deployment().fence_timeout);
    CHECK(deployment.fence_on_failed_stop == Deployment().fence_on_failed_stop);
    CHECK(deployment.shutdown_policy == Deployment().shutdown_policy);
}

TEST_CASE("every key of the cluster and its nodes arrives") {
    const auto deployment = deploy(std::string(three_nodes) + R"(
fence_timeout = 5
fence_on_failed_stop = false
shutdown_policy = "migrate"
scheduler = "static"
rebalance_on_start = true
auto_rebalance = true
rebalance_threshold = 0.5
rebalance_margin = 0.25
rebalance_hold_rounds = 7
rebalance_method = "topsis"
[node.n2]
cpu = 2.5
memory = "4GiB"
fence_agent = "fence_ipmilan"
fence_options = { ip = "192.0.2.2", lanplus = true, ipport = 623 }
)");
    CHECK(deployment.fence_timeout == 5s);
    CHECK(!deployment.fence_on_failed_stop);
    CHECK(deployment.shutdown_policy == ShutdownPolicy::migrate);
    const auto& scheduling = deployment.scheduling;
    CHECK(scheduling.load == Scheduling::Load::fixed);
    CHECK(scheduling.method == Scheduling::Method::topsis);
    CHECK((scheduling.rebalance_on_start && scheduling.auto_rebalance));
    CHECK(std::tuple(scheduling.threshold, scheduling.margin, scheduling.hold_rounds) ==
          std::tuple(0.5, 0.25, 7));
    REQUIRE(deployment.nodes.size() == 3);
    CHECK(deployment.nodes[0].name == "n1");
    CHECK(!deployment.nodes[0].capacity);
    CHECK(deployment.nodes[1].capacity == Capacity{2.5, 4294967296.0});
    CHECK(deployment.nodes[1].fence_agent == "fence_ipmilan");
    CHECK(deployment.nodes[1].fence_options ==
          Values{{"ip", "192.0.2.2"}, {"lanplus", "true"}, {"ipport", "623"}});
}

TEST_CASE("every key of a service, a resource and a rule arrives") {
    const auto deployment = deploy(std::string(three_nodes) + R"(
[service.s]
state = "disabled"
max_restart = 0
max_relocate = 4
failback = false
cpu = 1
memory = "2MB"
[service.s.resource.r]
agent = "ocf:pacemaker:Dummy"
params = { fake = 9.10, op_sleep = 1_000, envfile = "" }
meta.note = true
monitor_interval = 0
timeout = { start = "2min", stop = 0.5 }
[rule.home]
services = ["s"]
nodes = ["n1:2", "n2"]
strict = true
)");
    const auto& service = deployment.services.at("s");
    CHECK(service.requested == Requested::disabled);
    CHECK(std::tuple(service.max_restart, service.max_relocate, service.failback) == std::tuple(0, 4, false));
    CHECK(service.size == Capacity{1, 2e6});
    const auto& one = deployment.resources.at(service.resources.at(0));
    CHECK(one.id == "s.r");
    CHECK(one.parameters == Values{{"fake", "9.10"}, {"op_sleep", "1000"}, {"envfile", ""}});
    CHECK(one.meta == Values{{"note", "true"}});
    CHECK(one.monitor_interval == 0s);
    CHECK(one.timeouts.at("start") == 120s);
    CHECK(one.timeouts.at("stop") == 500ms);
    CHECK(one.timeouts.at("monitor") == 20s);
    const auto& rule = deployment.rules.at(deployment.affinities.services.at("s").node_rule.value_or(1));
    CHECK(priority_on(rule, "n1") == 2);
    CHECK(priority_on(rule, "n2") == 0);
    CHECK(!priority_on(rule, "n3"));
}

TEST_CASE("the order in a service comes from the profiles and from after") {
    CHECK(stacks(deploy(resource("s.last", "pacemaker:Dummy", "after = ['share', 'share']") +
                        mount("s.share", "/srv/data/share", "/export") + resource("s.free") +
                        mount("s.data", "/dev/vg/data", "/srv/data"))) ==
          Names{"s.data", "s.share < s.data", "s.last < s.share", "s.free < s.share"});
}

TEST_CASE("a soft need orders too") {
    CHECK(stacks(deploy(resource("s.nfs", "heartbeat:nfsserver") +
                        mount("s.state", "/dev/vg/a", "/var/lib/nfs"))) ==
          Names{"s.state", "s.nfs < s.state"});
}

TEST_CASE("a need puts one whole service above another, and keeps them together") {
    const auto deployment =
        deploy(std::string(three_nodes) + "[service.app]\nneeds = ['db']\n" + resource("app.a") +
               resource("app.b", "pacemaker:Dummy", "after = ['a']") + resource("db.a") +
               resource("db.b", "pacemaker:Dummy", "after = ['a']") + resource("db.c"));
    CHECK(stacks(deployment) == Names{"db.a", "db.b < db.a", "db.c", "app.a < db.b db.c", "app.b < app.a"});
    CHECK(deployment.affinities.groups == std::vector<Names>{{"app", "db"}});
    CHECK(deployment.services.at("app").resources == std::vector<std::size_t>{3, 4});
}

TEST_CASE("a promotable service promotes the agents that can, and tells them of their clone") {
    const auto deployment =
        deploy(std::string(three_nodes) + "[service.disk]\npromotable = true\n" +
               resource("disk.drbd", "linbit:drbd", "params.drbd_resource = 'r0'") +
               resource("disk.helper", "pacemaker:Dummy", "after = ['drbd']") +
               "[service.db]\nneeds = ['disk:promoted']\n" + mount("db.data", "/dev/drbd0", "/srv/db") +
               "[service.reader]\nneeds = ['disk']\n" + resource("reader.r") +
               "[rule.replicas]\nservices = ['disk']\nnodes = ['n1', 'n2']\nstrict = true\n");
    CHECK(stacks(deployment) == Names{"disk.drbd", "disk.helper < disk.drbd",
                                      "db.data < disk.drbd:promoted disk.helper", "reader.r < disk.helper"});
    CHECK(deployment.affinities.groups == std::vector<Names>{{"db", "disk"}});
    const auto& drbd = deployment.resources[0];
    const auto& helper = deployment.resources[1];
    CHECK((drbd.is_promotable && drbd.wants_notifications));
    CHECK(!(helper.is_promotable || helper.wants_notifications));
    Values meta{{"clone", "0"},
                {"clone-max", "2"},
                {"clone-node-max", "1"},
                {"globally-unique", "false"},
                {"notify", "false"}};
    CHECK(helper.meta == meta);
    meta["notify"] = meta["promotable"] = "true";
    for (const auto* name : {"promoted-max", "promoted-node-max", "master-max", "master-node-max"})
        meta[name] = "1";
    CHECK(drbd.meta == meta);
}

TEST_CASE("DRBD's agent is told of two copies at most, however many nodes there are") {
    const auto deployment = deploy(std::string(three_nodes) + "[service.disk]\npromotable = true\n" +
                                   resource("disk.drbd", "linbit:drbd", "params.drbd_resource = 'r0'") +
                                   resource("disk.helper", "pacemaker:Dummy", "after = ['drbd']"));
    CHECK(deployment.resources[0].meta.at("clone-max") == "2");
    CHECK(deployment.resources[1].meta.at("clone-max") == "3");
}

TEST_CASE("only a lone resource that migrates, and is tied to nothing on one node, moves live") {
    const auto deployment =
        deploy(resource("lone.r") + resource("two.a") + resource("two.b") +
               mount("fixed.r", "/dev/vg/a", "/a") + "[service.all]\nclone = true\n" + resource("all.r") +
               "[service.guest]\nneeds = ['all']\n" + resource("guest.r") +
               "[service.upper]\nneeds = ['lower']\n" + resource("upper.r") + resource("lower.r"));
    Names live;
    for (const auto& [name, service] : deployment.services)
        if (service.moves_live)
            live.push_back(name);
    CHECK(live == Names{"guest", "lone"});
}

TEST_CASE("digests depend on the text's meaning alone") {
    const auto share = mount("s.share", "/srv/data/share", "/export");
    const auto data = mount("s.data", "/dev/vg/data", "/srv/data");
    const auto digest_of = [](const Deployment& deployment) { return deployment.services.at("s").digest; };
    const auto usual = digest_of(deploy(share + data));
    CHECK(usual == digest_of(deploy(data + share + resource("other.data"))));
    CHECK(usual == digest_of(deploy(share + data, false)));
    CHECK(usual == digest_of(deploy("\xEF\xBB\xBF" + replace_all(share + data, "\n", "\r\n"))));
    CHECK(usual != digest_of(deploy(share + replace_all(data, "xfs", "ext4"))));
    CHECK(digest_of(deploy(resource("s.r"))) !=
          digest_of(deploy("[service.s]\nclone = true\n" + resource("s.r"))));
    CHECK(only_resource("site:a", "params = { a = 'bc' }").digest !=
          only_resource("site:a", "params = { ab = 'c' }").digest);
}

TEST_CASE("only a reloadable parameter of an agent with reload-agent spares a restart") {
    const auto plain = only_resource("pacemaker:Dummy", "");
    const auto reloaded = only_resource("pacemaker:Dummy", "params.fake = 'x'");
    CHECK(plain.reload_action == "reload-agent");
    CHECK(plain.digest != reloaded.digest);
    CHECK(plain.restart_digest == reloaded.restart_digest);
    CHECK(plain.restart_digest != only_resource("pacemaker:Dummy", "params.state = '/run/x'").restart_digest);
    const auto old_style = only_resource("heartbeat:Dummy", "params.fake = 'x'");
    CHECK(old_style.reload_action.empty());
    CHECK(old_style.restart_digest == old_style.digest);
}

TEST_CASE("resources share a claim if they share their id or an identity") {
    const auto share_an_identity_key = [](const std::string& left, const std::string& right) {
        const auto ours = deploy(left).resources.at(0).identity_keys;
        return std::ranges::find_first_of(ours, deploy(right).resources.at(0).identity_keys) != ours.end();
    };
    const auto first = mount("s.r", "/dev/vg/a", "/a");
    CHECK(share_an_identity_key(first, mount("s.r", "/dev/vg/b", "/b")));
    CHECK(share_an_identity_key(first, mount("t.q", "/dev/mapper/vg-a", "/b")));
    CHECK(share_an_identity_key(first, mount("t.q", "/dev/vg/b", "/a/")));
    CHECK(!share_an_identity_key(first, mount("t.r", "/dev/vg/b", "/b")));
    CHECK(!share_an_identity_key(resource("s.r"), resource("t.r")));
}

TEST_CASE("an error gives no deployment, and a waiver helps only where the file still has a meaning") {
    const auto crossing =
        mount("a.share", "/srv/data/share", "/export") + mount("b.data", "/dev/vg/data", "/srv/data");
    CHECK_THROWS_AS(deploy(crossing), lint::UnsafeConfiguration);
    CHECK(stacks(deploy("# ocf-lint: allow stack-order share because of a test\n" + crossing)) ==
          Names{"a.share", "b.data"});
    const auto refuses_waiver = [](const std::string& rule, const std::string& text) {
        CHECK_THROWS_WITH_AS(deploy(fmt::format("# ocf-lint: allow {} because of a test\n{}", rule, text)),
                             doctest::Contains("takes no waiver"), lint::UnsafeConfiguration);
    };
    refuses_waiver("order-cycle r", resource("s.r", "pacemaker:Dummy", "after = ['r']"));
    refuses_waiver("unknown-reference q", resource("s.r", "pacemaker:Dummy", "after = ['q']"));
    refuses_waiver("invalid-role s", "[service.s]\npromotable = true\n" + resource("s.r"));
    refuses_waiver("affinity-conflict s",
                   resource("s.r") + "[rule.x]\nservices = ['s']\naffinity = 'apart'\n");
    CHECK_THROWS_AS(deploy("primitive p ocf:pacemaker:Dummy\n"), InputError);
}
