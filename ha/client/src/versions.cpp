// The configurations that the store keeps.

#include "connection.hpp"
#include "masking.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/lint/line_diff.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

constexpr std::size_t lines_of_context = 3;

std::variant<ConfigurationText, Refusal> kept_text(Connection& connection,
                                                   std::optional<std::uint64_t> version) {
    const auto versions = versions_in(connection.entries());
    if (versions.empty())
        return no_configuration();
    const auto wanted = version.value_or(versions.back().version);
    if (const auto about = std::ranges::find(versions, wanted, &ConfigurationVersion::version);
        about != versions.end())
        if (auto text = connection.text_of(*about))
            return ConfigurationText{wanted, std::move(*text)};
    return Refusal{Refusal::Kind::unknown_version, fmt::format("the store keeps no configuration {}", wanted),
                   "see 'ocf-ha config history'"};
}

std::string masked_text(const Connection& connection, const ConfigurationText& configuration) {
    return mask_configuration(
               Source(fmt::format("configuration {}", configuration.version), configuration.text),
               connection.validator().context())
        .text;
}

std::vector<std::string> lines_in(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const auto length = std::min(text.find('\n'), text.size() - 1) + 1;
        lines.emplace_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return lines;
}

/// The rows are those of the true texts, and the lines those of the masked ones.
std::string hunk_of(std::span<const lint::Row> rows, const std::vector<std::string>& old_lines,
                    const std::vector<std::string>& new_lines) {
    const auto range = [&](std::size_t before, char other_mark) {
        const auto count = std::ssize(rows) - std::ranges::count(rows, other_mark, &lint::Row::mark);
        return fmt::format("{},{}", before + (count > 0 ? 1 : 0), count);
    };
    auto text =
        fmt::format("@@ -{} +{} @@\n", range(rows[0].old_before, '+'), range(rows[0].new_before, '-'));
    for (const auto& row : rows) {
        const auto& lines = row.mark == '-' ? old_lines : new_lines;
        const auto at = row.mark == '-' ? row.old_before : row.new_before;
        const auto line = at < lines.size() ? lines[at] : ""; // the end of a masked value of several lines
        text += row.mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    return text;
}

std::string diff_of(const Connection& connection, const ConfigurationText& before,
                    const ConfigurationText& after) {
    if (before.text == after.text)
        return "";
    const auto old_lines = lines_in(masked_text(connection, before));
    const auto new_lines = lines_in(masked_text(connection, after));
    const auto rows = lint::compare_lines(before.text, after.text);
    auto text = fmt::format("--- configuration {}\n+++ configuration {}\n", before.version, after.version);
    for (std::size_t start = 0; start < rows.size(); ++start) {
        if (rows[start].mark == ' ')
            continue;
        auto last = start;
        for (auto ahead = start; ahead < rows.size() && ahead <= last + (2 * lines_of_context) + 1; ++ahead)
            if (rows[ahead].mark != ' ')
                last = ahead;
        const auto first = start - std::min(start, lines_of_context);
        const auto end = std::min(last + 1 + lines_of_context, rows.size());
        text += hunk_of(std::span(rows).subspan(first, end - first), old_lines, new_lines);
        start = last;
    }
    return text;
}

} // namespace

std::vector<ConfigurationVersion> Client::versions() {
    connection_->read();
    return versions_in(connection_->entries());
}

std::variant<ConfigurationText, Refusal> Client::configuration(std::optional<std::uint64_t> version,
                                                               Secrets secrets) {
    connection_->read();
    auto found = kept_text(*connection_, version);
    if (auto* kept = std::get_if<ConfigurationText>(&found); kept != nullptr && secrets == Secrets::masked)
        kept->text = masked_text(*connection_, *kept);
    return found;
}

std::variant<std::string, Refusal> Client::compare(std::uint64_t before, std::uint64_t after) {
    connection_->read();
    const std::array texts{kept_text(*connection_, before), kept_text(*connection_, after)};
    for (const auto& text : texts)
        if (const auto* refusal = std::get_if<Refusal>(&text))
            return *refusal;
    return diff_of(*connection_, std::get<ConfigurationText>(texts[0]),
                   std::get<ConfigurationText>(texts[1]));
}

ApplyResult Client::roll_back(std::uint64_t version, ApplyOptions options) {
    auto found = configuration(version, Secrets::shown);
    if (auto* refusal = std::get_if<Refusal>(&found))
        return {.refusal = std::move(*refusal)};
    options.replaces = connection_->snapshot().stored.version;
    options.origin = fmt::format("a rollback to {}", version);
    return apply(
        Source(fmt::format("configuration {}", version), std::move(std::get<ConfigurationText>(found).text)),
        options);
}

} // namespace ocfkit::ha::client
