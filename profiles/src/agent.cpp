#include <ocfkit/profiles/agent.hpp>

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/suggest.hpp>

#include <algorithm>

namespace ocfkit::profiles {

bool Agent::declares(std::string_view parameter) const {
    return (metadata && metadata->parameter(parameter) != nullptr) || profile.parameter(parameter) != nullptr;
}

std::vector<std::string> Agent::parameter_names() const {
    auto names = metadata ? metadata->parameter_names() : std::vector<std::string>();
    for (const auto& definition : profile.definitions)
        if (definition.is_parameter && std::ranges::find(names, definition.name) == names.end())
            names.push_back(definition.name);
    return names;
}

bool Agent::is_secret(std::string_view parameter) const {
    const auto* definition = profile.parameter(parameter);
    return (definition != nullptr && definition->secret) || is_secret_name(parameter);
}

bool Agent::is_required(const schema::Parameter& parameter) const {
    const auto* definition = profile.parameter(parameter.name);
    return definition != nullptr ? definition->required.value_or(parameter.required) : parameter.required;
}

ValueType Agent::type_of(std::string_view parameter) const {
    if (const auto* definition = profile.parameter(parameter); definition != nullptr && definition->type)
        return *definition->type;
    const auto* declared = metadata ? metadata->parameter(parameter) : nullptr;
    if (declared == nullptr)
        return ValueType::string;
    const auto type = value_type_named(declared->type).value_or(ValueType::string);
    const bool borne_out = declared->default_value.empty() || normalise(type, declared->default_value).valid;
    return borne_out ? type : ValueType::string;
}

std::optional<std::string> Agent::value_fault(std::string_view parameter, std::string_view value) const {
    const auto* definition = profile.parameter(parameter);
    if (value.empty() || (definition != nullptr && definition->lenient))
        return std::nullopt;
    std::vector<std::string> choices;
    if (definition != nullptr && !definition->choices.empty())
        for (const auto choice : split(definition->choices))
            choices.emplace_back(choice);
    else if (const auto* declared = metadata ? metadata->parameter(parameter) : nullptr)
        choices = declared->choices;

    const auto type = type_of(parameter);
    const auto fault = [&](std::string_view item) -> std::optional<std::string> {
        if (!choices.empty() && std::ranges::find(choices, item) == choices.end())
            return "must be one of " + join(choices, ", ");
        if (type != ValueType::string && !normalise(type, item).valid)
            return "must be " + std::string(expectation(type));
        return std::nullopt;
    };
    if (definition == nullptr || definition->separators.empty())
        return fault(value);
    for (const auto item : split(value, definition->separators))
        if (const auto found = fault(item))
            return "is a list, and each item " + *found;
    return std::nullopt;
}

std::string suggest_agent(std::string_view name, const std::vector<std::string>& known) {
    const auto type_in = [](std::string_view agent) {
        return std::string(agent.substr(agent.rfind(':') + 1));
    };
    std::vector<std::string> types(known.size());
    std::ranges::transform(known, types.begin(), type_in);
    const auto type = closest(type_in(name), types);
    std::vector<std::string> candidates;
    std::ranges::copy_if(known, std::back_inserter(candidates),
                         [&](const auto& agent) { return type_in(agent) == type; });
    if (candidates.empty())
        return "";
    return "; did you mean '" + closest(name, candidates).value_or(candidates.front()) + "'?";
}

} // namespace ocfkit::profiles
