#include "stack_finding.hpp"

namespace ocfkit::lint {
namespace {

std::string why_linked(const Model& model, const Stacking& stacking) {
    const auto& need = *stacking.upper.need;
    const auto& upper = model.structure[stacking.upper.id].id;
    const auto& lower = model.structure[stacking.lower.id].id;
    if (stacking.declared)
        return fmt::format("{} declares that {} needs {}", stacking.comment ? "a comment" : "the facts file",
                           upper, lower);
    const auto& verb = need.declared->verb;
    auto text = need.value.text.empty()
                    ? fmt::format("{} {}", upper, verb.empty() ? "needs " + need.declared->kind : verb)
                    : fmt::format("{} {} {}", upper, verb.empty() ? "uses" : verb,
                                  model.instances.shown(stacking.upper.id, need.value));
    if (stacking.one_of_several)
        return text + fmt::format(". The configuration does not show which resource provides that; {} is a "
                                  "guess among several. A facts file can settle it",
                                  lower);
    if (stacking.guessed)
        return text + fmt::format(". That {} provides it is a guess: no other resource of its kind could. A "
                                  "facts file can settle it",
                                  lower);
    if (const auto& provided = stacking.lower.provision->value;
        need.declared->beneath && provided.text != need.value.text &&
        profiles::path_contains(need.value.text, provided.text))
        return text +
               fmt::format(", and {} provides {}", lower, model.instances.shown(stacking.lower.id, provided));
    const bool is_whole = need.value.text == stacking.lower.provision->value.text;
    text += is_whole ? fmt::format(", which {} provides", lower) : fmt::format(", which lies in {}", lower);
    return text + (stacking.promoted ? " while it is promoted" : "");
}

void add_labels(const Model& model, const Stacking& stacking, std::vector<Label>& labels) {
    const auto show = [&](ResourceId id, const Variant& variant, const profiles::Item& item, std::string role,
                          std::string_view verb) {
        labels.push_back({model.structure[id].span, std::move(role)});
        if (item.text.empty())
            return;
        auto value = model.instances.label(id, variant, item,
                                           fmt::format("{} {}", verb, model.instances.shown(id, item)));
        if (value.span.source == labels.back().span.source && value.span.offset == labels.back().span.offset)
            labels.back().text += "; it " + value.text;
        else
            labels.push_back(std::move(value));
    };
    show(stacking.upper.id, *stacking.upper.variant, stacking.upper.need->value, "the upper resource",
         "needs");
    show(stacking.lower.id, *stacking.lower.variant, stacking.lower.provision->value, "the lower resource",
         "provides");
}

} // namespace

Finding stack_finding(const Model& model, const Stacking& stacking, Truth guarantee, std::string message) {
    Finding finding{
        .severity = error_if(guarantee == Truth::no && !stacking.soft && !stacking.one_of_several),
        .resources = {model.structure[stacking.upper.id].id, model.structure[stacking.lower.id].id},
        .message = std::move(message),
        .why = why_linked(model, stacking)};
    add_labels(model, stacking, finding.labels);
    if (stacking.comment)
        finding.labels.push_back({stacking.comment, "declared here"});
    if (stacking.soft)
        finding.why += ". This need is usual, but the configuration cannot prove it";
    if (guarantee == Truth::unknown) {
        finding.message =
            "cannot tell whether " + finding.message +
            (model.instances.nodes_are_listed()
                 ? ": it depends on a rule or node attribute that the configuration does not settle"
                 : ": it depends on a rule, or on which nodes there are. A facts file can list them");
        const auto& placement = model.sure.placement;
        for (const auto doubt :
             {stacking.upper.variant->doubt, stacking.lower.variant->doubt,
              placement.doubt({stacking.upper.id}), placement.doubt(stacking.lower_in_role())})
            if (doubt) {
                finding.labels.push_back({doubt, "only the running cluster can evaluate this rule"});
                break;
            }
    }
    return finding;
}

} // namespace ocfkit::lint
