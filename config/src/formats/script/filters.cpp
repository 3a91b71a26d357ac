#include "filters.hpp"

#include "scanning.hpp"
#include "syntax/lines.hpp"
#include "text.hpp"

#include <algorithm>

namespace ocfkit::config::script {
namespace {

/// The field of this number, from 1, of each line. Without a separator, any run of blanks is one.
std::optional<std::string> fields_at(std::string_view input, std::optional<std::int64_t> number,
                                     std::string_view separator) {
    if (number.value_or(0) < 1 || separator.size() > 1)
        return std::nullopt;
    std::string output;
    while (!input.empty()) {
        auto line = separator.empty() ? trim(take_line(input)) : take_line(input);
        const auto ends = separator.empty() ? blanks : separator;
        for (auto left = *number; left > 1 && !line.empty(); --left) {
            line.remove_prefix(std::min(line.find_first_of(ends), line.size() - 1) + 1);
            line = separator.empty() ? trim(line) : line;
        }
        output.append(line.substr(0, line.find_first_of(ends))).append("\n");
    }
    return output;
}

} // namespace

std::optional<std::string> filtered(std::span<const Word> words, std::string_view input) {
    if (has_unknown(input) || words.size() < 2)
        return std::nullopt;
    if (words[0].text.ends_with("tr")) {
        const auto from = unescaped(words[1].text);
        const auto to = unescaped(words.back().text);
        return words.size() == 3 && from.size() == 1 && to.size() == 1
                   ? std::optional(replace_all(std::string(input), from, to))
                   : std::nullopt;
    }
    TextMap<std::string> options;
    for (std::size_t at = 1; at < words.size(); ++at)
        if (const auto& word = words[at].text; !word.starts_with('-'))
            options[""] += replace_all(word, " ", "");
        else
            options[word.substr(0, 2)] = word.size() > 2 || at + 1 == words.size()
                                             ? word.substr(std::min<std::size_t>(word.size(), 2))
                                             : words[++at].text;
    if (words[0].text.ends_with("cut")) {
        // It passes a line without the separator whole.
        const auto separator = options["-d"];
        const auto number = parse_integer(options["-f"]);
        return options.size() == 2 && !separator.empty() && input.find(separator) != npos
                   ? fields_at(input, number, separator)
                   : std::nullopt;
    }
    const auto separator = options["-F"];
    const auto program = options[""];
    return options.size() == 2 && program.starts_with("{print$") && program.ends_with('}')
               ? fields_at(input, parse_integer(program.substr(7, program.size() - 8)),
                           separator == " " ? "" : separator)
               : std::nullopt;
}

} // namespace ocfkit::config::script
