#include <ocfkit/validator.hpp>

#include "report/wording.hpp"

#include <ocfkit/lint/policy.hpp>
#include <ocfkit/schema/encoding.hpp>

namespace ocfkit {

std::vector<Diagnostic> validate(const std::vector<Input>& inputs, const ValidatorSettings& settings) {
    if (inputs.empty())
        throw std::runtime_error("there is no input to validate");
    std::vector<std::unique_ptr<Source>> texts;
    std::vector<const Source*> sources;
    for (const auto& input : inputs) {
        if (input.text.size() > config::largest_input)
            throw InputError(input.name, 0,
                             "larger than the limit of " + std::to_string(config::largest_input >> 20U) +
                                 " MiB");
        sources.push_back(texts.emplace_back(schema::decode(input.name, input.text)).get());
    }
    const profiles::Knowledge knowledge(settings.profile_folders);
    const auto learn = [&](const std::string& name) {
        return std::make_shared<const profiles::Agent>(knowledge.learn(name, {}));
    };
    auto result = lint::check(sources, {learn, profiles::catalogued_agents,
                                        lint::read_facts(*schema::decode("facts", settings.facts))});
    lint::Policy().apply(result);

    std::vector<Diagnostic> diagnostics;
    for (const auto& finding : result.findings) {
        const auto place = finding.place();
        const auto [line, column] = place.source->position_of(place.offset);
        if (finding.is_open())
            diagnostics.push_back({std::string(finding.rule), finding.severity == lint::Severity::error,
                                   finding.resources, place.source->name(), line, column,
                                   mask_embedded(finding.message), mask_embedded(finding.why),
                                   mask_embedded(finding.failure),
                                   mask_embedded(lint::advice_with_statements(finding))});
    }
    return diagnostics;
}

} // namespace ocfkit
