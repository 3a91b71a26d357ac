#include "random/shrink.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::ha::sim {
namespace {

using Lines = std::vector<std::string_view>;

/// A kind of piece: the lines that can begin one, and those that end it.
struct Grain {
    bool (*begins)(std::string_view line);
    bool (*ends)(std::string_view line);
};

bool is_divider(std::string_view line) {
    return line.starts_with("---");
}

bool is_table(std::string_view line) {
    return line.starts_with('[');
}

bool is_outer_table(std::string_view line) {
    return is_table(line) && std::ranges::count(line, '.') < 2;
}

bool is_any(std::string_view /*line*/) {
    return true;
}

constexpr std::array grains{
    Grain{[](std::string_view line) { return line.starts_with("at "); }, is_any},
    Grain{[](std::string_view line) { return line.starts_with("--- "); }, is_divider},
    Grain{is_outer_table, [](std::string_view line) { return is_outer_table(line) || is_divider(line); }},
    Grain{is_table, [](std::string_view line) { return is_table(line) || is_divider(line); }},
    Grain{[](std::string_view line) {
              return !is_table(line) && !is_divider(line) && !line.starts_with("version") &&
                     !line.starts_with("agent");
          },
          is_any},
};

/// Without every piece that begins so, in whichever configuration it is.
Lines without(const Lines& lines, const Grain& grain, std::string_view beginning) {
    Lines rest;
    bool is_inside = false;
    for (const auto line : lines) {
        is_inside = line == beginning || (is_inside && !grain.ends(line));
        if (!is_inside)
            rest.push_back(line);
    }
    return rest;
}

std::string text_of(const Lines& lines) {
    std::string text;
    for (const auto line : lines)
        text.append(is_outer_table(line) || is_divider(line) ? "\n" : "").append(line).append("\n");
    return text;
}

} // namespace

std::string shrink(const std::string& scenario, const std::function<bool(const std::string&)>& still_fails) {
    auto lines = split(scenario, "\n");
    for (std::size_t before = 0; before != lines.size();) {
        before = lines.size();
        for (const auto& grain : grains)
            for (auto place = lines.size(); place-- > 0;) {
                if (place >= lines.size() || !grain.begins(lines[place]))
                    continue;
                if (auto rest = without(lines, grain, lines[place]); still_fails(text_of(rest)))
                    lines = std::move(rest);
            }
    }
    return text_of(lines);
}

} // namespace ocfkit::ha::sim
