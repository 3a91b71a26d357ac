#include "deploying.hpp"

#include <random>

using namespace ocfkit;
using namespace ocfkit::deploying;

namespace {

std::string address(const std::string& id, int number, const std::string& more = "") {
    return resource(id, "heartbeat:IPaddr2",
                    fmt::format("params = {{ ip = '10.0.{}.{}' }}\n{}", number / 200, number % 200, more));
}

bool lies_on(const Deployment& deployment, const DeployedResource& upper, const std::string& id) {
    return std::ranges::any_of(upper.lowers, [&](const auto& link) {
        const auto& lower = deployment.resources[link.resource];
        return lower.id == id || lies_on(deployment, lower, id);
    });
}

} // namespace

TEST_CASE("a server starts after the mounts and addresses of its own service") {
    CHECK(stacks(deploy(
              resource("s.web", "heartbeat:nginx") + "[service.s.resource.unit]\nagent = 'systemd:a'\n" +
              mount("s.data", "/dev/vg/data", "/srv") + address("s.ip", 1) + address("t.ip", 2) +
              resource("s.cloud", "heartbeat:awsvip", "params = { secondary_private_ip = '10.1.1.1' }"))) ==
          Names{"s.data", "s.ip", "s.cloud", "s.web < s.data s.ip s.cloud", "s.unit < s.data s.ip s.cloud",
                "t.ip"});
}

TEST_CASE("a mount unit is a mount") {
    CHECK(stacks(deploy(resource("s.web") + mount("s.inner", "/dev/vg/inner", "/srv/my-data/inner") +
                        "[service.s.resource.outer]\nagent = 'systemd:srv-my\\x2ddata.mount'\n")) ==
          Names{"s.outer", "s.inner < s.outer", "s.web < s.inner"});
}

TEST_CASE("'after' and profiles beat the default order") {
    CHECK(stacks(deploy(address("s.ip", 1, "after = ['db']") + resource("s.db") + resource("s.web") +
                        mount("s.data", "/dev/vg/data", "/srv"))) ==
          Names{"s.data", "s.db < s.data", "s.ip < s.db", "s.web < s.ip s.data"});
    CHECK(stacks(deploy(resource("s.nfs", "heartbeat:nfsserver") + address("s.ip", 1))) ==
          Names{"s.nfs", "s.ip"});
}

TEST_CASE("the default order closes no loop, and leaves no server beside a base that it could follow") {
    std::mt19937 random(1);
    for (int round = 0; round < 60; ++round) {
        std::string text;
        Names names;
        for (int at = 0; at < 7; ++at) {
            Names earlier;
            std::ranges::copy_if(names, std::back_inserter(earlier),
                                 [&](const auto&) { return random() % 5 == 0; });
            const auto after = earlier.empty() ? "" : "after = ['" + join(earlier, "', '") + "']";
            const bool is_base = random() % 2 == 0;
            const auto id = "s." + names.emplace_back(fmt::format("{}{}", is_base ? "base" : "server", at));
            text.insert(0, is_base ? address(id, at, after) : resource(id, "pacemaker:Dummy", after));
        }
        CAPTURE(text);
        const auto deployment = deploy(text);
        const auto is_base = [](const DeployedResource& one) { return one.id.starts_with("s.base"); };
        for (const auto& server : deployment.resources) {
            const auto is_above = [&](const auto& base) {
                return is_base(base) && lies_on(deployment, base, server.id);
            };
            if (!is_base(server) && std::ranges::none_of(deployment.resources, is_above))
                for (const auto& base : deployment.resources)
                    CHECK((!is_base(base) || lies_on(deployment, server, base.id)));
        }
    }
}

TEST_CASE("the links of a very large service grow with its size, and not with the square") {
    std::string text;
    for (int at = 0; at < 40; ++at)
        text += address(fmt::format("s.ip{}", at), at) + resource(fmt::format("s.server{}", at));
    const auto deployment = deploy(text);
    std::size_t links = 0;
    for (const auto& one : deployment.resources)
        links += one.lowers.size();
    CHECK(links == 79);
    CHECK(lies_on(deployment, deployment.resources.back(), "s.ip0"));
}
