#include "instances.hpp"

#include "agents.hpp"
#include "bundles.hpp"
#include "unknown_values.hpp"

#include <ocfkit/base/secrets.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using config::Setting;

/// The strongest setting of each name, in the order of their names.
std::vector<const Setting*> winners(const config::Precedence& sets) {
    std::vector<const Setting*> all;
    for (const auto* set : sets)
        for (const auto& setting : set->settings)
            all.push_back(&setting);
    std::ranges::stable_sort(all, {}, &Setting::name);
    all.erase(std::ranges::unique(all, {}, &Setting::name).begin(), all.end());
    return all;
}

} // namespace

const Setting* Variant::parameter(std::string_view name) const {
    const auto found = std::ranges::lower_bound(parameters, name, std::less<>(), &Setting::name);
    return found != parameters.end() && (*found)->name == name ? *found : nullptr;
}

Instances::Instances(const Structure& structure, const Context& context)
    : structure_(structure), fencing_(structure.property("stonith-enabled", true) != Truth::no),
      agents_(structure.size()), variants_(structure.size()) {
    for (const auto id : structure.leaves()) {
        const auto& name = structure.agent_of(id);
        const auto [known, is_new] = known_agents_.try_emplace(name);
        if (is_new)
            known->second = agent_in(structure.cluster, context, name);
        agents_[id] = known->second.get();
        if (structure.cluster.service_file && name.starts_with("systemd:") && context.reads_unit_files)
            unit_files_[id] = profiles::read_unit_file(name.substr(name.find(':') + 1));
    }
    find_nodes();
    for (const auto id : structure.leaves()) {
        variants_[id] = choose_parameters(id);
        for (auto& variant : variants_[id]) {
            apply_profile(id, context.facts, variant);
            for (const auto& provision : variant.instance.provisions)
                if (provision.declared->kind == "node-attribute")
                    managed_attributes_.insert(provision.value.text);
        }
    }
}

void Instances::add_node(config::Node node, Span where) {
    if (!node_indices_.emplace(lower(node.name), nodes_.size()).second)
        return;
    if (nodes_.size() == config::most_nodes)
        throw InputError(where, fmt::format("more than the limit of {} nodes", config::most_nodes));
    nodes_.push_back(std::move(node));
}

bool Instances::nodes_are_listed() const {
    return !std::ranges::all_of(structure_.cluster.nodes, &config::Node::is_placeholder);
}

NodeSet Instances::fewest_nodes() const {
    auto nodes = NodeSet::none_of(nodes_.size());
    const auto count = nodes_are_listed() ? nodes_.size() : std::max<std::size_t>(nodes_.size() - 2, 2);
    for (std::size_t node = 0; node < count; ++node)
        nodes.insert(node);
    return nodes;
}

void Instances::find_nodes() {
    const auto& cluster = structure_.cluster;
    for (const auto& node : cluster.nodes) {
        add_node(node, cluster.span);
        for (const auto& attribute : node.attributes)
            shown_attributes_.insert(attribute.name);
    }
    if (cluster.service_file) // ocf-ha has no remote or guest nodes
        return;
    for (const auto id : structure_.leaves()) {
        const auto& resource = structure_[id];
        const auto is_node = [](const profiles::Provides& provides) {
            return provides.kind == "cluster-node";
        };
        if (agents_[id] != nullptr && std::ranges::any_of(agents_[id]->profile.provides, is_node))
            add_node({resource.id, resource.id, "remote"}, resource.span);
        if (const auto* guest = structure_.meta(id, "remote-node").ruled) {
            add_node({guest->value, guest->value}, resource.span);
            nodes_[node_indices_.at(lower(guest->value))].kind = "container";
        }
    }
    if (nodes_are_listed())
        return;
    for (const auto& location : cluster.locations)
        for (const auto& preference : location.preferences) {
            if (!preference.node.empty())
                add_node({.name = preference.node, .is_placeholder = true}, location.span);
            if (preference.rule)
                config::visit_expressions(*preference.rule, [&](const config::Rule& expression) {
                    if (expression.subject == "#uname" && !expression.value.empty())
                        add_node({.name = expression.value, .is_placeholder = true}, location.span);
                });
        }
    for (const char* name : {"one node", "another node"})
        add_node({.name = name, .is_placeholder = true}, cluster.span);
}

std::optional<std::size_t> Instances::node_named(std::string_view name) const {
    const auto found = node_indices_.find(lower(name));
    return found != node_indices_.end() ? std::optional(found->second) : std::nullopt;
}

config::RuleContext Instances::context_on(std::size_t node) const {
    return {&nodes_[node], [this](std::string_view name) { return shown_attributes_.contains(name); }};
}

std::vector<Variant> Instances::choose_parameters(ResourceId id) const {
    const auto sets = structure_.parameter_sets(id);
    std::vector<Variant> variants;
    const auto add = [&](const config::Precedence& chosen, const NodeSet& nodes, Span doubt) {
        for (const auto* set : chosen)
            structure_.budget.spend(set->settings.size(), structure_[id].span);
        auto parameters = winners(chosen);
        const auto same = std::ranges::find_if(variants, [&](const Variant& variant) {
            return variant.parameters == parameters && variant.doubt.source == doubt.source;
        });
        if (same != variants.end())
            same->nodes = same->nodes | nodes;
        else
            variants.push_back({std::move(parameters), nodes, doubt});
    };
    if (std::ranges::none_of(sets, [](const auto* set) { return set->rule.has_value(); })) {
        add(sets, NodeSet::all_of(nodes_.size()), {});
        return variants;
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        auto here = NodeSet::none_of(nodes_.size());
        here.insert(node);
        std::vector<Truth> applies(sets.size());
        std::ranges::transform(sets, applies.begin(), [&](const auto* set) {
            return config::evaluate(set->rule, context_on(node));
        });
        const auto with_doubted = [&](const config::SettingSet* doubted) {
            config::Precedence chosen;
            for (std::size_t at = 0; at < sets.size(); ++at)
                if (applies[at] == Truth::yes || sets[at] == doubted)
                    chosen.push_back(sets[at]);
            return chosen;
        };
        Span doubt;
        for (std::size_t at = 0; at < sets.size(); ++at)
            if (const auto& rule = sets[at]->rule; rule && applies[at] == Truth::unknown) {
                doubt = rule->span;
                add(with_doubted(sets[at]), here, doubt);
            }
        add(with_doubted(nullptr), here, doubt);
    }
    return variants;
}

void Instances::apply_profile(ResourceId id, const Facts& facts, Variant& variant) const {
    const auto& resource = structure_[id];
    if (agents_[id] != nullptr) {
        std::vector<profiles::Argument> arguments;
        arguments.reserve(variant.parameters.size());
        for (const auto* setting : variant.parameters)
            arguments.push_back({setting->name, setting->value});
        try {
            variant.instance =
                profiles::instantiate(*agents_[id], arguments, {structure_.instance_name(id), fencing_});
        } catch (const std::length_error& error) {
            throw InputError(resource.span, fmt::format("{}: {}", resource.id, error.what()));
        }
        forget_unknown(agents_[id]->profile, variant);
        facts.resolve(variant.instance);
        structure_.budget.spend(variant.instance.keys.size() + variant.instance.needs.size(), resource.span);
    }
    if (resource.mount_point) {
        static const profiles::Provides mount{{.kind = "path", .verb = "remounted"}};
        constexpr auto type = profiles::ValueType::path;
        variant.instance.provisions.push_back(
            {&mount, {profiles::normalise(type, resource.mount_point->value).text, {}, type}});
    }
    if (const auto bundle = structure_.clone_of(id);
        bundle && structure_[*bundle].kind == Resource::Kind::bundle)
        move_into_bundle(variant.instance, structure_[*bundle], copies(id));
}

std::int64_t Instances::copies(ResourceId id, bool promoted) const {
    const auto clone = structure_.clone_of(id);
    if (!clone)
        return 1;
    const auto most = structure_.number(*clone, "clone-max").value_or(std::ssize(nodes_));
    return promoted ? std::min(most, structure_.number(*clone, "promoted-max").value_or(1)) : most;
}

Label Instances::label(ResourceId id, const Setting& setting, std::string text) const {
    const bool secret =
        agents_[id] != nullptr ? agents_[id]->is_secret(setting.name) : is_secret_name(setting.name);
    return {setting.span, std::move(text), setting.value_span, secret};
}

Label Instances::label(ResourceId id, const Variant& variant, const profiles::Item& item,
                       std::string text) const {
    if (const auto* setting = variant.parameter(item.parameter))
        return label(id, *setting, std::move(text));
    if (const auto bundle = structure_.clone_of(id))
        if (const auto* setting = bundle_setting(structure_[*bundle], item))
            return label(id, *setting, std::move(text));
    return {structure_[id].span, item.parameter.empty()
                                     ? std::move(text)
                                     : fmt::format("{} (the default {})", text, item.parameter)};
}

std::string Instances::shown(ResourceId id, const profiles::Item& item) const {
    return agents_[id] != nullptr && agents_[id]->is_secret(item.parameter) ? std::string(secret_mask)
                                                                            : item.text;
}

} // namespace ocfkit::lint
