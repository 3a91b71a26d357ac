#include <ocfkit/lint/fix.hpp>

#include "model/model.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/lint/line_diff.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

constexpr std::size_t most_context = 3;

/// Those that only a profile knows to be secret. The rest show by their names.
std::vector<const config::Setting*> declared_secrets(const Model& model) {
    std::vector<const config::Setting*> secrets;
    for (const auto id : model.structure.leaves())
        if (const auto* agent = model.instances.agent(id))
            for (const auto& definition : agent->profile.definitions)
                if (definition.secret)
                    for (const auto* set : model.structure.parameter_sets(id))
                        if (const auto* setting = config::find_setting(set->settings, definition.name))
                            secrets.push_back(setting);
    return secrets;
}

/// Each secret as it is meant, and as it is written.
std::vector<std::string> secret_texts(const LintResult& result) {
    std::vector<std::string> texts;
    const auto add = [&](const config::Setting& setting) {
        texts.insert(texts.end(), {setting.value, std::string(setting.value_span.text())});
    };
    const auto add_all = [&](const std::vector<config::Setting>& settings) {
        for (const auto& setting : settings)
            if (is_secret_name(setting.name))
                add(setting);
            else
                for (const auto part : embedded_secrets(setting.value))
                    texts.emplace_back(part);
    };
    for (const auto* setting : declared_secrets(*result.model))
        add(*setting);
    for (const auto& resource : result.cluster->resources) {
        for (const auto* sets : {&resource.parameters, &resource.meta})
            for (const auto& set : *sets)
                add_all(set.settings);
        for (const auto& operation : resource.operations) {
            add_all(operation.options);
            add_all(operation.parameters);
        }
    }
    std::ranges::sort(texts);
    texts.erase(std::ranges::unique(texts).begin(), texts.end());
    return texts;
}

class Printer {
public:
    explicit Printer(const LintResult& result) : secrets_(secret_texts(result)) {}

    /// A script may hold a password in any form, so a line that only sounds as if it did is not shown either.
    [[nodiscard]] bool is_safe_context(std::string_view line) const {
        const auto lowered = lower(line);
        for (const std::string_view hint :
             {"pass", "pasw", "pw", "secret", "token", "auth", "key", "credential", "community", " -p"})
            if (lowered.find(hint) != std::string::npos)
                return false;
        return masked(line) == line;
    }

    [[nodiscard]] std::string hunk(std::span<const Row> rows) const {
        const auto range = [&](std::size_t before, char other_mark) {
            const auto count =
                rows.size() - static_cast<std::size_t>(std::ranges::count(rows, other_mark, &Row::mark));
            return fmt::format("{},{}", before + (count > 0 ? 1 : 0), count);
        };
        auto text =
            fmt::format("@@ -{} +{} @@\n", range(rows[0].old_before, '+'), range(rows[0].new_before, '-'));
        for (const auto& row : rows)
            text += row.mark + masked(row.text) +
                    (row.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
        return text;
    }

private:
    [[nodiscard]] std::string masked(std::string_view line) const {
        return mask_embedded(secrets_.mask(line));
    }

    SecretFilter secrets_;
};

} // namespace

std::string unified_diff(const Source& before, const Source& after, const LintResult& result) {
    // The file's own bytes, so that the diff applies; but UTF-16 has no lines that patch could find.
    const bool is_wide = schema::encode(before).find('\0') != std::string::npos;
    const auto old_text = is_wide ? before.text() : schema::encode(before);
    const auto new_text = is_wide ? after.text() : schema::encode(after);
    const auto rows = compare_lines(old_text, new_text);
    const Printer printer(result);
    const auto is_context = [&](std::size_t at) {
        return rows[at].mark == ' ' && printer.is_safe_context(rows[at].text);
    };
    auto text = fmt::format("--- {0}\n+++ {0}\n", printable(before.name()));
    for (std::size_t start = 0, shown = 0; start < rows.size(); ++start) {
        if (rows[start].mark == ' ')
            continue;
        auto end = start + 1;
        for (auto ahead = end; ahead < rows.size() && ahead <= end + (2 * most_context); ++ahead)
            if (rows[ahead].mark != ' ')
                end = ahead + 1;
            else if (!is_context(ahead))
                break;
        // patch takes a hunk with less context on one side to lie at that end of the file.
        std::size_t context = 0;
        while (context < most_context &&
               (context >= start || (start - context > shown && is_context(start - context - 1))) &&
               (end + context >= rows.size() || is_context(end + context)))
            ++context;
        const auto first = start - std::min(context, start);
        shown = std::min(end + context, rows.size());
        text += printer.hunk(std::span(rows).subspan(first, shown - first));
        start = shown - 1;
    }
    return text;
}

} // namespace ocfkit::lint
