#include "services.hpp"

#include "default_order.hpp"

#include <algorithm>

namespace ocfkit::lint {

Services::Services(const Model& model, const config::ServiceFile& service_file)
    : Semantics(model), file(service_file), affinities(resolve_groups(model.structure.cluster.affinity_rules,
                                                                      model.structure.cluster.nodes.size())),
      structure_(model.structure), instances_(model.instances), needs_(plan_needs()) {
    find_nodes();
}

GraphPlan Services::plan_needs() const {
    GraphPlan plan{file.services.size() * 2};
    for (std::size_t at = 0; at < file.services.size(); ++at) {
        plan.edges.push_back({vertex(at, true), vertex(at, false)});
        for (const auto& need : file.services[at].needs)
            plan.edges.push_back({vertex(at, false), vertex(need.service, need.promoted)});
    }
    return plan;
}

const Affinities::Service& Services::affinities_of(std::size_t service) const {
    static const Affinities::Service none;
    const auto found = affinities.services.find(file.services[service].name);
    return found != affinities.services.end() ? found->second : none;
}

NodeSet Services::allowed_by(const AffinityRule& rule) const {
    auto allowed = NodeSet::none_of(instances_.nodes().size());
    for (const auto& node : rule.nodes)
        if (const auto known = instances_.node_named(node.name))
            allowed.insert(*known);
    return rule.strict && !allowed.empty() ? allowed : NodeSet::all_of(instances_.nodes().size());
}

void Services::find_nodes() {
    const auto& rules = structure_.cluster.affinity_rules;
    nodes_.assign(needs_.members().size(), NodeSet::all_of(instances_.nodes().size()));
    const auto confine = [this](Vertex at, const NodeSet& allowed) {
        auto& left = nodes_[needs_.component(at)];
        left = left & allowed;
    };
    std::vector<NodeSet> allowed;
    allowed.reserve(rules.size());
    for (const auto& rule : rules)
        allowed.push_back(allowed_by(rule));
    // A colocation group's rule places a promotion, and only a clone's own rule places its copies.
    for (std::size_t at = 0; at < file.services.size(); ++at)
        if (const auto rule = affinities_of(at).node_rule)
            confine(vertex(at, file.services[at].kind == ServiceKind::promotable), allowed[*rule]);
    for (std::size_t rule = 0; rule < rules.size(); ++rule)
        for (const auto& name : rules[rule].services)
            if (const auto at = file.find_service(name); at && affinities_of(*at).node_rule == rule)
                confine(vertex(*at, false), allowed[rule]);
    for (Graph::Component component = 0; component < nodes_.size(); ++component)
        for (const auto next : needs_.component_edges()[component])
            nodes_[component] = nodes_[component] & nodes_[next];
}

bool Services::keeps_inside(ResourceId upper, InRole lower) const {
    if (share_a_service(upper, lower.id))
        return !lower.promoted;
    return needs_.reaches(vertex(file.memberships[upper].service, false),
                          vertex(file.memberships[lower.id].service, lower.promoted));
}

bool Services::keeps_with(ResourceId upper, InRole lower) const {
    if (instances_.nodes().size() == 1 || keeps_inside(upper, lower))
        return true;
    const auto group = affinities_of(file.memberships[upper].service).group;
    return file.service_of(upper).kind == ServiceKind::single && group &&
           group == affinities_of(file.memberships[lower.id].service).group;
}

Truth Services::is_ordered(const Stacking& stacking) const {
    return keeps_inside(stacking.upper.id, stacking.lower_in_role()) ? Truth::yes : Truth::no;
}

Truth Services::is_colocated(const Stacking& stacking) const {
    return keeps_with(stacking.upper.id, stacking.lower_in_role()) ? Truth::yes : Truth::no;
}

bool Services::may_keep_host_data(ResourceId id) const {
    return file.service_of(id).host_data_may_differ || nodes(file.memberships[id].service).size() < 2;
}

void Services::widen_guess(const Demand& demand, Supply& supply) const {
    for (const auto& need : file.service_of(demand.id).needs)
        for (const auto id : structure_.leaves(file.services[need.service].whole)) {
            structure_.budget.spend(1, need.span);
            const auto& variant = instances_.variants(id).front();
            for (const auto& provision : variant.instance.provisions)
                if (const auto& declared = *provision.declared;
                    declared.kind == demand.need->declared->kind && declared.guess &&
                    declared.guess->matches(demand.need->value.text))
                    supply.offers.push_back({id, &variant, &provision});
        }
}

bool Services::is_promotable(ResourceId id) const {
    const auto& metadata = instances_.agent(id)->metadata;
    return structure_.is_promotable(id) && (!metadata || metadata->offers("promote"));
}

bool Services::wants_notifications(ResourceId id) const {
    const auto& metadata = instances_.agent(id)->metadata;
    const auto demands_them = [](const profiles::CloneOption* option) {
        return option->name == "notify" && option->is == true;
    };
    return structure_.clone_of(id) &&
           ((metadata && metadata->offers("notify")) ||
            std::ranges::any_of(instances_.variants(id).front().instance.clone_options, demands_them));
}

std::map<std::string, std::string> Services::meta(ResourceId id) const {
    std::map<std::string, std::string> meta;
    for (const auto& set : structure_[id].meta)
        for (const auto& setting : set.settings)
            meta.emplace(setting.name, setting.value);
    auto copies = instances_.copies(id);
    for (const auto* option : instances_.variants(id).front().instance.clone_options)
        if (option->name == "clone-max")
            copies = std::min(copies, option->capped_at.value_or(copies));
    if (structure_.clone_of(id))
        meta.insert({{"clone", "0"},
                     {"clone-max", std::to_string(copies)},
                     {"clone-node-max", "1"},
                     {"globally-unique", "false"},
                     {"notify", wants_notifications(id) ? "true" : "false"}});
    const auto promoted = std::to_string(file.service_of(id).promotes_all() ? copies : 1);
    if (is_promotable(id))
        meta.insert({{"promotable", "true"},
                     {"promoted-max", promoted},
                     {"promoted-node-max", "1"},
                     {"master-max", promoted},
                     {"master-node-max", "1"}});
    return meta;
}

std::vector<StartLink> Services::start_links() const {
    std::vector<StartLink> links;
    for (const auto& stacking : model_.stackings)
        if (const auto& [id, variant, need] = stacking.upper; stacking.ordered == Truth::yes) {
            // The parameter shows the link best, unless it is a secret.
            auto span = structure_[id].span;
            if (const auto* setting = variant->parameter(need->value.parameter);
                setting != nullptr && !instances_.label(id, *setting, "").secret)
                span = setting->span;
            links.push_back({stacking.lower.id, stacking.promoted, id, span});
        }
    for (const auto id : structure_.leaves())
        for (const auto& after : file.memberships[id].after)
            links.push_back({after.resource, false, id, after.span});
    auto inner = links;
    std::erase_if(inner, [this](const StartLink& link) { return !share_a_service(link.first, link.then); });
    std::ranges::copy(default_order(model_, inner), std::back_inserter(links));
    for (const auto& service : file.services) {
        for (const auto& need : service.needs)
            links.push_back({file.services[need.service].whole, need.promoted, service.whole, need.span});
        for (const auto& after : service.after)
            links.push_back({file.services[after.service].whole, false, service.whole, after.span, true});
    }
    return links;
}

} // namespace ocfkit::lint
