#include "pacemaker.hpp"

#include <ocfkit/config/options.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// Whether every set of parameters that rules can give a resource has the same relation.
template <class Relation>
bool in_every_variant(const std::vector<Variant>& variants, std::vector<Relation> profiles::Instance::* list,
                      const Relation& relation) {
    return std::ranges::all_of(variants, [&](const Variant& variant) {
        return std::ranges::any_of(variant.instance.*list, [&](const Relation& other) {
            return other.declared == relation.declared && other.value.text == relation.value.text;
        });
    });
}

/// A guarantee is unknown if it, or the need itself, depends on a rule that cannot be evaluated.
template <class IsKept>
Truth truth_of(const Model& model, const Stacking& stacking, IsKept is_kept) {
    if (is_kept(model.sure))
        return Truth::yes;
    const auto& upper = stacking.upper;
    const auto& lower = stacking.lower;
    const bool doubted =
        (upper.variant->doubt &&
         !in_every_variant(model.instances.variants(upper.id), &profiles::Instance::needs, *upper.need)) ||
        (lower.variant->doubt && !in_every_variant(model.instances.variants(lower.id),
                                                   &profiles::Instance::provisions, *lower.provision));
    return doubted || is_kept(model.hoped()) ? Truth::unknown : Truth::no;
}

} // namespace

Truth Pacemaker::is_ordered(const Stacking& stacking) const {
    const auto upper = stacking.upper.id;
    const auto lower = stacking.lower_in_role();
    return truth_of(model_, stacking, [&](const Guarantees& given) {
        return stacking.upper.need->declared->same_node ? given.ordering.keeps_inside(upper, lower)
                                                        : given.ordering.precedes(lower, upper);
    });
}

Truth Pacemaker::is_colocated(const Stacking& stacking) const {
    const auto upper = stacking.upper.id;
    const auto lower = stacking.lower_in_role();
    return truth_of(model_, stacking, [&](const Guarantees& given) {
        return given.placement.keeps_with({upper}, lower) || given.ordering.awaits_a_link(upper, lower);
    });
}

std::map<std::string, std::string> Pacemaker::meta(ResourceId id) const {
    const auto& structure = model_.structure;
    std::map<std::string, std::string> meta;
    const auto add_winners = [&](const config::SettingSets& sets) {
        for (const auto& set : sets)
            for (const auto& setting : set.settings)
                // The runner sets these for each action.
                if (!is_one_of(setting.name, "name timeout interval"))
                    if (const auto* winner = structure.meta(id, setting.name).plain)
                        meta[setting.name] = winner->value;
    };
    for (std::optional at = id; at; at = structure[*at].parent)
        add_winners(structure[*at].meta);
    if (const auto* source = structure.template_of(id))
        add_winners(source->meta);
    add_winners(structure.cluster.resource_defaults);
    if (!structure.clone_of(id))
        return meta;
    // Agents tell from these that they run in a clone.
    meta.insert({{"clone", "0"},
                 {"clone-max", std::to_string(model_.instances.copies(id))},
                 {"clone-node-max", "1"},
                 {"globally-unique", "false"},
                 {"notify", "false"}});
    if (structure.is_promotable(id))
        meta.insert(
            {{"promotable", "true"},
             {"promoted-max", std::to_string(model_.instances.copies(id, true))},
             {"promoted-node-max", std::to_string(structure.number(id, "promoted-node-max").value_or(1))}});
    return meta;
}

std::string_view Pacemaker::meta_attribute_names() const {
    static const auto names = join(config::names_of(config::meta_attributes()), " ");
    return names;
}

bool Pacemaker::is_misplaced_meta_attribute(std::string_view name) const {
    return is_one_of(replace_all(std::string(name), "_", "-"), meta_attribute_names());
}

void Pacemaker::advise_clone_options(ResourceId id, Finding& finding) const {
    const auto clone = model_.structure.clone_of(id);
    finding.advice =
        clone ? fmt::format("set that among the meta-attributes of {}", model_.structure[*clone].id)
              : "put it in such a clone";
}

void Pacemaker::advise_host_data(const Demand&, Finding& finding) const {
    finding.advice = "put that on managed storage, or confine the resource to one node";
}

} // namespace ocfkit::lint
