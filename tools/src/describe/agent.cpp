#include <ocfkit/tools/describe.hpp>

#include <ocfkit/base/secrets.hpp>

#include <fmt/core.h>

namespace ocfkit::tools {
namespace {

using profiles::Profile;
using profiles::Slot;

std::string parameter_line(const profiles::Agent& agent, const schema::Parameter& parameter) {
    std::vector<std::string> facts{std::string(profiles::name_of(agent.type_of(parameter.name)))};
    if (agent.is_required(parameter))
        facts.emplace_back("required");
    if (!parameter.choices.empty())
        facts.push_back(join(parameter.choices, "|"));
    if (!parameter.default_value.empty())
        facts.push_back("default " + (agent.is_secret(parameter.name) ? std::string(secret_mask)
                                                                      : parameter.default_value));
    if (parameter.reloadable)
        facts.emplace_back("reloadable");
    if (parameter.deprecated)
        facts.emplace_back("deprecated");
    return printable_line(fmt::format("  {:<22} {}{}({})", parameter.name, parameter.summary,
                                      parameter.summary.empty() ? "" : " ", join(facts, ", ")));
}

std::string action_line(const schema::Action& action) {
    std::vector<std::string> facts;
    if (action.timeout)
        facts.push_back("time-out " + format_duration(*action.timeout));
    if (action.interval && action.interval->count() > 0)
        facts.push_back("every " + format_duration(*action.interval));
    if (action.depth != 0)
        facts.push_back(fmt::format("level {}", action.depth));
    if (!action.role.empty())
        facts.push_back(action.role);
    return printable_line(fmt::format("  {:<22} {}", action.name, join(facts, ", ")));
}

std::string names_of(const Profile& profile, const std::vector<Slot>& slots, std::string_view before,
                     std::string_view between) {
    std::vector<std::string> names;
    names.reserve(slots.size());
    for (const auto slot : slots)
        names.push_back(profile.names[slot]);
    return names.empty() ? "" : std::string(before) + join(names, between);
}

std::string statement(const Profile& profile, std::string_view verb, const std::string& kind,
                      const std::vector<Slot>& values, const profiles::Condition& condition,
                      std::string_view remark = {}) {
    return printable_line(fmt::format("  {:<9} {}{}{}{}{}", verb, kind,
                                      names_of(profile, values, ": ", " + "),
                                      names_of(profile, condition.all_set, ", if ", " and "),
                                      names_of(profile, condition.none_set, ", unless ", " or "), remark));
}

std::string profile_in_words(const Profile& profile) {
    const auto value_of = [](const profiles::Relation& relation) {
        return relation.value ? std::vector{*relation.value} : std::vector<Slot>();
    };
    std::string text;
    for (const auto& identity : profile.identities)
        text += statement(profile, "is", identity.kind, identity.parts, identity.condition);
    for (const auto& exclusion : profile.exclusions)
        text += statement(profile, "excludes", exclusion.kind, exclusion.parts, exclusion.condition);
    for (const auto& provides : profile.provides)
        text += statement(profile, "provides", provides.kind, value_of(provides), provides.condition,
                          provides.when_promoted ? " (while promoted)" : "");
    for (const auto& needs : profile.needs)
        text += statement(profile, "needs", needs.above ? needs.kind + " above" : needs.kind, value_of(needs),
                          needs.condition, needs.soft ? " (soft)" : "");
    return text;
}

} // namespace

std::string printable_line(std::string_view text) {
    return printable(text.substr(0, text.find_last_not_of(' ') + 1)) + "\n";
}

std::string agent_in_words(const profiles::Agent& agent) {
    const auto metadata = agent.metadata.value_or(schema::Metadata());
    auto text = printable_line(agent.name + (metadata.summary.empty() ? "" : ": " + metadata.summary));
    if (!metadata.description.empty())
        text += "\n";
    for (const auto row : split(metadata.description, "\r\n"))
        text += printable_line(replace_all(std::string(trim(row)), "\t", " "));
    text += fmt::format("\nParameters, from {}:\n", agent.metadata ? agent.metadata_origin : "nowhere");
    for (const auto& parameter : metadata.parameters)
        text += parameter_line(agent, parameter);
    text += "\nActions:\n";
    for (const auto& action : metadata.actions)
        text += action_line(action);
    if (agent.profile_origin.empty())
        return text +
               "\nNo stackable-1 profile: its identity is its unique parameters, or else all of them.\n";
    return text + "\n" + printable_line("stackable-1, from " + agent.profile_origin + ":") +
           profile_in_words(agent.profile);
}

} // namespace ocfkit::tools
