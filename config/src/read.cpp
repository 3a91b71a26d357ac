#include <ocfkit/config/read.hpp>

#include "format.hpp"
#include "formats/cib/reader.hpp"
#include "formats/crm/reader.hpp"
#include "formats/kubernetes/reader.hpp"
#include "formats/kubernetes/recognition.hpp"
#include "formats/proxmox/reader.hpp"
#include "formats/reactor/reader.hpp"
#include "formats/script/reader.hpp"
#include "formats/services/reader.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <map>

namespace ocfkit::config {
namespace {

bool has_line_that_begins(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != npos; at = text.find(word, at + 1))
        if ((at == 0 || text[at - 1] == '\n') && text.substr(at + word.size()).find_first_of(" \t") == 0)
            return true;
    return false;
}

bool is_prose(const Source& source) {
    return has_extension(source, "md rst adoc html tex log yml yaml j2 py rb pp pl");
}

constexpr Format cib_format{"Pacemaker CIB", Grouping::alone,
                            [](const Source& source) { return trim(source.text()).starts_with('<'); },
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
    "crm text", Grouping::alone, [](const Source& source) { return crm::begins_like_crm(source.text()); },
    [](const Source& source) {
        return has_extension(source, "crm") ||
               (!is_prose(source) && has_line_that_begins(source.text(), "primitive"));
    },
    [](const Source& source, Draft& draft) {
        crm::Reader(draft, source).read_text(span_between(source, 0, source.text().size()), nullptr);
    }};

constexpr Format script_format{
    "pcs or crm script", Grouping::alone,
    [](const Source& source) { return script::mentions_tool(source.text()); },
    [](const Source& source) {
        const auto first = trim(std::string_view(source.text()).substr(0, source.text().find('\n')));
        return has_extension(source, "sh bash pcs crm") ||
               (!is_prose(source) &&
                (first.starts_with("#!") ? first.find("sh") != npos
                                         : first.starts_with("pcs ") || first.starts_with("crm ")));
    },
    script::read};

constexpr Format reactor_format{"drbd-reactor TOML", Grouping::alone,
                                [](const Source& source) { return reactor::has_promoter(source.text()); },
                                [](const Source& source) { return has_extension(source, "toml"); },
                                reactor::read};

constexpr Format services_format{
    "ocf-ha TOML", Grouping::alone,
    [](const Source& source) { return services::is_service_file(source.text()); },
    [](const Source& source) {
        return has_extension(source, "toml") && services::has_resources(source.text());
    },
    services::read};

constexpr Format proxmox_format{
    "Proxmox HA files",
    Grouping::by_folder,
    proxmox::is_ha_file,
    [](const Source& source) { return has_extension(source, "cfg") || has_no_extension(source); },
    nullptr,
    proxmox::read};

constexpr Format kubernetes_format{
    "Kubernetes manifests",
    Grouping::by_folder,
    kubernetes::is_manifest,
    [](const Source& source) { return has_extension(source, "yaml yml json") || has_no_extension(source); },
    nullptr,
    kubernetes::read,
    [](const Source& source) { return !kubernetes::mentions_storage(source.text()); }};

/// The first that fits wins.
constexpr std::array formats{&cib_format,     &reactor_format, &services_format, &kubernetes_format,
                             &proxmox_format, &crm_format,     &script_format};

const Format* format_of(const Source& source) {
    const auto* found =
        std::ranges::find_if(formats, [&](const Format* format) { return format->fits(source); });
    return found != formats.end() ? *found : nullptr;
}

const Format& required_format_of(const Source& source) {
    const auto& text = source.text();
    if (const auto nul = text.find('\0'); nul != npos)
        throw InputError(source.name(), source.line_of(nul), "not text: it holds a NUL byte");
    const auto* format = format_of(source);
    if (format == nullptr && trim(text).empty())
        throw InputError(source.name(), 0, "the input is empty");
    // To a shell, and to crm, all of such a file is one line, and often one comment.
    if ((format == nullptr || format == &crm_format || format == &script_format) && text.find('\n') == npos &&
        trim(text).find('\r') != npos)
        throw InputError(source.name(), 1, "its lines end in a lone CR; save it with LF or CRLF");
    if (format == nullptr && text.starts_with("\x1b["))
        throw InputError(source.name(), 1,
                         "it holds a terminal's colour codes; print it with 'crm --display=plain'");
    if (format == nullptr) {
        std::vector<std::string> names(formats.size());
        std::ranges::transform(formats, names.begin(),
                               [](const Format* known) { return std::string(known->name); });
        throw OtherKindOfFile(source.name(), source.line_of(text.find_first_not_of(blanks)),
                              "not a cluster's configuration in any of these formats: " + join(names, ", "));
    }
    return *format;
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
        return {format->grouping, format->name,
                format->is_bystander != nullptr && format->is_bystander(source)};
    // Its name promises a configuration, so the reason why it is none is worth hearing.
    return {has_extension(source, "xml crm pcs") ? Grouping::alone : Grouping::foreign};
}

Cluster read_cluster(std::span<const Source* const> sources, const ReadOptions& options) {
    Draft draft(options);
    draft.cluster.sources.assign(sources.begin(), sources.end());
    draft.cluster.versions = options.versions;
    draft.cluster.span = {sources.front()};
    std::map<std::string_view, std::vector<const Source*>> waiting;
    for (const auto* source : sources)
        if (const auto& format = required_format_of(*source); format.read != nullptr)
            format.read(*source, draft);
        else
            waiting[format.name].push_back(source);
    for (const auto* format : formats)
        if (const auto found = waiting.find(format->name); found != waiting.end())
            format->read_together(found->second, draft);
    return std::move(draft).finish();
}

} // namespace ocfkit::config
