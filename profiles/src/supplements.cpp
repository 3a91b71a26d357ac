#include <ocfkit/profiles/supplements.hpp>

#include "origins.hpp"

#include <ocfkit/base/embedded.hpp>
#include <ocfkit/profiles/unit_name.hpp>

#include <algorithm>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> supplements();
} // namespace ocfkit::embedded

namespace ocfkit::profiles {
namespace {

struct Listing {
    std::string_view agent;
    const EmbeddedFile* file;
};

/// Read from the text, since parsing every file would take longer than checking a small cluster.
std::vector<Listing> list_supplements() {
    constexpr std::string_view opener = " agents=\"";
    std::vector<Listing> listings;
    for (const auto& file : embedded::supplements()) {
        const auto rest = file.text.substr(file.text.find(opener) + opener.size());
        for (const auto agent : split(rest.substr(0, rest.find('"'))))
            listings.push_back({agent, &file});
    }
    return listings;
}

void add_supplement(Agent& agent, const EmbeddedFile& file, bool with_profile) {
    const Source source(std::string(file.name), std::string(file.text));
    const schema::XmlDocument document(source, schema::XmlDocument::Trust::well_formed);
    const auto declaration = find_profile(document.root());
    if (!agent.metadata && declaration != document.root()) {
        agent.metadata = schema::read_metadata(document);
        agent.metadata_origin = "the bundled supplement";
    }
    if (with_profile) {
        agent.profile = read_profile(document, declaration, std::move(agent.profile));
        agent.profile_origin = bundled_origin;
    }
}

} // namespace

Agent supplemented(Agent agent) {
    static const auto listings = list_supplements();
    const auto& origin = agent.profile_origin;
    const bool is_ours = origin.empty() || origin == bundled_origin || origin == unit_origin;
    const auto unit = unit_of(agent.name);
    for (const auto& [listed, file] : listings)
        if (unit ? names_unit(listed, *unit) : listed == agent.name)
            add_supplement(agent, *file, is_ours);
    // The name of a mount unit says all. That of a service says only which unit it is.
    if (unit && origin == unit_origin && mount_point_of(*unit).empty())
        agent.profile_origin.clear();
    return agent;
}

} // namespace ocfkit::profiles
