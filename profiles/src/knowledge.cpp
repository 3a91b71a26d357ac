#include <ocfkit/profiles/agent.hpp>

#include "origins.hpp"

#include <ocfkit/base/embedded.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/guarded.hpp>
#include <ocfkit/profiles/unit_name.hpp>
#include <ocfkit/schema/encoding.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <cstring>
#include <fmt/core.h>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> overlays();
std::span<const EmbeddedFile> catalogue();
} // namespace ocfkit::embedded

namespace ocfkit::profiles {
namespace {

using schema::XmlDocument;

constexpr std::size_t largest_overlay = 1U << 20U;
constexpr std::string_view catalogue_folder = "catalogue/";
constexpr std::string_view site_origin = "the overlay "; ///< and its file

void check_profile_grammar(const Source& source) {
    schema::check_grammar(source, "stackable", "stackable-1.rng");
}

/// catalogue/PROVIDER/TYPE.xml
std::string agent_of(const EmbeddedFile& entry) {
    const auto path = entry.name.substr(catalogue_folder.size());
    return "ocf:" + replace_all(std::string(path.substr(0, path.rfind('.'))), "/", ":");
}

void adopt_own_profile(Agent& agent, const Source& source, const XmlDocument& document,
                       XmlDocument::Trust trust) {
    const auto declaration = find_profile(document.root());
    // A later version of the profile is not ours to read, and leaves the agent usable.
    if (!agent.profile_origin.empty() || declaration.empty() || declaration.attribute("version").as_int() > 1)
        return;
    if (trust == XmlDocument::Trust::none)
        check_profile_grammar(source);
    agent.profile = read_profile(document, declaration);
    agent.profile_origin = "the agent's own declaration";
}

void learn_from_installed(Agent& agent, const std::string& printed, XmlDocument::Trust trust) {
    std::unique_ptr<Source> source;
    std::optional<XmlDocument> document;
    try {
        // Some agents print a blank line before the XML declaration.
        const auto start = std::min(printed.find_first_not_of(blanks), printed.size());
        source = schema::decode("metadata of " + agent.name, printed.substr(start));
        agent.metadata = schema::read_metadata(document.emplace(*source, trust));
    } catch (const InputError& error) {
        agent.metadata_fault = error.what();
        return;
    }
    agent.metadata_origin = "the installed agent";
    adopt_own_profile(agent, *source, *document, trust);
}

void learn_from_catalogue(Agent& agent) {
    for (const auto& entry : embedded::catalogue())
        if (agent_of(entry) == agent.name) {
            const Source source(std::string(entry.name), std::string(entry.text));
            const XmlDocument document(source, XmlDocument::Trust::well_formed);
            agent.metadata = schema::read_metadata(document);
            agent.metadata_origin = "the catalogue";
            adopt_own_profile(agent, source, document, XmlDocument::Trust::well_formed);
        }
}

Agent learn_unit(const std::string& unit) {
    Agent agent{.name = "systemd:" + unit};
    learn_from_installed(agent, unit_metadata(unit), XmlDocument::Trust::well_formed);
    agent.metadata_origin = agent.profile_origin = unit_origin;
    return agent;
}

/// Returns the overlay's text, if there is one.
std::string_view learn_from_bundled_overlay(Agent& agent) {
    for (const auto& overlay : embedded::overlays()) {
        // string_view::find would stop at each "o", at every start of ocf-run.
        if (::memmem(overlay.text.data(), overlay.text.size(), agent.name.data(), agent.name.size()) ==
            nullptr)
            continue;
        const Source source(std::string(overlay.name), std::string(overlay.text));
        const XmlDocument document(source, XmlDocument::Trust::well_formed);
        const auto agents = split(document.root().attribute("agents").value());
        if (std::ranges::find(agents, agent.name) != agents.end()) {
            agent.profile = read_profile(document, document.root());
            agent.profile_origin = bundled_origin;
            return overlay.text;
        }
    }
    return {};
}

} // namespace

Knowledge::Knowledge(const std::vector<std::string>& overlay_folders) {
    for (const auto& folder : overlay_folders) {
        TextMap<Overlay> found;
        const auto earlier = std::ssize(unit_overlays_);
        for (const auto& file : files_beneath(folder))
            if (lower(file).ends_with(".xml"))
                read_overlay(file, found);
        // Within a folder, the name that leaves least open wins.
        std::ranges::stable_sort(unit_overlays_.begin() + earlier, unit_overlays_.end(), std::greater(),
                                 [](const UnitOverlay& overlay) {
                                     return std::pair(overlay.listed.find('*'), overlay.listed.size());
                                 });
        std::erase_if(found, [](const auto& entry) { return !entry.first.starts_with("ocf:"); });
        site_overlays_.merge(found);
    }
}

void Knowledge::read_overlay(const std::string& file, TextMap<Overlay>& found) {
    const std::shared_ptr<const Source> source = schema::decode(file, read_file(file, largest_overlay));
    check_profile_grammar(*source);
    const XmlDocument document(*source, XmlDocument::Trust::well_formed);
    const auto declaration = find_profile(document.root());
    if (declaration.empty())
        throw InputError(document.span(document.root()), "an overlay's root must be <stackable>");
    const auto is_unit = [](std::string_view name) { return unit_pattern(name).has_value(); };
    const auto names = split(declaration.attribute("agents").value());
    const bool has_units = std::ranges::any_of(names, is_unit);
    if (has_units) // to find its faults now
        read_profile(document, declaration, learn_unit("any.service").profile);
    const auto profile =
        has_units && std::ranges::all_of(names, is_unit) ? Profile() : read_profile(document, declaration);
    for (const auto name : split(document.required(declaration, "agents"))) {
        const auto agent = schema::AgentName::parse(name);
        const auto units = unit_pattern(name);
        if (!agent && !units)
            throw InputError(document.span(declaration),
                             fmt::format("'{}' is not ocf:PROVIDER:TYPE, or systemd:UNIT", name));
        const auto key = agent ? agent->text() : "systemd:" + *units;
        if (const auto [other, added] = found.emplace(key, Overlay{profile, file});
            !added && (agent || other->second.file != file))
            throw InputError(document.span(declaration),
                             fmt::format("{} already has an overlay in {}", name, other->second.file));
        if (units)
            unit_overlays_.push_back({key, source});
    }
}

/// The unit keeps the identity that its name gives it, and so its lock.
Agent Knowledge::learn_described_unit(const std::string& unit) const {
    auto agent = learn_unit(unit);
    const auto overlay =
        std::ranges::find_if(unit_overlays_, [&](const auto& one) { return names_unit(one.listed, unit); });
    if (overlay != unit_overlays_.end()) {
        const XmlDocument document(*overlay->source, XmlDocument::Trust::well_formed);
        agent.profile = read_profile(document, find_profile(document.root()), std::move(agent.profile));
        agent.profile_origin = std::string(site_origin) + overlay->source->name();
    }
    return agent;
}

Agent Knowledge::learn(const std::string& name, const std::optional<std::string>& installed,
                       bool judged) const {
    if (const auto parsed = schema::AgentName::parse_with_units(name); parsed && parsed->is_unit())
        return learn_described_unit(parsed->type());
    if (!installed && is_guarded(name)) {
        std::vector<std::string> overlaid;
        overlaid.reserve(site_overlays_.size());
        for (const auto& [other, overlay] : site_overlays_)
            overlaid.push_back(other);
        if (const auto wrapped = likely_wrapped(name, std::move(overlaid)))
            return learn(*wrapped, std::nullopt);
    }
    Agent agent{.name = name};
    if (const auto site = site_overlays_.find(name); site != site_overlays_.end()) {
        agent.profile = site->second.profile;
        agent.profile_origin = std::string(site_origin) + site->second.file;
    }
    if (installed)
        learn_from_installed(agent, *installed,
                             judged ? XmlDocument::Trust::well_formed : XmlDocument::Trust::none);
    if (!agent.metadata)
        learn_from_catalogue(agent);
    if (agent.profile_origin.empty())
        learn_from_bundled_overlay(agent);
    return agent;
}

std::string overlay_text(const Agent& agent) {
    if (agent.profile_origin.starts_with(site_origin))
        return read_file(agent.profile_origin.substr(site_origin.size()), largest_overlay);
    Agent bare{.name = agent.name};
    return std::string(agent.profile_origin == bundled_origin ? learn_from_bundled_overlay(bare) : "");
}

std::vector<std::string> catalogued_agents() {
    std::vector<std::string> names(embedded::catalogue().size());
    std::ranges::transform(embedded::catalogue(), names.begin(), agent_of);
    return names;
}

} // namespace ocfkit::profiles
