#include "rule.hpp"

namespace ocfkit::lint {
namespace {
namespace clone_options {

constexpr std::string_view page = R"(
Some agents work only inside a certain kind of clone. DRBD and PAF must be promotable and get
notifications; a Route clone may have one copy on each node. Pacemaker checks none of this, and the
agent refuses to start, or is never promoted.

Wrong:

    <clone id="c"> ocf:linbit:drbd, with promotable="true" </clone>

Right:

    <clone id="c"> ocf:linbit:drbd, with promotable="true" and notify="true" </clone>
)";

Truth is_met(const Model& model, std::optional<ResourceId> clone, const profiles::CloneOption& option) {
    const auto& structure = model.structure;
    if (option.is) {
        const auto actual = clone ? structure.flag(*clone, option.name, false) : Truth::no;
        return actual == Truth::unknown               ? actual
               : (actual == Truth::yes) == *option.is ? Truth::yes
                                                      : Truth::no;
    }
    if (!clone || !option.at_most)
        return Truth::yes;
    const auto actual = option.name == "clone-max" ? model.instances.copies(*clone)
                                                   : structure.number(*clone, option.name).value_or(1);
    return actual <= option.at_most ? Truth::yes : Truth::no;
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    for (const auto id : structure.leaves())
        for (const auto& variant : model.instances.variants(id)) {
            const auto clone = structure.clone_of(id);
            Finding finding{.severity = Severity::warning};
            std::vector<std::string> wanted;
            std::vector<std::string> reasons;
            for (const auto* option : variant.instance.clone_options) {
                const auto met = is_met(model, clone, *option);
                if (met == Truth::yes)
                    continue;
                finding.severity = std::min(finding.severity, error_if(met == Truth::no && !variant.doubt));
                wanted.push_back(
                    option->is ? fmt::format("{}={}", option->name, *option->is)
                               : fmt::format("{} at most {}", option->name, option->at_most.value_or(1)));
                reasons.push_back(option->reason);
                if (const auto* setting = clone ? structure.meta(*clone, option->name).ruled : nullptr)
                    finding.labels.push_back({setting->span, "set here", setting->value_span});
            }
            if (wanted.empty())
                continue;
            finding.resources = {structure[id].id};
            finding.message = fmt::format("{} needs a clone with {}", structure[id].id, enumerate(wanted));
            finding.labels.insert(finding.labels.begin(),
                                  {structure[id].span, clone ? "" : "this is in no clone"});
            finding.why = join(reasons, "; ");
            model.semantics().advise_clone_options(id, finding);
            findings.push_back(std::move(finding));
        }
}

} // namespace clone_options
} // namespace

extern const Rule clone_options_rule{
    {"clone-options", "An agent's demands on its clone are not met", clone_options::page},
    clone_options::check};

} // namespace ocfkit::lint
