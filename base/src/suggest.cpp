#include <ocfkit/base/suggest.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <numeric>

namespace ocfkit {
namespace {

constexpr std::size_t longest_name = 128;

std::string fold(std::string_view name) {
    return replace_all(lower(name), "-", "_");
}

/// Edit distance in which swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    auto above = row;
    auto two_above = row;
    for (std::size_t i = 1; i <= left.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= right.size(); ++j) {
            const std::size_t change = left[i - 1] == right[j - 1] ? 0 : 1;
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

std::optional<std::string> nearest(std::string_view name, const std::vector<std::string>& known,
                                   std::size_t most_edits) {
    if (name.size() > longest_name)
        return std::nullopt;
    const auto folded = fold(name);
    std::optional<std::string> best;
    auto to_beat = most_edits + 1;
    for (const auto& candidate : known) {
        if (std::max(candidate.size(), name.size()) - std::min(candidate.size(), name.size()) >= to_beat)
            continue;
        if (const auto edits = edit_distance(folded, fold(candidate)); edits < to_beat) {
            to_beat = edits;
            best = candidate;
        }
    }
    return best;
}

} // namespace

std::optional<std::string> near_miss(std::string_view name, const std::vector<std::string>& known) {
    return nearest(name, known, name.size() < 4 ? 0 : name.size() < 9 ? 1 : 2);
}

std::optional<std::string> closest(std::string_view name, const std::vector<std::string>& known) {
    if (auto best = nearest(name, known, std::min<std::size_t>((name.size() + 1) / 3, 3)))
        return best;
    if (name.size() >= 3)
        for (const auto& candidate : known)
            if (fold(candidate).find(fold(name)) != std::string::npos)
                return candidate;
    return std::nullopt;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& known) {
    const auto guess = closest(name, known);
    return guess ? "; did you mean '" + *guess + "'?" : "";
}

} // namespace ocfkit
