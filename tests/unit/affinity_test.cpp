#include <ocfkit/deployment/affinity.hpp>

#include <doctest/doctest.h>

using namespace ocfkit;

namespace {

using Cause = AffinityConflict::Cause;
using Indices = std::vector<std::size_t>;
using Names = std::vector<std::string>;
using Rules = std::vector<AffinityRule>;

AffinityRule on(Names services, std::vector<RankedNode> nodes) {
    return {.services = std::move(services), .nodes = std::move(nodes)};
}

AffinityRule together(Names services) {
    return {.kind = AffinityRule::Kind::together, .services = std::move(services)};
}

AffinityRule apart(Names services) {
    return {.kind = AffinityRule::Kind::apart, .services = std::move(services)};
}

void check_conflict(const Rules& rules, Cause cause, const Indices& blamed, const Indices& against) {
    const auto conflicts = find_conflicts(rules, 3);
    REQUIRE(conflicts.size() == 1);
    CHECK(conflicts[0].cause == cause);
    CHECK(conflicts[0].rules == blamed);
    CHECK(conflicts[0].against == against);
}

} // namespace

TEST_CASE("each check blames the rules that take part") {
    check_conflict({on({"a"}, {{"n1"}}), on({"b"}, {{"n1"}}), on({"a"}, {{"n1"}})}, Cause::several_node_rules,
                   {0, 2}, {});
    check_conflict({together({"a"})}, Cause::too_few_services, {0}, {});
    check_conflict({apart({"a", "b", "c"}), apart({"a", "b", "c", "d"})}, Cause::too_many_services, {1}, {});
    check_conflict({together({"a", "b"}), together({"b", "c"}), apart({"a", "c"}), apart({"a", "x"})},
                   Cause::together_and_apart, {2}, {0, 1});
    check_conflict({apart({"a", "b"}), on({"a"}, {{"n1", 1}, {"n2"}}), on({"b"}, {{"n3"}})},
                   Cause::unequal_priorities, {0}, {1, 2});
    check_conflict({together({"a", "b"}), together({"b", "c"}), on({"a"}, {{"n1"}}), on({"c"}, {{"n1"}})},
                   Cause::group_placed_twice, {0, 1}, {2, 3});
    check_conflict({apart({"a", "b", "c"}), on({"a"}, {{"n1"}}), on({"b"}, {{"n1"}})},
                   Cause::too_few_nodes_listed, {0}, {1, 2});
}

TEST_CASE("rules that just fit are kept") {
    CHECK(find_conflicts(Rules{apart({"a", "b", "c"}), on({"a"}, {{"n1", 1}}), on({"b"}, {{"n2", 2}})}, 3)
              .empty());
}

TEST_CASE("bundles merge in full, whatever the order") {
    const auto result = resolve_affinities(
        Rules{together({"1", "4"}), together({"2", "3"}), together({"3", "4"}), together({"5", "6"})}, 3);
    CHECK(result.groups == std::vector<Names>{Names{"1", "2", "3", "4"}, Names{"5", "6"}});
}

TEST_CASE("separation is inferred once, from the written rules") {
    const auto result =
        resolve_affinities(Rules{together({"a", "b"}), together({"c", "d"}), apart({"a", "c"})}, 3);
    CHECK(result.services.at("a").apart == std::set<std::string>{"c", "d"});
    CHECK(result.services.at("b").apart == std::set<std::string>{"c"});
    CHECK(result.services.at("d").apart == std::set<std::string>{"a"});
}

TEST_CASE("a node rule covers its bundle, and a dropped rule nothing") {
    Rules rules{together({"a", "b"}), on({"b"}, {{"n1", 2}}), on({"x"}, {{"n1"}}), on({"x"}, {{"n2"}})};
    const auto result = resolve_affinities(rules, 3);
    CHECK(result.services.at("a").node_rule == std::size_t{1});
    CHECK_FALSE(result.services.contains("x"));
    CHECK(priority_on(rules[1], "n1") == 2);
    CHECK(priority_on(rules[1], "n2") == -1);
    rules[1].strict = true;
    CHECK_FALSE(priority_on(rules[1], "n2"));
}
