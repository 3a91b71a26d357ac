#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/sameness.hpp>

#include <algorithm>
#include <doctest/doctest.h>

using namespace ocfkit;
using namespace ocfkit::profiles;

namespace {

/// The lock keys of "TYPE name=value ...", a heartbeat agent unless `metadata` is given.
std::vector<LockKey> keys_of(std::string_view call, const std::optional<std::string>& metadata = {}) {
    const auto words = split(call);
    std::vector<Argument> arguments;
    for (const auto word : std::span(words).subspan(1))
        arguments.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
    const auto agent = Knowledge().learn("ocf:heartbeat:" + std::string(words[0]), metadata);
    return lock_keys(instantiate(agent, arguments, {call}));
}

bool exclude(std::string_view left, std::string_view right, const std::optional<std::string>& metadata = {}) {
    const auto theirs = keys_of(right, metadata);
    return std::ranges::any_of(keys_of(left, metadata), [&](const LockKey& ours) {
        return std::ranges::any_of(theirs, [&](const LockKey& other) { return conflict(ours, other); });
    });
}

std::string metadata_with(const std::string& parameters, const std::string& special = "") {
    return "<resource-agent name='x'><parameters>" + parameters + "</parameters>" + special +
           "</resource-agent>";
}

/// Whether its profile gives a key when each parameter in its metadata has this value.
bool has_declared_key(const Agent& agent, std::string_view value) {
    std::vector<Argument> arguments;
    for (const auto& parameter : agent.metadata->parameters)
        arguments.push_back({parameter.name, value});
    return instantiate(agent, arguments, {"id"}).keys.front().declared != nullptr;
}

} // namespace

TEST_CASE("every bundled overlay fits the grammar") {
    const auto files = files_beneath(OCFKIT_SOURCE "/profiles/overlays");
    CHECK(files.size() > 52);
    CHECK_NOTHROW(Knowledge({OCFKIT_SOURCE "/profiles/overlays"}));
}

TEST_CASE("every catalogued agent loads, and can be started") {
    const auto names = catalogued_agents();
    CHECK(names.size() > 150);
    for (const auto& name : names) {
        const auto agent = Knowledge().learn(name, {});
        REQUIRE_MESSAGE(agent.metadata, name);
        CHECK_MESSAGE(agent.metadata->offers("start"), name);
    }
}

// An instance always has some key, since its metadata is the last resort. So a misspelt name in an overlay
// would go unnoticed, and leave the agent with a weaker identity than the overlay means to give.
TEST_CASE("the identity that a profile declares can be made from its agent's own parameters") {
    std::size_t checked = 0;
    for (const auto& name : catalogued_agents()) {
        const auto agent = Knowledge().learn(name, {});
        if (agent.profile.identities.empty())
            continue;
        const bool has_key = has_declared_key(agent, "/dev/vg/lv") || has_declared_key(agent, "192.0.2.1") ||
                             has_declared_key(agent, "1");
        CHECK_MESSAGE(has_key, name);
        ++checked;
    }
    CHECK(checked > 50);
}

TEST_CASE("instances that disturb each other share a lock") {
    const std::vector<std::pair<std::string, std::string>> pairs{
        {"IPaddr ip=192.0.2.1", "IPaddr2 ip=192.0.2.1 cidr_netmask=24"},
        {"IPv6addr ipv6addr=2001:db8::1", "IPaddr2 ip=2001:DB8:0::1"},
        {"Filesystem directory=/a device=/dev/vg/lv", "Filesystem directory=/b device=/dev/mapper/vg-lv"},
        {"Filesystem directory=/a device=/dev/sda", "Filesystem directory=/a/b device=/dev/sdb"},
        {"Filesystem directory=/a device=/dev/sda", "Filesystem directory=/b device=/a/x options=ro,bind"},
        {"LVM-activate vgname=pool lvname=a", "LVM-activate vgname=pool lvname=b"},
        {"LVM volgrpname=pool", "LVM-activate vgname=pool"},
        {"iSCSITarget implementation=lio-t iqn=a",
         "iSCSILogicalUnit implementation=lio-t target_iqn=b lun=1"}};
    for (const auto& [left, right] : pairs)
        CHECK_MESSAGE(exclude(left, right), left, " | ", right);
}

TEST_CASE("unrelated instances share none") {
    const std::vector<std::pair<std::string, std::string>> pairs{
        {"IPaddr2 ip=192.0.2.1", "IPaddr2 ip=192.0.2.2"},
        {"Filesystem directory=/data device=/dev/sda", "Filesystem directory=/database device=/dev/sdb"},
        {"Filesystem directory=/a device=tmpfs fstype=tmpfs",
         "Filesystem directory=/b device=tmpfs fstype=tmpfs"},
        {"Filesystem directory=/b device=/a options=bind", "Filesystem directory=/c device=/a options=bind"},
        {"LVM-activate vgname=one", "LVM-activate vgname=two"}};
    for (const auto& [left, right] : pairs)
        CHECK_MESSAGE(!exclude(left, right), left, " | ", right);
}

TEST_CASE("without a profile, identity comes from unique-group, then unique, then all parameters") {
    const auto grouped =
        metadata_with("<parameter name='a' unique-group='g'/><parameter name='b' unique='1'/>");
    CHECK(exclude("New a=1 b=1", "New a=1 b=2", grouped));
    CHECK(!exclude("New a=1 b=1", "New a=2 b=1", grouped));
    const auto unique = metadata_with("<parameter name='a' unique='1'/><parameter name='b'/>");
    CHECK(exclude("New a=1 b=1", "New a=1 b=2", unique));
    const auto plain =
        metadata_with("<parameter name='a'/><parameter name='b'><content default='2'/></parameter>");
    CHECK(exclude("New a=1", "New b=2 a=1", plain));
    CHECK(!exclude("New a=1", "New a=1 b=3", plain));
}

TEST_CASE("an agent's own declaration beats the bundled overlay") {
    const auto own = metadata_with("<parameter name='ip'/><parameter name='nic'/>",
                                   "<special tag='stackable-1'><stackable version='1'><parameter name='nic'/>"
                                   "<identity kind='card' of='nic' scope='node'/></stackable></special>");
    CHECK(exclude("IPaddr2 ip=192.0.2.1 nic=a", "IPaddr2 ip=192.0.2.2 nic=a", own));
    CHECK(!exclude("IPaddr2 ip=192.0.2.1 nic=a", "IPaddr2 ip=192.0.2.1 nic=b", own));
}

TEST_CASE("a faulty declaration is refused") {
    for (const std::string body :
         {"<identity kind='k' of='undefined' scope='node'/>", "<identiti/>",
          "<parameter name='a' type='colour'/>", "<value name='v' text='x' match='('/>"}) {
        const auto metadata = metadata_with("", "<special tag='stackable-1'><stackable version='1'>" + body +
                                                    "</stackable></special>");
        CHECK_THROWS_AS_MESSAGE(keys_of("New", metadata), InputError, body);
    }
}
