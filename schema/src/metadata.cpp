#include <ocfkit/schema/metadata.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::schema {
namespace {

std::string attribute(pugi::xml_node element, const char* name) {
    return std::string(trim(element.attribute(name).value()));
}

bool flag(pugi::xml_node element, const char* name) {
    return is_one_of(lower(attribute(element, name)), "1 true yes");
}

/// The English text of a description, or else the first.
std::string description(pugi::xml_node parent, const char* name) {
    const auto english = parent.find_child_by_attribute(name, "lang", "en");
    return std::string(trim((english.empty() ? parent.child(name) : english).text().get()));
}

std::string summary(pugi::xml_node parent) {
    const auto text = description(parent, "shortdesc");
    const auto words = split(text);
    return join({words.begin(), words.end()}, " ");
}

Parameter read_parameter(pugi::xml_node element) {
    const auto content = element.child("content");
    Parameter parameter{.name = attribute(element, "name"),
                        .summary = summary(element),
                        .type = lower(attribute(content, "type")),
                        .default_value = content.attribute("default").value(),
                        .unique_group = attribute(element, "unique-group"),
                        .required = flag(element, "required"),
                        .unique = flag(element, "unique"),
                        .reloadable = flag(element, "reloadable"),
                        .deprecated = !element.child("deprecated").empty()};
    if (!is_one_of(parameter.type, "integer boolean select"))
        parameter.type = "string";
    for (const auto option : content.children("option"))
        parameter.choices.emplace_back(option.attribute("value").value());
    for (const auto replacement : element.child("deprecated").children("replaced-with"))
        parameter.replaced_with.push_back(attribute(replacement, "name"));
    // Before OCF 1.1 agents had only the description to say it in.
    if (lower(parameter.summary).find("deprecated") != std::string::npos)
        parameter.deprecated = true;
    return parameter;
}

Action read_action(pugi::xml_node element) {
    return {.name = attribute(element, "name"),
            .timeout = parse_duration(attribute(element, "timeout")),
            .interval = parse_duration(attribute(element, "interval")),
            .depth = element.attribute("depth").as_int(),
            .role = std::string(promotion_role(attribute(element, "role"))),
            .is_unfencing =
                attribute(element, "name") == "on" &&
                (flag(element, "automatic") || flag(element, "required") || flag(element, "on_target"))};
}

} // namespace

std::string_view promotion_role(std::string_view role) {
    if (same_ignoring_case(role, "Promoted") || same_ignoring_case(role, "Master"))
        return "Promoted";
    if (same_ignoring_case(role, "Unpromoted") || same_ignoring_case(role, "Slave"))
        return "Unpromoted";
    return {};
}

const Parameter* Metadata::parameter(std::string_view name) const {
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    return found != parameters.end() ? &*found : nullptr;
}

std::vector<std::string> Metadata::parameter_names() const {
    std::vector<std::string> names(parameters.size());
    std::ranges::transform(parameters, names.begin(), &Parameter::name);
    return names;
}

bool Metadata::offers(std::string_view action) const {
    return std::ranges::find(actions, action, &Action::name) != actions.end();
}

std::optional<Milliseconds> Metadata::advised_timeout(std::string_view action, int depth,
                                                      std::string_view role) const {
    std::pair<int, Milliseconds> best(-1, 0);
    for (const auto& entry : actions)
        if (entry.name == action && entry.timeout && entry.timeout->count() > 0) {
            const int fit = (entry.depth == depth ? 2 : 0) + (role.empty() || entry.role == role ? 1 : 0);
            best = std::max(best, {fit, *entry.timeout});
        }
    return best.first >= 0 ? std::optional(best.second) : std::nullopt;
}

Metadata read_metadata(const XmlDocument& document) {
    const auto root = document.root();
    if (std::string_view(root.name()) != "resource-agent")
        throw InputError(
            document.span(root),
            fmt::format("not OCF metadata: the root is <{}>, not <resource-agent>", root.name()));
    Metadata metadata{.summary = summary(root), .description = description(root, "longdesc")};
    for (const auto element : root.child("parameters").children("parameter"))
        if (auto parameter = read_parameter(element);
            !parameter.name.empty() && metadata.parameter(parameter.name) == nullptr)
            metadata.parameters.push_back(std::move(parameter));
    for (const auto element : root.child("actions").children("action"))
        if (auto action = read_action(element); !action.name.empty())
            metadata.actions.push_back(std::move(action));
    return metadata;
}

} // namespace ocfkit::schema
