// Failure policies, attributes, alerts, secrets and orders on their way into a deployment.
#include "deploying.hpp"

using namespace ocfkit;
using namespace ocfkit::deploying;
using namespace std::chrono_literals;

TEST_CASE("a service's failure policy arrives, and its defaults are the engine's") {
    const auto services =
        deploy("[service.a]\nmax_failures = 0\nfailure_window = '2min'\nerror_expiry = '1h'\n" +
               resource("a.r") + resource("b.r"))
            .services;
    CHECK(services.at("a").max_failures == 0);
    CHECK(services.at("a").failure_window == 2min);
    CHECK(services.at("a").error_expiry == 1h);
    CHECK(services.at("b").max_failures == 3);
    CHECK(services.at("b").failure_window == 10min);
    CHECK(services.at("b").error_expiry == 0s);
}

TEST_CASE("a resource's failure policy arrives, and restarts nothing") {
    const auto plain = only_resource("pacemaker:Dummy", "");
    const auto watched =
        only_resource("pacemaker:Dummy", "on_fail = 'report'\ntolerated_failures = 2\ncheck_level = 10");
    CHECK(watched.on_fail == OnFail::report);
    CHECK(watched.tolerated_failures == 2);
    CHECK(watched.check_level == 10);
    CHECK(watched.digest == plain.digest);
    CHECK(plain.on_fail == OnFail::restart);
    CHECK(!plain.check_level);
    CHECK(only_resource("pacemaker:Dummy", "on_fail = 'move'").on_fail == OnFail::move);
    CHECK(only_resource("pacemaker:Dummy", "on_fail = 'stop'").on_fail == OnFail::stop);
}

TEST_CASE("the file of a secret counts for the digest, and is no parameter") {
    const auto one = only_resource("pacemaker:Dummy", "secrets = { passwd = '/a' }");
    CHECK(one.secrets == Values{{"passwd", "/a"}});
    CHECK(one.parameters.empty());
    for (const char* other : {"", "secrets = { passwd = '/b' }", "params = { passwd = '/a' }"})
        CHECK(one.digest != only_resource("pacemaker:Dummy", other).digest);
}

TEST_CASE("a node's attributes and fence secrets, and alerts, arrive") {
    const auto deployment = deploy(std::string(three_nodes) + R"(
[node.n1]
attributes = { site = "east", rack = 4 }
fence_agent = "fence_ipmilan"
fence_secrets = { password = "/etc/ipmi" }
[alert.mail]
program = "/bin/mailer"
recipient = "ops@example.org"
params = { sender = "ha" }
[alert.quick]
program = "/bin/true"
timeout = "2s"
)");
    CHECK(deployment.nodes[0].attributes == Values{{"rack", "4"}, {"site", "east"}});
    CHECK(deployment.nodes[0].fence_secrets == Values{{"password", "/etc/ipmi"}});
    REQUIRE(deployment.alerts.size() == 2);
    CHECK(deployment.alerts[0].name == "mail");
    CHECK(deployment.alerts[0].program == "/bin/mailer");
    CHECK(deployment.alerts[0].recipient == "ops@example.org");
    CHECK(deployment.alerts[0].parameters == Values{{"sender", "ha"}});
    CHECK(deployment.alerts[0].timeout == 30s);
    CHECK(deployment.alerts[1].timeout == 2s);
}

TEST_CASE("a rule's tests go to its services, and only its nodes make an affinity rule") {
    const auto deployment = deploy(three_nodes + resource("a.r") + resource("b.r") + R"(
[rule.gateway]
services = ["a", "b"]
require = ["pingd>0"]
dampen = "5s"
[rule.home]
services = ["a"]
nodes = ["n1"]
prefer = ["site = east", "rack != 4"]
)");
    REQUIRE(deployment.rules.size() == 1);
    CHECK(deployment.rules[0].id == "home");
    const auto& a = deployment.services.at("a");
    REQUIRE(a.required.size() == 1);
    CHECK(a.required[0].text() == "pingd > 0");
    CHECK(a.required[0].rule == "gateway");
    CHECK(a.required[0].dampen == 5s);
    REQUIRE(a.preferred.size() == 2);
    CHECK(a.preferred[0].dampen == 20s);
    CHECK(a.preferred[1].text() == "rack != 4");
    CHECK(a.preferred[1].rule == "home");
    CHECK(deployment.services.at("b").required == a.required);
    CHECK(deployment.services.at("b").preferred.empty());
}

TEST_CASE("a service's 'after' neither stacks nor colocates") {
    const auto deployment =
        deploy(three_nodes + std::string("[service.a]\nafter = ['b']\n") + resource("a.r") + resource("b.r"));
    CHECK(deployment.services.at("a").after == Names{"b"});
    CHECK(stacks(deployment) == Names{"a.r", "b.r"});
    CHECK(deployment.rules.empty());
}

TEST_CASE("an ordered service starts its resources as written") {
    for (const char* kind : {"", "clone = true\n"})
        CHECK(stacks(deploy(std::string("[service.s]\nordered = true\n") + kind + resource("s.z") +
                            resource("s.a") + resource("s.m"))) == Names{"s.z", "s.a < s.z", "s.m < s.a"});
}

TEST_CASE("a multi-primary service is a clone that promotes every copy") {
    const auto deployment = deploy(
        three_nodes + std::string("[service.db]\npromotable = true\nmulti_primary = true\n") +
            resource("db.r", "site:ring") + "[service.app]\nneeds = ['db:promoted']\n" + resource("app.r") +
            "[service.proxy]\nclone = true\nneeds = ['db:promoted']\n" + resource("proxy.r"),
        true, {OCFKIT_SOURCE "/tests/unit/overlays"});
    CHECK(deployment.services.at("db").kind == ServiceKind::clone);
    CHECK(deployment.services.at("db").promotes_all);
    CHECK(deployment.services.at("app").needs.at(0).promoted);
    CHECK(deployment.rules.empty());
    CHECK(stacks(deployment) == Names{"db.r", "app.r < db.r:promoted", "proxy.r < db.r:promoted"});
    CHECK(deployment.resources[0].is_promotable);
    for (const char* name : {"clone-max", "promoted-max", "master-max"})
        CHECK(deployment.resources[0].meta.at(name) == "3");
    CHECK(deployment.resources[0].meta.at("promotable") == "true");
}
