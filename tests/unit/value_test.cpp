#include <ocfkit/profiles/value.hpp>

#include <doctest/doctest.h>
#include <random>
#include <vector>

using namespace ocfkit::profiles;

namespace values {
namespace {

using enum ValueType; // not at global scope, where `link` is a function

struct Pair {
    ValueType type;
    std::string left;
    std::string right;
};

} // namespace

TEST_CASE("spellings of one value are equal") {
    const std::vector<Pair> pairs{{path, "/a//b/", "/a/b"},
                                  {path, "/a/./c/../b", "/a/b"},
                                  {path, "/..", "/"},
                                  {path, "/var/run/x.pid", "/run/x.pid"},
                                  {device, "/dev/mapper/vg-lv", "/dev/vg/lv"},
                                  {device, "/dev/mapper/my--vg-my--lv", "/dev/my-vg/my-lv"},
                                  {device, "LABEL=data", "-L data"},
                                  {device, "UUID=0A1B2C3D-0000-4000-8000-000000000001",
                                   "/dev/disk/by-uuid/0a1b2c3d-0000-4000-8000-000000000001"},
                                  {device, "/dev/drbd/by-res/r0", "/dev/drbd/by-res/r0/0"},
                                  {address, "2001:DB8:0:0::1", "2001:db8::1"},
                                  {network, "192.0.2.77/255.255.255.0", "192.0.2.0/24"},
                                  {host, "DB.example", "db.example"},
                                  {boolean, "yes", "1"},
                                  {port, "080", "80"},
                                  {duration, "1min", "60"}};
    for (const auto& [type, left, right] : pairs) {
        CHECK(normalise(type, left).text == normalise(type, right).text);
        CHECK(normalise(type, left).valid);
    }
}

TEST_CASE("different values stay different") {
    const std::vector<Pair> pairs{{path, "/srv/Data", "/srv/data"},
                                  {path, "/var/runner", "/runner"},
                                  {device, "/dev/mapper/a--b", "/dev/a/b"},
                                  {address, "192.0.2.1", "192.0.2.10"},
                                  {boolean, "Yes", "yes"}, // the agents' shell library takes "Yes" as false
                                  {string, "a", "A"}};
    for (const auto& [type, left, right] : pairs)
        CHECK(normalise(type, left).text != normalise(type, right).text);
}

TEST_CASE("what is not of its type") {
    const std::vector<std::pair<ValueType, std::string>> wrong{
        {path, "srv/data"},        {device, "sda"},          {address, "192.0.2.256"},
        {address, "192.0.2.1/24"}, {network, "10.0.0.0/33"}, {port, "0"},
        {port, "65536"},           {integer, "1.5"},         {boolean, "maybe"}};
    for (const auto& [type, text] : wrong)
        CHECK_MESSAGE(!normalise(type, text).valid, text);
}

TEST_CASE("containment goes by whole components") {
    CHECK(path_contains("/srv/data", "/srv/data/app"));
    CHECK(path_contains("/", "/srv"));
    CHECK(!path_contains("/srv/data", "/srv/database"));
    CHECK(enclosing(device, "/dev/loop0p1") == "/dev/loop0");
    CHECK(enclosing(network, "192.0.2.128/25") == "192.0.2.0/24");
    CHECK(!enclosing(path, "/"));
}

TEST_CASE("a normal form is its own normal form, and climbing from it ends") {
    const std::vector<std::string> pieces{"/",  "/", "/dev", "/mapper/", "..",   ".",    "a",
                                          "--", "-", "p1",   "0",        "/var", "/run", "/drbd/by-res/"};
    std::mt19937 random(1);
    for (int round = 0; round < 5000; ++round) {
        std::string text = "/";
        for (auto count = random() % 8; count > 0; --count)
            text += pieces[random() % pieces.size()];
        for (const auto type : {path, device}) {
            const auto normal = normalise(type, text).text;
            REQUIRE_MESSAGE(normalise(type, normal).text == normal, text);
            for (auto at = normal; enclosing(type, at); at = enclosing(type, at).value())
                REQUIRE(enclosing(type, at).value().size() < at.size());
        }
    }
}

} // namespace values
