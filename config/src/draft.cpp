#include "draft.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config {
namespace {

using Kind = Resource::Kind;

bool can_hold(Kind parent, Kind child) {
    if (parent == Kind::clone)
        return child == Kind::primitive || child == Kind::group;
    return (parent == Kind::group || parent == Kind::bundle) && child == Kind::primitive;
}

template <class Visit>
void visit_constraint_lists(Cluster& cluster, Visit visit) {
    visit(cluster.orders);
    visit(cluster.colocations);
    visit(cluster.locations);
    visit(cluster.tickets);
}

} // namespace

std::optional<ResourceId> Draft::find(std::string_view id) {
    for (; indexed_ < cluster.resources.size(); ++indexed_)
        by_id_.emplace(cluster.resources[indexed_].id, static_cast<ResourceId>(indexed_));
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? std::optional(found->second) : std::nullopt;
}

bool Draft::has_constraint(std::string_view id, Span where) {
    bool found = false;
    visit_constraint_lists(cluster, [&](const auto& constraints) {
        budget.spend(constraints.size() / 64, where);
        found =
            found || std::ranges::any_of(constraints, [&](const Constraint& one) { return one.id == id; });
    });
    return found;
}

const std::string& Draft::agent_named(const std::string& written) {
    const auto [entry, is_new] = agents_.try_emplace(written);
    auto& agent = entry->second;
    if (!is_new)
        return agent;
    const auto colon = written.find(':');
    const auto type = written.substr(colon + 1);
    const auto standard = colon == std::string::npos ? "ocf" : lower(written.substr(0, colon));
    if (standard != "ocf" || type.find(':') != std::string::npos)
        return agent = standard + ":" + type;
    if (known_agents_.empty() && options_.known_agents)
        known_agents_ = options_.known_agents();
    budget.spend(known_agents_.size(), cluster.span);
    // The tools prefer these two providers, in this order.
    const auto rank = [](std::string_view name) {
        return name.starts_with("ocf:heartbeat:") ? 0 : name.starts_with("ocf:pacemaker:") ? 1 : 2;
    };
    for (const auto& known : known_agents_)
        if (same_ignoring_case(std::string_view(known).substr(known.rfind(':') + 1), type) &&
            (agent.empty() || rank(known) < rank(agent)))
            agent = known;
    return agent.empty() ? agent = "ocf:heartbeat:" + type : agent;
}

ResourceId Draft::add(Resource resource) {
    if (cluster.resources.size() == most_resources)
        throw InputError(resource.span, fmt::format("more than the limit of {} resources", most_resources));
    if (holds_unknown(resource.id) && unknown_ids_.size() <= most_unknown_ids)
        unknown_ids_.push_back(resource.id);
    cluster.resources.push_back(std::move(resource));
    return static_cast<ResourceId>(cluster.resources.size() - 1);
}

void Draft::add(Tag tag) {
    budget.spend(tag.members.size(), tag.span);
    tags_.emplace(tag.id, true);
    cluster.tags.push_back(std::move(tag));
}

void Draft::add_node(Node node, const SettingSets& attributes, Span where) {
    const auto [place, is_new] = nodes_.emplace(lower(node.name), cluster.nodes.size());
    if (nodes_.size() > most_nodes)
        throw InputError(where, fmt::format("more than the limit of {} nodes", most_nodes));
    Precedence precedence;
    append_by_precedence(precedence, attributes);
    for (const auto* set : precedence)
        if (!set->rule)
            node.attributes.insert(node.attributes.end(), set->settings.begin(), set->settings.end());
        else
            note_unmodelled("node attributes that a rule switches on", set->rule->span);
    if (is_new) {
        cluster.nodes.push_back(std::move(node));
        return;
    }
    auto& known = cluster.nodes[place->second];
    known.is_placeholder = known.is_placeholder && node.is_placeholder;
    known.attributes.insert(known.attributes.begin(), node.attributes.begin(), node.attributes.end());
    if (known.attributes.size() > most_settings_in_one_place)
        refuse_many_settings(where);
}

void Draft::offer(InsertionPoint insertion_point, bool is_apt) {
    const bool follows_it = insertion_point.after.source == cluster.insertion_point.after.source;
    if (insertion_point_is_apt_ && !is_apt && (!follows_it || insertion_point.dialect == Dialect::cib))
        return;
    insertion_point_is_apt_ = is_apt || insertion_point_is_apt_;
    cluster.insertion_point = std::move(insertion_point);
}

void Draft::detach(ResourceId child) {
    if (const auto parent = std::exchange((*this)[child].parent, std::nullopt)) {
        budget.spend((*this)[*parent].children.size() / 64, (*this)[child].span);
        std::erase((*this)[*parent].children, child);
    }
    (*this)[child].listed_at = {};
    rearranged_ = true;
}

void Draft::adopt(ResourceId parent, ResourceId child, Span where, std::optional<ResourceId> beside,
                  bool after) {
    if (beside && (beside == child || (*this)[*beside].parent != parent))
        throw Refusal(where,
                      fmt::format("{} is not another member of {}", (*this)[*beside].id, (*this)[parent].id));
    if (!can_hold((*this)[parent].kind, (*this)[child].kind))
        throw Refusal(where, fmt::format("{} cannot stand inside {}", (*this)[child].id, (*this)[parent].id));
    if ((*this)[child].parent == parent)
        detach(child);
    else
        release(child);
    auto& children = (*this)[parent].children;
    if ((*this)[parent].kind != Kind::group && !children.empty())
        throw Refusal(where, fmt::format("{} already holds a resource", (*this)[parent].id));
    budget.spend(beside ? children.size() / 64 : 0, where);
    children.insert(beside ? std::ranges::find(children, *beside) + (after ? 1 : 0) : children.end(), child);
    (*this)[child].parent = parent;
}

void Draft::promise(ResourceId parent, std::vector<Reference> children) {
    promises_.push_back({parent, std::move(children)});
}

void Draft::keep(const Promise& promise) {
    const auto& owner = (*this)[promise.parent].id;
    const auto refuse = [&](const Reference& name, const std::string& why) {
        note({ParseIssue::Kind::refused, "crm refuses this: " + why, {name.id, owner}, name.span});
        cluster.gaps.untied.insert(cluster.gaps.untied.end(), {name.id, owner});
    };
    for (const auto& name : promise.children) {
        const auto child = find(name.id);
        if (!child && may_exist(name.id)) {
            if (!lost_.contains(name.id))
                cluster.gaps.may_lack_ties = true;
        } else if (!child) {
            note({ParseIssue::Kind::reference,
                  fmt::format("{} holds '{}', and there is no such resource", owner, name.id),
                  {name.id, owner},
                  name.span});
        } else if (const auto other = (*this)[*child].parent) {
            refuse(name, fmt::format("{} is already in {}", name.id, (*this)[*other].id));
        } else if (!can_hold((*this)[promise.parent].kind, (*this)[*child].kind)) {
            refuse(name, fmt::format("{} cannot stand inside {}", name.id, owner));
        } else {
            adopt(promise.parent, *child, name.span);
            (*this)[*child].listed_at = name.span;
        }
    }
}

void Draft::settle() {
    std::erase_if(promises_, [this](const Promise& promise) {
        budget.spend(promise.children.size(), (*this)[promise.parent].span);
        const bool ready = std::ranges::all_of(
            promise.children, [this](const Reference& name) { return find(name.id).has_value(); });
        if (ready)
            keep(promise);
        return ready;
    });
}

void Draft::release(ResourceId child) {
    const auto parent = (*this)[child].parent;
    detach(child);
    if (parent && (*this)[*parent].children.empty() && (*this)[*parent].kind != Kind::bundle)
        remove(*parent);
}

void Draft::remove(ResourceId id) {
    auto& resource = (*this)[id];
    for (const auto child : std::exchange(resource.children, {})) {
        (*this)[child].parent.reset();
        (*this)[child].listed_at = {};
    }
    release(id);
    std::erase_if(promises_, [&](const Promise& promise) { return promise.parent == id; });
    redirect(resource.id, "", resource.span);
    if (find(resource.id) == id)
        by_id_.erase(resource.id);
    resource.id.clear();
}

void Draft::supersede(ResourceId old, ResourceId by) {
    for (const auto child : std::exchange((*this)[old].children, {}))
        (*this)[child].parent.reset();
    detach(old);
    std::erase_if(promises_, [&](const Promise& promise) { return promise.parent == old; });
    by_id_[std::exchange((*this)[old].id, "")] = by;
}

bool Draft::remove_other(std::string_view id, Span where) {
    std::size_t removed = 0;
    const auto remove_from = [&](auto& list) {
        budget.spend(list.size() / 16, where);
        removed += std::erase_if(list, [&](const auto& entry) { return entry.id == id; });
    };
    visit_constraint_lists(cluster, remove_from);
    remove_from(cluster.tags);
    tags_.erase(std::string(id));
    return removed > 0;
}

void Draft::redirect(const std::string& from, const std::string& to, Span where) {
    const auto change = [&](std::vector<Reference>& members) {
        budget.spend(1 + (members.size() / 16), where);
        for (auto& member : members)
            if (member.id == from && !to.empty())
                member.id = to;
    };
    visit_constraint_lists(cluster, [&](auto& constraints) {
        for (auto& constraint : constraints)
            for (auto& set : constraint.sets)
                change(set.members);
        if (to.empty())
            drop_mentions(constraints, from);
    });
    for (auto& tag : cluster.tags) {
        change(tag.members);
        std::erase_if(tag.members, [&](const Reference& member) { return to.empty() && member.id == from; });
    }
}

void Draft::rename(ResourceId id, const std::string& to, Span where) {
    const auto from = (*this)[id].id;
    if (find(to))
        throw Refusal(where, fmt::format("the id '{}' is used twice", to));
    redirect(from, to, where);
    budget.spend(cluster.resources.size() / 16, where);
    for (auto& resource : cluster.resources)
        if (resource.from_template && resource.from_template->id == from)
            resource.from_template->id = to;
    by_id_.erase(from);
    by_id_.emplace((*this)[id].id = to, id);
}

void Draft::erase() {
    cluster = {.sources = cluster.sources,
               .span = cluster.span,
               .nodes = std::move(cluster.nodes),
               .surroundings = std::move(cluster.surroundings),
               .versions = cluster.versions,
               .parse_issues = std::move(cluster.parse_issues),
               .gaps = std::move(cluster.gaps)};
    by_id_ = {};
    tags_ = {};
    lost_ = {};
    promises_.clear();
    indexed_ = 0;
}

/// Drops what was removed, and puts each resource before its children.
void Draft::put_in_order() {
    std::vector<Resource> ordered;
    ordered.reserve(cluster.resources.size());
    const auto take = [&](auto& self, ResourceId old, std::optional<ResourceId> parent) -> ResourceId {
        const auto id = static_cast<ResourceId>(ordered.size());
        // The reserve above keeps this reference valid.
        auto& resource = ordered.emplace_back(std::exchange((*this)[old], {}));
        resource.parent = parent;
        for (auto& child : resource.children)
            child = self(self, child, id);
        return id;
    };
    for (ResourceId id = 0; id < cluster.resources.size(); ++id)
        if (!(*this)[id].id.empty() && !(*this)[id].parent)
            take(take, id, std::nullopt);
    cluster.resources = std::move(ordered);
}

/// Those that name a resource which may exist, and cannot be found.
void Draft::drop_unsettled_constraints() {
    const auto is_elusive = [this](const Reference& name) {
        return !find(name.id) && !has_tag(name.id) && may_exist(name.id);
    };
    visit_constraint_lists(cluster, [&](auto& constraints) {
        std::erase_if(constraints, [&](const Constraint& constraint) {
            const auto members = members_of(constraint);
            const bool drops = std::ranges::any_of(members, is_elusive);
            if (drops && members.size() > 1)
                unsettle(members);
            return drops;
        });
    });
    for (auto& tag : cluster.tags)
        std::erase_if(tag.members, is_elusive);
    std::erase_if(cluster.fencing_levels,
                  [&](const FencingLevel& level) { return std::ranges::any_of(level.devices, is_elusive); });
}

Cluster Draft::finish() && {
    for (const auto& promise : std::exchange(promises_, {}))
        keep(promise);
    if (!unknown_variables_.empty() || !lost_.empty())
        drop_unsettled_constraints();
    for (auto& [name, issue] : staged)
        if (issue)
            note(std::move(*issue));
    if (!cluster.service_file) // it lists all of its own
        for (const auto& name : options_.nodes)
            add_node({.name = name}, {}, cluster.span);
    if (rearranged_)
        put_in_order();
    return std::move(cluster);
}

void assign(SettingSets& sets, Setting setting, int score) {
    for (auto& set : sets)
        if (!set.rule && set.id.empty())
            std::erase_if(set.settings, [&](const Setting& other) { return other.name == setting.name; });
    if (setting.value.empty())
        return;
    auto home = std::ranges::find_if(
        sets, [&](const SettingSet& set) { return !set.rule && set.id.empty() && set.score == score; });
    if (home == sets.end())
        home = sets.insert(home, {.score = score});
    if (home->settings.size() == most_settings_in_one_place)
        refuse_many_settings(setting.span);
    home->settings.push_back(std::move(setting));
}

void assign_all(SettingSets& sets, std::vector<Setting> settings, int score) {
    if (sets.empty() && !settings.empty())
        sets.emplace_back(SettingSet{.score = score}).settings.reserve(settings.size());
    for (auto& setting : settings)
        assign(sets, std::move(setting), score);
}

std::size_t weight_of(const Rule& rule) {
    std::size_t weight = 10 + ((rule.subject.size() + rule.value.size()) / 64);
    for (const auto& part : rule.parts)
        weight += weight_of(part);
    return weight;
}

std::size_t weight_of(const SettingSet& set) {
    std::size_t weight = set.rule ? weight_of(*set.rule) : 0;
    for (const auto& setting : set.settings)
        weight += 1 + ((setting.name.size() + setting.value.size()) / 64);
    return weight;
}

void imply(Resource& resource, const std::string& name, std::string value) {
    assign(resource.meta, {name, std::move(value), resource.span}, overriding);
}

void describe_bundle(Resource& bundle, const std::vector<Setting>& options) {
    const auto number = [&](std::string_view name, std::int64_t otherwise) {
        const auto* option = find_setting(options, name);
        return option != nullptr ? parse_integer(trim(option->value)).value_or(0) : otherwise;
    };
    const auto promoted = number("promoted-max", number("masters", 0));
    imply(bundle, "clone-max", std::to_string(number("replicas", std::max<std::int64_t>(promoted, 1))));
    imply(bundle, "clone-node-max", std::to_string(number("replicas-per-host", 1)));
    if (promoted > 0) {
        imply(bundle, "promoted-max", std::to_string(promoted));
        imply(bundle, "promotable", "true");
    }
    for (const auto& option : options)
        if (is_one_of(option.name, "source-dir source-dir-root"))
            bundle.host_paths.push_back(option);
        else if (option.name == "ip-range-start")
            bundle.first_address = option;
}

std::vector<Reference> members_of(const Constraint& constraint) {
    std::vector<Reference> members;
    for (const auto& set : constraint.sets)
        members.insert(members.end(), set.members.begin(), set.members.end());
    return members;
}

bool drop_member(Constraint& constraint, std::string_view id) {
    std::size_t dropped = 0;
    for (auto& set : constraint.sets)
        dropped += std::erase_if(set.members, [&](const Reference& member) { return member.id == id; });
    if (dropped == 0)
        return false;
    std::erase_if(constraint.sets, [](const ResourceSet& set) { return set.members.empty(); });
    return constraint.plain || constraint.sets.empty();
}

void refuse_many_settings(Span where) {
    throw InputError(
        where, fmt::format("more than the limit of {} settings in one place", most_settings_in_one_place));
}

} // namespace ocfkit::config
