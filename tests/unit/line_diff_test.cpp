#include <ocfkit/lint/line_diff.hpp>

#include <algorithm>
#include <doctest/doctest.h>
#include <random>
#include <string>

using namespace ocfkit::lint;

TEST_CASE("the rows of a comparison make up both texts") {
    std::mt19937 random(1);
    const auto any_text = [&] {
        std::string text;
        for (auto count = random() % 30; count > 0; --count)
            text += std::to_string(random() % 20) + "\n";
        return text;
    };
    for (int round = 0; round < 500; ++round) {
        const auto before = any_text();
        const auto after = any_text() + (round % 2 == 0 ? "open" : "");
        std::string old_side;
        std::string new_side;
        for (const auto& row : compare_lines(before, after)) {
            old_side += row.mark != '+' ? row.text : "";
            new_side += row.mark != '-' ? row.text : "";
        }
        REQUIRE(old_side == before);
        REQUIRE(new_side == after);
    }
}

TEST_CASE("a moved line is one removal and one addition") {
    const auto rows = compare_lines("a\nb\n}\nc\n}\nd\n", "b\n}\nc\n}\nd\na\n");
    CHECK(std::ranges::count(rows, ' ', &Row::mark) == 5);
    CHECK(rows.size() == 7);
}
