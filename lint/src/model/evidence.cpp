#include "evidence.hpp"

#include <algorithm>
#include <numeric>

namespace ocfkit::lint {
namespace {

bool may_hide_any_constraint(const config::ParseIssue& issue) {
    using Kind = config::ParseIssue::Kind;
    return issue.kind == Kind::reference || (issue.kind == Kind::unfollowed && issue.is_certain) ||
           (issue.kind == Kind::refused && issue.resources.empty());
}

bool shows_all_constraints(const config::Cluster& cluster) {
    return !cluster.gaps.may_lack_ties && !cluster.unshown.constraints &&
           std::ranges::none_of(cluster.parse_issues, may_hide_any_constraint);
}

} // namespace

Evidence::Evidence(const Model& model)
    : model_(model), structure_(model.structure), is_whole_(shows_all_constraints(structure_.cluster)),
      layers_(structure_.size(), Layer::other), held_(structure_.size()), reported_(structure_.size()),
      rests_(structure_.size()), carries_(structure_.size()), steered_(structure_.size()),
      company_(structure_.size()) {
    for (const auto leaf : structure_.leaves()) {
        layers_[leaf] = find_layer(leaf);
        for (std::optional at = leaf; at; at = structure_[*at].parent)
            held_[*at] |= bit(layers_[leaf]);
    }
    for (const auto& stacking : model.stackings)
        if (is_storage(layers_[stacking.lower.id]) && layers_[stacking.upper.id] <= Layer::server)
            rests_[stacking.upper.id] = carries_[stacking.lower.id] = true;
    find_reported();
    find_steered();
    find_companies();
}

/// It goes by what the profile can provide, so that a value which is not known changes nothing.
Layer Evidence::find_layer(ResourceId leaf) const {
    const auto* agent = model_.instances.agent(leaf);
    if (structure_[leaf].mount_point)
        return Layer::mount;
    if (agent == nullptr || structure_.agent_of(leaf).empty())
        return Layer::other;
    const auto& profile = agent->profile;
    const auto provides = [&](std::string_view kinds) {
        return std::ranges::any_of(profile.provides, [&](const profiles::Provides& one) {
            return !one.alias && is_one_of(one.kind, kinds);
        });
    };
    const auto stage = model_.instances.variants(leaf).front().instance.stage;
    if (stage != profiles::Stage::base)
        return stage == profiles::Stage::server ? Layer::server : Layer::other;
    if (provides("address front-end"))
        return Layer::address;
    if (!provides("path storage"))
        return Layer::other;
    const bool mounts = std::ranges::find(profile.identities, "mount-point", &profiles::Identity::kind) !=
                        profile.identities.end();
    return mounts ? Layer::mount : Layer::volume;
}

bool Evidence::is_described(ResourceId leaf) const {
    const auto* agent = model_.instances.agent(leaf);
    return agent != nullptr &&
           (!agent->profile_origin.empty() || (agent->metadata && agent->name.starts_with("ocf:heartbeat:")));
}

bool Evidence::mounts_a_disk(ResourceId leaf) const {
    const auto& keys = model_.instances.variants(leaf).front().instance.keys;
    return std::ranges::find(keys, "block-device", &profiles::Key::kind) != keys.end();
}

const profiles::Provision* Evidence::provision(ResourceId leaf, std::string_view kind) const {
    for (const auto& provision : model_.instances.variants(leaf).front().instance.provisions)
        if (provision.declared->kind == kind)
            return &provision;
    return nullptr;
}

bool Evidence::needs(ResourceId leaf, std::string_view kind) const {
    return std::ranges::any_of(model_.instances.variants(leaf).front().instance.needs,
                               [&](const profiles::Need& need) { return need.declared->kind == kind; });
}

void Evidence::find_reported() {
    const auto report = [this](ResourceId leaf) {
        for (std::optional at = leaf; at && !reported_[*at]; at = structure_[*at].parent)
            reported_[*at] = true;
    };
    for (const auto& stacking : model_.stackings)
        if (stacking.ordered != Truth::yes || stacking.placed != Truth::yes) {
            report(stacking.upper.id);
            report(stacking.lower.id);
        }
    for (const auto& issue : structure_.cluster.parse_issues)
        for (const auto& name : issue.resources)
            if (const auto id = structure_.find(name);
                id && issue.kind != config::ParseIssue::Kind::unfollowed)
                std::ranges::for_each(structure_.leaves(*id), report);
    const auto is_unknown = [this](const config::Reference& name) {
        return !structure_.is_resource_or_tag(name.id);
    };
    const auto names_unknown = [&](const config::ResourceSet& set) {
        return std::ranges::any_of(set.members, is_unknown);
    };
    const auto check = [&](const auto& constraints, const std::vector<Members>& resolved) {
        for (std::size_t at = 0; at < constraints.size(); ++at)
            if (std::ranges::any_of(constraints[at].sets, names_unknown))
                for (const auto& set : resolved[at])
                    for (const auto id : set)
                        std::ranges::for_each(structure_.leaves(id), report);
    };
    check(structure_.cluster.orders, structure_.orders);
    check(structure_.cluster.colocations, structure_.colocations);
}

void Evidence::find_steered() {
    for (std::size_t at = 0; at < structure_.locations.size(); ++at) {
        bool steers = false;
        const auto look_at = [&](const config::Rule& expression) {
            steers = steers || (expression.kind == config::Rule::Kind::attribute &&
                                !expression.subject.starts_with('#') &&
                                !model_.instances.is_managed_attribute(expression.subject));
        };
        for (const auto& preference : structure_.cluster.locations[at].preferences)
            if (preference.rule)
                config::visit_expressions(*preference.rule, look_at);
        if (!steers)
            continue;
        for (const auto& set : structure_.locations[at])
            for (const auto id : set)
                for (const auto leaf : structure_.leaves(id))
                    steered_[leaf] = true;
    }
}

void Evidence::find_companies() {
    std::vector<ResourceId> leaders(structure_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](ResourceId id) {
        while (leaders[id] != id)
            id = leaders[id] = leaders[leaders[id]];
        return id;
    };
    for (ResourceId id = 0; id < structure_.size(); ++id)
        if (const auto parent = structure_[id].parent)
            leaders[id] = leader(*parent);
    const auto& colocations = model_.written().colocations;
    for (const auto& one : colocations)
        if (one.score > 0 && !structure_.clone_of(one.dependent) && !structure_.clone_of(one.primary))
            leaders[leader(one.dependent)] = leader(one.primary);
    for (const auto leaf : structure_.leaves()) {
        if (structure_.clone_of(leaf))
            continue;
        auto& place = company_[leader(leaf)];
        if (!place) {
            place = companies_.size();
            companies_.emplace_back();
        }
        auto& company = companies_[*place];
        company.leaves.push_back(leaf);
        company.only_addresses = company.only_addresses && layers_[leaf] > Layer::server;
    }
    for (ResourceId id = 0; id < structure_.size(); ++id)
        company_[id] = company_[leader(id)];
    for (const auto& one : colocations)
        if (const auto ours = company_[one.dependent], theirs = company_[one.primary];
            one.score > 0 && ours.has_value() != theirs.has_value())
            companies_[ours ? *ours : *theirs].with_clones.push_back(&one);
}

const Evidence::Company* Evidence::company_of(ResourceId id) const {
    const auto place = company_[id];
    return place ? &companies_[*place] : nullptr;
}

} // namespace ocfkit::lint
