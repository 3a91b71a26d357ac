#include <ocfkit/config/read.hpp>

#include "cib/reader.hpp"
#include "crm/reader.hpp"
#include "script/reader.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace ocfkit::config {
namespace {

constexpr auto npos = std::string_view::npos;

struct Format {
    std::string_view name;
    Belonging belonging;
    /// Whether a file that the user named is to be read as this format.
    bool (*fits)(std::string_view text);
    /// Whether one that fits, and was only found in a folder, is sure to be meant.
    bool (*is_evident)(const Source& source);
    void (*read)(const Source& source, Draft& draft);
};

bool has_extension(const Source& source, std::string_view extensions) {
    return is_one_of(lower(source.name().substr(source.name().rfind('.') + 1)), extensions);
}

bool has_line_that_begins(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != npos; at = text.find(word, at + 1))
        if ((at == 0 || text[at - 1] == '\n') && text.substr(at + word.size()).find_first_of(" \t") == 0)
            return true;
    return false;
}

bool is_prose(const Source& source) {
    return has_extension(source, "md rst adoc html tex log yml yaml j2 py rb pp pl");
}

constexpr Format cib_format{"Pacemaker CIB", Belonging::alone,
                            [](std::string_view text) { return trim(text).starts_with('<'); },
                            [](const Source& source) {
                                const auto start = std::string_view(source.text()).substr(0, 4096);
                                const auto root = start.find("<cib");
                                return has_extension(source, "xml") ||
                                       (root != npos && start.substr(root + 4).find_first_of(blanks) == 0);
                            },
                            [](const Source& source, Draft& draft) {
                                const schema::XmlDocument document(source);
                                cib::Reader(document, draft).read_document();
                            }};

constexpr Format crm_format{
    "crm text", Belonging::alone, crm::begins_like_crm,
    [](const Source& source) {
        return has_extension(source, "crm") ||
               (!is_prose(source) && has_line_that_begins(source.text(), "primitive"));
    },
    [](const Source& source, Draft& draft) {
        crm::Reader(draft, source).read_text(span_between(source, 0, source.text().size()), nullptr);
    }};

constexpr Format script_format{
    "pcs or crm script", Belonging::alone, script::mentions_tool,
    [](const Source& source) {
        const auto first = trim(std::string_view(source.text()).substr(0, source.text().find('\n')));
        return has_extension(source, "sh bash pcs crm") ||
               (!is_prose(source) &&
                (first.starts_with("#!") ? first.find("sh") != npos
                                         : first.starts_with("pcs ") || first.starts_with("crm ")));
    },
    script::read};

/// The first that fits wins.
constexpr std::array formats{&cib_format, &crm_format, &script_format};

const Format* format_of(const Source& source) {
    const auto* found =
        std::ranges::find_if(formats, [&](const Format* format) { return format->fits(source.text()); });
    return found != formats.end() ? *found : nullptr;
}

void read_into(const Source& source, Draft& draft) {
    const auto& text = source.text();
    if (trim(text).empty())
        throw InputError(source.name(), 0, "the input is empty");
    if (const auto nul = text.find('\0'); nul != npos)
        throw InputError(source.name(), source.line_of(nul), "not text: it holds a NUL byte");
    const auto* format = format_of(source);
    if (format == nullptr) {
        std::vector<std::string> names(formats.size());
        std::ranges::transform(formats, names.begin(),
                               [](const Format* known) { return std::string(known->name); });
        throw OtherKindOfFile(source.name(), source.line_of(text.find_first_not_of(blanks)),
                              "not a cluster's configuration in any of these formats: " + join(names, ", "));
    }
    format->read(source, draft);
}

} // namespace

void ExpansionBudget::spend(std::size_t count, Span where) {
    spent_ += count;
    if (spent_ > most_expanded)
        throw InputError(where,
                         fmt::format("the configuration expands to more than the limit of {} settings, "
                                     "expressions and constraint members",
                                     most_expanded));
}

Recognition recognise(const Source& source) {
    const auto* format = format_of(source);
    if (format != nullptr && format->is_evident(source))
        return {format->belonging, format->name};
    // Its name promises a configuration, so the reason why it is none is worth hearing.
    return {has_extension(source, "xml crm pcs") ? Belonging::alone : Belonging::foreign};
}

Cluster read_cluster(std::span<const Source* const> sources, const ReadOptions& options) {
    Draft draft(options);
    draft.cluster.sources.assign(sources.begin(), sources.end());
    draft.cluster.span = {sources.front()};
    for (const auto* source : sources)
        read_into(*source, draft);
    return std::move(draft).finish();
}

} // namespace ocfkit::config
