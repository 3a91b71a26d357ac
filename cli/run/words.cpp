#include "run/reports.hpp"

#include <fmt/core.h>
#include <sysexits.h>

namespace ocfkit::cli {
namespace {

using profiles::Profile;
using profiles::Slot;

std::string line(std::string_view text) {
    return printable(text.substr(0, text.find_last_not_of(' ') + 1)) + "\n";
}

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
    return line(fmt::format("  {:<22} {}{}({})", parameter.name, parameter.summary,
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
    return line(fmt::format("  {:<22} {}", action.name, join(facts, ", ")));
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
    return line(fmt::format("  {:<9} {}{}{}{}{}", verb, kind, names_of(profile, values, ": ", " + "),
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

int exit_status(const Result& result, int interrupt) {
    constexpr int timed_out = 124;
    constexpr int by_signal = 128;
    switch (result.status) {
    case Status::exited:
    case Status::not_launched: return result.code;
    case Status::signalled: return result.signal != 0 ? by_signal + result.signal : result.code;
    case Status::cancelled: return by_signal + interrupt;
    case Status::timed_out: return timed_out;
    case Status::busy: return EX_TEMPFAIL;
    case Status::refused: return EX_CONFIG;
    case Status::invalid: break;
    }
    return EX_USAGE;
}

std::string shown_value(const runtime::Plan& plan, const std::string& variable) {
    const auto& value = plan.variables.at(variable);
    const bool is_ours = !variable.starts_with("OCF_RESKEY_") ||
                         is_one_of(variable, "OCF_RESKEY_crm_feature_set OCF_RESKEY_CRM_meta_timeout");
    return is_ours ? value : plan.secrets.mask(value);
}

std::string result_in_words(const Request& request, const Result& result) {
    auto outcome = result.message;
    if (result.status == Status::exited) {
        const auto known = schema::describe_exit_code(result.code);
        const bool is_running =
            result.code == schema::ocf_success && is_one_of(request.action, "monitor status");
        outcome = known ? fmt::format("{} ({}, {})", is_running ? "running" : known->meaning, result.code,
                                      known->name)
                        : fmt::format("failed ({}, not an OCF code)", result.code);
    }
    if (result.status == Status::exited ||
        (result.duration.count() > 0 && result.status != Status::timed_out))
        outcome += (result.status == Status::exited ? " in " : " after ") + format_duration(result.duration);
    if (result.status == Status::busy)
        outcome = "busy: " + outcome;
    if (result.status == Status::refused)
        outcome = "refused: " + outcome;
    if (!result.exit_reason.empty())
        outcome += ": " + result.exit_reason;
    if (result.truncated)
        outcome += " (output past 10 MiB was left out)";
    return fmt::format("{} {}: {}", request.agent, request.action, outcome);
}

std::string plan_in_words(const Request& request, const runtime::Plan& plan, const Settings& settings) {
    auto text = line(fmt::format("Would run:   {} {}", plan.agent.path, request.action)) +
                line("Instance:    " + plan.name) + line("Time-out:    " + format_duration(plan.timeout)) +
                line("Profile:     " + (plan.profile_origin.empty() ? "none" : plan.profile_origin)) +
                line("Lock folder: " + settings.run_folder) + "\nIdentity:\n";
    for (const auto& key : plan.identity)
        text += line("  " + plan.secrets.mask(key));
    text += plan.keys.empty() ? "\nLock keys: none\n" : "\nLock keys:\n";
    for (const auto& key : plan.keys)
        text += line(fmt::format("  {}{}{}", plan.secrets.mask(key.text),
                                 key.subtree ? " and all beneath" : "", key.shared ? " (shared)" : ""));
    text += "\nEnvironment, on top of the inherited one:\n";
    for (const auto& variable : plan.variables)
        text += line(fmt::format("  {}={}", variable.first, shown_value(plan, variable.first)));
    return text;
}

std::string agent_in_words(const profiles::Agent& agent) {
    const auto metadata = agent.metadata.value_or(schema::Metadata());
    auto text = line(agent.name + (metadata.summary.empty() ? "" : ": " + metadata.summary));
    if (!metadata.description.empty())
        text += "\n";
    for (const auto row : split(metadata.description, "\r\n"))
        text += line(replace_all(std::string(trim(row)), "\t", " "));
    text += fmt::format("\nParameters, from {}:\n", agent.metadata ? agent.metadata_origin : "nowhere");
    for (const auto& parameter : metadata.parameters)
        text += parameter_line(agent, parameter);
    text += "\nActions:\n";
    for (const auto& action : metadata.actions)
        text += action_line(action);
    if (agent.profile_origin.empty())
        return text +
               "\nNo stackable-1 profile: its identity is its unique parameters, or else all of them.\n";
    return text + "\n" + line("stackable-1, from " + agent.profile_origin + ":") +
           profile_in_words(agent.profile);
}

} // namespace ocfkit::cli
