#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace deprecated_parameter {

constexpr std::string_view page = R"(
The agent's metadata marks a parameter as deprecated. It may be ignored already, or by the agent's
next version. This is a warning, which names the replacement if the metadata does.
)";

void check(const Model& model, Findings& findings) {
    for (const auto id : model.structure.leaves()) {
        const auto* agent = model.instances.agent(id);
        if (agent == nullptr || !agent->metadata)
            continue;
        const auto& name = model.structure[id].id;
        for (const auto& variant : model.instances.variants(id))
            for (const auto* setting : variant.parameters)
                if (const auto* parameter = agent->metadata->parameter(setting->name);
                    parameter != nullptr && parameter->deprecated)
                    findings.push_back(
                        {.severity = Severity::warning,
                         .resources = {name},
                         .message = fmt::format("{}: the parameter '{}' is deprecated", name, setting->name),
                         .labels = {model.instances.label(id, *setting, "")},
                         .advice = parameter->replaced_with.empty()
                                       ? ""
                                       : "use " + enumerate(parameter->replaced_with)});
    }
}

} // namespace deprecated_parameter
} // namespace

extern const Rule deprecated_parameter_rule{
    {"deprecated-parameter", "A parameter is deprecated", deprecated_parameter::page},
    deprecated_parameter::check};

} // namespace ocfkit::lint
