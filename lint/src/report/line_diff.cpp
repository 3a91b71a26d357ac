#include <ocfkit/lint/line_diff.hpp>

#include <algorithm>
#include <span>
#include <unordered_map>

namespace ocfkit::lint {
namespace {

using Lines = std::span<const std::string_view>;
using Match = std::pair<std::size_t, std::size_t>;

constexpr int deepest_search = 8;

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// The longest run of lines that stand once in each text, and in the same order.
std::vector<Match> anchors_of(Lines before, Lines after) {
    struct Count {
        int before = 0;
        int after = 0;
        std::size_t place = 0;
    };
    std::unordered_map<std::string_view, Count> counts;
    for (const auto line : before)
        ++counts[line].before;
    for (std::size_t at = 0; at < after.size(); ++at) {
        ++counts[after[at]].after;
        counts[after[at]].place = at;
    }
    std::vector<Match> ends; // of the best run of each length
    std::vector<Match> previous(before.size());
    for (std::size_t at = 0; at < before.size(); ++at)
        if (const auto& count = counts[before[at]]; count.before == 1 && count.after == 1) {
            const auto slot = std::ranges::lower_bound(ends, count.place, {}, &Match::second);
            previous[at] = slot != ends.begin() ? slot[-1] : Match();
            (slot != ends.end() ? *slot : ends.emplace_back()) = {at, count.place};
        }
    for (auto length = ends.size(); length > 1; --length)
        ends[length - 2] = previous[ends[length - 1].first];
    return ends;
}

class Comparison {
public:
    std::vector<Row> rows;

    void compare(Lines before, Lines after, int depth) {
        const auto head = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
        add(' ', before.first(head));
        before = before.subspan(head);
        after = after.subspan(head);
        const auto tail = static_cast<std::size_t>(
            std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
            before.rbegin());
        const auto old_part = before.first(before.size() - tail);
        const auto new_part = after.first(after.size() - tail);
        auto anchors = depth < deepest_search ? anchors_of(old_part, new_part) : std::vector<Match>();
        if (anchors.empty()) {
            add('-', old_part);
            add('+', new_part);
        } else {
            anchors.emplace_back(old_part.size(), new_part.size());
            Match from;
            for (const auto& to : anchors) {
                compare(old_part.subspan(from.first, to.first - from.first),
                        new_part.subspan(from.second, to.second - from.second), depth + 1);
                from = to;
            }
        }
        add(' ', before.last(tail));
    }

private:
    void add(char mark, Lines lines) {
        for (const auto line : lines) {
            rows.push_back({mark, line, old_count_, new_count_});
            old_count_ += mark != '+' ? 1 : 0;
            new_count_ += mark != '-' ? 1 : 0;
        }
    }

    std::size_t old_count_ = 0;
    std::size_t new_count_ = 0;
};

} // namespace

std::vector<Row> compare_lines(std::string_view before, std::string_view after) {
    Comparison comparison;
    comparison.compare(lines_of(before), lines_of(after), 0);
    return std::move(comparison.rows);
}

} // namespace ocfkit::lint
