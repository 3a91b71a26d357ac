#include <ocfkit/profiles/guarded.hpp>

#include <ocfkit/schema/encoding.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <sstream>

namespace ocfkit::profiles {
namespace {

/// Of several providers with one type, cluster shells choose this one too.
constexpr std::string_view usual_provider = "heartbeat";

/// Keeps comments and white space, and drops the declaration, since the text is now UTF-8.
void load(pugi::xml_document& document, const Source& source) {
    constexpr auto options =
        pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_comments | pugi::parse_doctype;
    const auto& text = source.text();
    if (const auto result = document.load_buffer(text.data(), text.size(), options, pugi::encoding_utf8);
        !result)
        throw InputError(source.name(), source.line_of(static_cast<std::size_t>(result.offset)),
                         result.description());
}

} // namespace

bool is_guarded(std::string_view agent) {
    const auto name = schema::AgentName::parse(agent);
    return name && name->provider() == guarded_provider;
}

std::optional<std::string> likely_wrapped(std::string_view agent, std::vector<std::string> others) {
    const auto guarded = schema::AgentName::parse(agent);
    if (!guarded || guarded->provider() != guarded_provider)
        return std::nullopt;
    std::ranges::move(catalogued_agents(), std::back_inserter(others));
    std::ranges::sort(others);
    std::optional<std::string> found;
    for (const auto& other : others)
        if (const auto name = schema::AgentName::parse(other); name && name->type() == guarded->type() &&
                                                               name->provider() != guarded_provider &&
                                                               (!found || name->provider() == usual_provider))
            found = other;
    return found;
}

std::string with_profile(const std::string& metadata, const std::string& overlay) {
    pugi::xml_document document;
    pugi::xml_document profile;
    load(document, *schema::decode("the metadata", metadata));
    load(profile, *schema::decode("the overlay", overlay));
    const auto named = [](pugi::xml_node node) { return std::string_view(node.name()) == "stackable"; };

    auto root = document.document_element();
    auto special = root.child("special");
    if (special.empty()) {
        special = root.append_child("special");
        special.append_attribute("tag") = "stackable-1";
        root.append_child(pugi::node_pcdata).set_value("\n");
    }
    special.remove_child("stackable");
    special.append_copy(profile.find_node(named)).remove_attribute("agents");

    std::ostringstream text;
    text << "<?xml version=\"1.0\"?>\n";
    for (const auto node : document.children()) {
        node.print(text, "", pugi::format_raw, pugi::encoding_utf8);
        text << '\n';
    }
    return text.str();
}

} // namespace ocfkit::profiles
