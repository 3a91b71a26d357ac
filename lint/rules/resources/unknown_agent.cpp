#include "rule.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/profiles/fence_catalogue.hpp>

namespace ocfkit::lint {
namespace {
namespace unknown_agent {

constexpr std::string_view page = R"(
The agent is neither installed here nor in the catalogue, and its name is close to that of one that is:
a letter is wrong, or the provider is. A resource with such an agent starts nowhere. This is a warning,
given once for each agent. It is also given for an installed agent whose metadata cannot be used, and
for any unknown agent that `ocf-ha` is to run.

Other unknown agents are no finding. The last line of the report counts their resources as unchecked,
and `--strict` fails on them. To have one checked, install it where `ocf-lint` runs, or point `OCF_ROOT`
at a copy, and give it a profile of its own or an overlay with `--profiles`.

Wrong:

    primitive gateway ocf:heartbeat:ping

Right:

    primitive gateway ocf:pacemaker:ping
)";

/// Each suggestion compares a name with all others, so only the first few get one.
constexpr std::size_t most_suggestions = 50;

std::string provider_of(const std::string& agent) {
    return agent.substr(0, agent.rfind(':'));
}

/// A vendor's agent may well have a name like that of a stock one. A stock provider's should be known.
bool has_stock_provider(const std::string& agent) {
    return near_miss(provider_of(agent), {"ocf:heartbeat", "ocf:pacemaker", "ocf:linbit"}).has_value();
}

/// Nothing if the name is no finding, and else what follows "is not known".
std::optional<std::string> hint_for(const profiles::Agent& agent, bool must_be_known, bool suggests) {
    const auto known = suggests ? profiles::catalogued_agents() : std::vector<std::string>();
    const bool is_ours = is_one_of(provider_of(agent.name), "ocf:guarded ocf:ocfkit");
    auto hint = profiles::suggest_agent(agent.name, known);
    // An overlay vouches for the name.
    const bool is_slip = !hint.empty() && agent.profile_origin.empty() &&
                         (has_stock_provider(agent.name) || near_miss(agent.name, known));
    if (is_slip || is_ours || must_be_known || !agent.metadata_fault.empty())
        return hint;
    return std::nullopt;
}

std::optional<std::string> hint_for_fence_agent(const std::string& name) {
    std::vector<std::string> known;
    for (const auto& agent : profiles::fence_agents())
        known.emplace_back(agent.name);
    const auto type = name.substr(name.find(':') + 1);
    const auto meant = near_miss(type, known);
    // The agents of one maker's models differ by a digit, and short names by little more.
    const auto stem = [](const std::string& text) {
        return text.substr(0, text.find_first_of("0123456789"));
    };
    if (!meant || stem(*meant) == stem(type) || type.size() < 10 || !meant->starts_with("fence_"))
        return std::nullopt;
    return "; did you mean '" + *meant + "'?";
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    std::unordered_map<std::string_view, std::optional<std::size_t>> reported;
    for (const auto id : structure.leaves()) {
        const auto* agent = model.instances.agent(id);
        const auto& name = structure.agent_of(id);
        const bool is_fence_device = structure.is_fence_device(id);
        if (is_fence_device ? profiles::find_fence_agent(name) != nullptr
                            : agent == nullptr || agent->metadata || !name.starts_with("ocf:"))
            continue;
        const auto [place, is_new] = reported.try_emplace(name);
        const bool suggests = reported.size() <= most_suggestions;
        std::optional<std::string> hint;
        if (is_new && !is_fence_device)
            hint = hint_for(*agent, structure.cluster.service_file != nullptr, suggests);
        else if (is_new && suggests)
            hint = hint_for_fence_agent(name);
        if (hint) {
            place->second = findings.size();
            findings.push_back({.severity = Severity::warning,
                                .message = fmt::format("the agent {} is not known{}", name, *hint),
                                .labels = {{structure[id].span}},
                                .why = is_fence_device ? "" : agent->metadata_fault,
                                .failure = "unless the nodes have such an agent, the resource cannot start"});
        }
        if (place->second)
            findings[*place->second].resources.push_back(structure[id].id);
    }
}

} // namespace unknown_agent
} // namespace

extern const Rule unknown_agent_rule{
    {"unknown-agent", "An agent's name is probably a slip", unknown_agent::page}, unknown_agent::check};

} // namespace ocfkit::lint
