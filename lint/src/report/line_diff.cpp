#include "line_diff.hpp"

#include <algorithm>
#include <dtl/dtl.hpp>

namespace ocfkit::lint {
namespace {

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

} // namespace

std::vector<Row> compare_lines(std::string_view before, std::string_view after) {
    dtl::Diff<std::string_view> diff(lines_of(before), lines_of(after));
    diff.compose();
    std::vector<Row> rows;
    for (const auto& [line, change] : diff.getSes().getSequence())
        rows.push_back({change.type == dtl::SES_ADD      ? '+'
                        : change.type == dtl::SES_DELETE ? '-'
                                                         : ' ',
                        line});
    // Readers expect the old lines of a change before the new ones.
    for (auto start = rows.begin(); start != rows.end();) {
        const auto end = std::ranges::find(start + 1, rows.end(), ' ', &Row::mark);
        std::stable_partition(start, end, [](const Row& row) { return row.mark != '+'; });
        start = end;
    }
    for (std::size_t at = 1; at < rows.size(); ++at) {
        const auto& last = rows[at - 1];
        rows[at].old_before = last.old_before + (last.mark != '+' ? 1 : 0);
        rows[at].new_before = last.new_before + (last.mark != '-' ? 1 : 0);
    }
    return rows;
}

} // namespace ocfkit::lint
