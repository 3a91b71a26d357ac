#include <ocfkit/config/read.hpp>

#include "format.hpp"
#include "formats/ansible/reader.hpp"
#include "formats/cib/reader.hpp"
#include "formats/corosync/reader.hpp"
#include "formats/crm/reader.hpp"
#include "formats/drbd/reader.hpp"
#include "formats/kubernetes/reader.hpp"
#include "formats/kubernetes/recognition.hpp"
#include "formats/pcs_config/reader.hpp"
#include "formats/proxmox/reader.hpp"
#include "formats/reactor/reader.hpp"
#include "formats/rgmanager/reader.hpp"
#include "formats/script/reader.hpp"
#include "formats/services/reader.hpp"
#include "resemblance.hpp"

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
    "crm text", Grouping::alone,
    [](const Source& source) {
        return crm::begins_like_crm(source.text()) && !script::is_transcript(source.text());
    },
    [](const Source& source) {
        return has_extension(source, "crm") ||
               (!is_prose(source) && has_line_that_begins(source.text(), "primitive"));
    },
    crm::read};

constexpr Format script_format{
    "pcs or crm script", Grouping::alone,
    [](const Source& source) { return script::mentions_tool(source.text()); },
    [](const Source& source) {
        const auto first = trim(std::string_view(source.text()).substr(0, source.text().find('\n')));
        return has_extension(source, "sh bash pcs crm") ||
               (!is_prose(source) && script::is_transcript(source.text())) ||
               (!is_prose(source) &&
                (first.starts_with("#!") ? first.find("sh") != npos
                                         : first.starts_with("pcs ") || first.starts_with("crm ")));
    },
    script::read};

constexpr Format reactor_format{
    .name = "drbd-reactor TOML",
    .grouping = Grouping::by_site,
    .fits = [](const Source& source) { return reactor::is_reactor_file(source.text()); },
    .is_evident = [](const Source& source) { return has_extension(source, "toml"); },
    .read = reactor::read,
    .inclusions = reactor::snippets};

constexpr Format services_format{
    .name = "ocf-ha TOML",
    .grouping = Grouping::alone,
    .fits = [](const Source& source) { return services::is_service_file(source.text()); },
    .is_evident =
        [](const Source& source) {
            return has_extension(source, "toml") && services::has_resources(source.text());
        },
    .read = services::read,
    .takes_surroundings = false};

constexpr Format proxmox_format{
    .name = "Proxmox's files",
    .grouping = Grouping::by_site,
    .fits = proxmox::is_proxmox_file,
    .is_evident =
        [](const Source& source) { return has_extension(source, "cfg conf") || has_no_extension(source); },
    .read_together = proxmox::read};

constexpr Format kubernetes_format{
    .name = "Kubernetes manifests",
    .grouping = Grouping::by_folder,
    .fits = kubernetes::is_manifest,
    .is_evident =
        [](const Source& source) {
            return has_extension(source, "yaml yml json") || has_no_extension(source);
        },
    .read_together = kubernetes::read,
    .is_bystander = [](const Source& source) { return !kubernetes::mentions_storage(source.text()); },
    .takes_surroundings = false};

constexpr Format drbd_format{
    .name = "DRBD's files",
    .grouping = Grouping::beside,
    .fits = drbd::is_drbd_file,
    .is_evident =
        [](const Source& source) { return has_extension(source, "res conf") && !has_placeholder(source); },
    .read_together = drbd::read,
    .inclusions = drbd::inclusions};

constexpr Format corosync_format{
    .name = "corosync.conf",
    .grouping = Grouping::beside,
    .fits = corosync::is_corosync_file,
    .is_evident =
        [](const Source& source) { return has_extension(source, "conf") && !has_placeholder(source); },
    .read = corosync::read};

/// The first that fits wins.
constexpr std::array formats{&rgmanager::format, &cib_format,      &reactor_format,     &services_format,
                             &kubernetes_format, &ansible::format, &pcs_config::format, &drbd_format,
                             &corosync_format,   &proxmox_format,  &crm_format,         &script_format};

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
    if (format->grouping == Grouping::beside && has_placeholder(source))
        throw InputError(source.name(), 0, std::string(template_reason));
    return *format;
}

void read_all(std::span<const Source* const> sources, Draft& draft) {
    std::map<std::string_view, std::vector<const Source*>> waiting;
    for (const auto* source : sources)
        if (const auto& format = required_format_of(*source); format.read != nullptr)
            format.read(*source, draft);
        else
            waiting[format.name].push_back(source);
    for (const auto* format : formats)
        if (const auto found = waiting.find(format->name); found != waiting.end())
            format->read_together(found->second, draft);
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
    if (is_named_as_template(source))
        return {};
    const auto* format = format_of(source);
    if (format != nullptr && format->is_evident(source))
        return {format->grouping, format->name,
                format->is_bystander != nullptr && format->is_bystander(source), format->takes_surroundings,
                format->inclusions != nullptr ? format->inclusions(source) : std::vector<Inclusion>()};
    // Its name promises a configuration, so the reason why it is none is worth hearing.
    return {.grouping = has_extension(source, "xml crm pcs") ? Grouping::alone : Grouping::foreign,
            .takes_surroundings = format == nullptr || format->takes_surroundings};
}

std::string why_skipped(const Source& source) {
    const auto* format = format_of(source);
    // Much text fits these by chance.
    const std::array loose{&cib_format, &crm_format, &script_format, &services_format};
    const bool is_telling = format != nullptr && std::ranges::find(loose, format) == loose.end() &&
                            (format->is_bystander == nullptr || !format->is_bystander(source));
    return resemblance(source, is_telling ? format->name : "");
}

Cluster read_cluster(std::span<const Source* const> sources, const ReadOptions& options) {
    Draft draft(options);
    std::vector<const Source*> own;
    std::vector<const Source*> beside;
    for (const auto* source : sources)
        (sources.size() > 1 && required_format_of(*source).grouping == Grouping::beside ? beside : own)
            .push_back(source);
    // A reader may ask whether its file stands alone, and what lies beside it does not count for that.
    draft.cluster.sources = own;
    draft.cluster.versions = options.versions;
    draft.cluster.span = {own.empty() ? sources.front() : own.front()};
    own.insert(own.end(), beside.begin(), beside.end());
    read_all(own, draft);
    draft.cluster.sources.assign(sources.begin(), sources.end());
    corosync::name_nodes(draft);
    return std::move(draft).finish();
}

} // namespace ocfkit::config
