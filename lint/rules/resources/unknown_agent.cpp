#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace unknown_agent {

constexpr std::string_view page = R"(
The agent is not installed here, or gives no usable metadata, and it is not in the catalogue. Its
parameters cannot be checked. Without an overlay, nor can what it is, provides and needs. This is a
warning, given once for each agent.

To have it checked, install the agent where `ocf-lint` runs, or point `OCF_ROOT` at a copy, and give
it a profile of its own or an overlay with `--profiles`.
)";

void check(const Model& model, Findings& findings) {
    std::unordered_map<const profiles::Agent*, std::size_t> reported;
    for (const auto id : model.structure.leaves()) {
        const auto* agent = model.instances.agent(id);
        if (agent == nullptr || agent->metadata)
            continue;
        const auto [place, is_new] = reported.emplace(agent, findings.size());
        if (is_new)
            findings.push_back({.severity = Severity::warning,
                                .message = fmt::format(
                                    "the agent {} is not known{}", agent->name,
                                    reported.size() <= 50
                                        ? profiles::suggest_agent(agent->name, profiles::catalogued_agents())
                                        : ""),
                                .labels = {{model.structure[id].span}},
                                .why = agent->metadata_fault,
                                .failure = agent->profile_origin.empty()
                                               ? "its parameters, duplicates and stacks go unchecked"
                                               : "its parameter names go unchecked"});
        findings[place->second].resources.push_back(model.structure[id].id);
    }
}

} // namespace unknown_agent
} // namespace

extern const Rule unknown_agent_rule{
    {"unknown-agent", "Nothing is known of an OCF agent", unknown_agent::page}, unknown_agent::check};

} // namespace ocfkit::lint
