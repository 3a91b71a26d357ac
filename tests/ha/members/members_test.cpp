#include "ha/members/src/cluster/node_list.hpp"
#include "ha/members/src/cluster/roster.hpp"
#include "ha/members/src/cluster/token.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/members.hpp>

#include <algorithm>
#include <doctest/doctest.h>
#include <random>

namespace ocfkit::ha::members {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string with_crlf(const std::string& text) {
    return replace_all(text, "\n", "\r\n");
}

void check_edits(std::string (*edit)(const std::string&, const std::string&), const Edits& edits) {
    for (const auto& [before, after] : edits) {
        CHECK(edit(before, "b") == after);
        CHECK(edit(after, "b") == after);
        CHECK(edit(with_crlf(before), "b") == with_crlf(after));
        CHECK(edit(std::string(byte_order_mark) + before, "b") == after);
    }
}

std::string garbled(std::string text, std::mt19937& random) {
    constexpr std::string_view letters = "\n\"'[]{},.#= -0ab\\\xff";
    for (auto changes = 1 + random() % 3; changes > 0; --changes)
        text.replace(random() % text.size(), random() % 3, random() % 3, letters[random() % letters.size()]);
    return text;
}

TEST_CASE("a node is added in the style of the list") {
    check_edits(
        with_node,
        {{"version = 1\n", "version = 1\n\n[cluster]\nnodes = [\"b\"]\n"},
         {"# ä\n[cluster] # us\nscheduler = 'basic'\n",
          "# ä\n[cluster] # us\nnodes = [\"b\"]\nscheduler = 'basic'\n"},
         {"version = 1\n[ 'cluster' ]", "version = 1\n[ 'cluster' ]\nnodes = [\"b\"]\n"},
         {"cluster = { scheduler = 'basic' }\n", "cluster = { nodes = [\"b\"], scheduler = 'basic' }\n"},
         {"cluster = {}\n", "cluster = { nodes = [\"b\"] }\n"},
         {"cluster.scheduler = 'basic'\n", "cluster.nodes = [\"b\"]\ncluster.scheduler = 'basic'\n"},
         {"[cluster]\nnodes = ['a'] # b]\n", "[cluster]\nnodes = ['a', \"b\"] # b]\n"},
         {"[cluster]\nnodes = ['a',]\n", "[cluster]\nnodes = ['a', \"b\",]\n"},
         {"[cluster]\nnodes = [\n\t'a' # one, ]\n]\n", "[cluster]\nnodes = [\n\t'a', # one, ]\n\t\"b\"\n]\n"},
         {"[cluster]\nnodes = [\n  'a', # one\n]\n", "[cluster]\nnodes = [\n  'a', # one\n  \"b\",\n]\n"}});
}

TEST_CASE("a node is removed with its table, and nothing else") {
    check_edits(
        without_node,
        {{"[cluster]\nnodes = ['a', 'b'] # b\n", "[cluster]\nnodes = ['a'] # b\n"},
         {"[cluster]\nnodes = ['b', 'bb']\n", "[cluster]\nnodes = ['bb']\n"},
         {"[cluster]\nnodes = ['a', 'b', 'c']\n", "[cluster]\nnodes = ['a', 'c']\n"},
         {"[cluster]\nnodes = [\n  'a', # one\n  'b'\n]\n", "[cluster]\nnodes = [\n  'a', # one\n]\n"},
         {"[cluster]\nnodes = [\n  'b', # two\n  'c',\n]\n", "[cluster]\nnodes = [\n  # two\n  'c',\n]\n"},
         {"cluster.nodes = ['a', 'b']\n[node.b.attributes]\nx = '''1\n2'''\n[node.a]\ncpu = 1\n"
          "[node.b]\n# kept\nfence_options = { ip = 'x' }\nfence_agent = [\n'x',\n]\n[rule.b]\nnodes = "
          "['b']\n",
          "cluster.nodes = ['a']\n[node.a]\ncpu = 1\n# kept\n[rule.b]\nnodes = ['b']\n"},
         {"cluster.nodes = ['a', 'b']\n[node]\nb.cpu = 1\na.cpu = 2\nb.memory = 1\n",
          "cluster.nodes = ['a']\n[node]\na.cpu = 2\n"},
         {"cluster.nodes = ['a', 'b']\nnode = { a = {}, b = {} }\n",
          "cluster.nodes = ['a']\nnode = { a = {}, b = {} }\n"}});
}

TEST_CASE("a garbled configuration is refused, or edited as any other") {
    std::mt19937 random(1);
    const std::string text = "[cluster] # c\nnodes = [\n 'a', # x\n \"b\" ,'c'\n]\n[node.b]\ncpu = 1\n";
    int edited = 0;
    for (int round = 0; round < 5000; ++round) {
        const auto input = garbled(text, random);
        std::vector<std::string> nodes;
        try {
            nodes = nodes_in(input);
        } catch (const InputError&) {
            continue;
        }
        if (std::ranges::count(nodes, "b") != 1)
            continue;
        CAPTURE(input);
        nodes.emplace_back("d");
        const auto grown = with_node(input, "d");
        REQUIRE(nodes_in(grown) == nodes);
        std::erase(nodes, "b");
        REQUIRE(nodes_in(without_node(grown, "b")) == nodes);
        ++edited;
    }
    CHECK(edited > 200);
}

TEST_CASE("a garbled roster or token is refused, or read as what it says") {
    const Roster roster{
        7, {{"n1", "192.0.2.1", false, "ab"}, {"w", "2001:db8::1", true, "cd"}}, {{"ef", 9, ""}}};
    const Token token{std::string(32, 'a'), std::string(32, '0')};
    CHECK(decode_roster(encode(roster), "") == roster);
    CHECK(parse_token(" " + token.text() + "\r\n").secret == token.secret);
    CHECK_THROWS_AS(decode_roster(replace_all(encode(roster), "\"format\":1", "\"format\":2"), ""),
                    InputError);
    std::mt19937 random(2);
    for (int round = 0; round < 5000; ++round) {
        try {
            const auto read = decode_roster(garbled(encode(roster), random), "roster");
            CHECK(decode_roster(encode(read), "") == read);
        } catch (const InputError& error) {
            CHECK(error.file == "roster");
        }
        try {
            const auto read = parse_token(garbled(token.text(), random));
            CHECK(is_hex_secret(read.secret));
        } catch (const Refused& refusal) {
            CHECK(std::string_view(refusal.what()).find("0000") == npos);
        }
    }
}

} // namespace
} // namespace ocfkit::ha::members
