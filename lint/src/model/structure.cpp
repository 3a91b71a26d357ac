#include "structure.hpp"

#include <ocfkit/config/options.hpp>
#include <ocfkit/config/service_file.hpp>

#include <ocfkit/base/pattern.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using Kind = Resource::Kind;

Truth truth_of(config::Winner winner, bool otherwise) {
    const auto value_of = [&](const config::Setting* setting) {
        return setting != nullptr && config::parse_boolean(setting->value)
                   ? config::parse_boolean(setting->value) == true
                   : otherwise;
    };
    if (value_of(winner.plain) != value_of(winner.ruled) ||
        (winner.ruled != nullptr && winner.ruled->is_unknown))
        return Truth::unknown;
    return value_of(winner.plain) ? Truth::yes : Truth::no;
}

} // namespace

Structure::Structure(const config::Cluster& configuration) : cluster(configuration) {
    find_version();
    index_resources();
    for (const auto& tag : cluster.tags)
        if (by_id_.contains(tag.id) || !tags_.emplace(tag.id, &tag).second)
            throw InputError(tag.span, fmt::format("the id '{}' is used twice", tag.id));
    const auto resolve_all = [this](const auto& constraints, std::vector<Members>& into, auto how) {
        for (const auto& constraint : constraints) {
            constraint_ids_.insert(constraint.id);
            into.push_back((this->*how)(constraint));
            if (find_name_inside_clone(constraint))
                inside_clones_.insert(&constraint);
        }
    };
    resolve_all(cluster.orders, orders, &Structure::resolve);
    resolve_all(cluster.colocations, colocations, &Structure::resolve);
    resolve_all(cluster.locations, locations, &Structure::resolve_location);
    resolve_all(cluster.tickets, tickets, &Structure::resolve);
}

void Structure::find_version() {
    pacemaker = cluster.versions.pacemaker;
    const auto* shown = pacemaker ? nullptr : property("dc-version").plain;
    if (shown != nullptr) {
        const auto parts = split(shown->value, ".-+~");
        const auto part = [&](std::size_t at) {
            return static_cast<int>(at < parts.size() ? parse_integer(parts[at]).value_or(0) : 0);
        };
        if (part(0) > 0)
            pacemaker = {part(0), part(1), part(2)};
    }
    // A bare "3.0" stands for its latest release.
    knows_renamed_properties_ = !pacemaker || *pacemaker >= config::Version{3, 0, 2} ||
                                (shown == nullptr && *pacemaker == config::Version{3, 0, 0});
}

void Structure::index_resources() {
    by_id_.reserve(size());
    for (ResourceId id = 0; id < size(); ++id) {
        const auto& resource = (*this)[id];
        if (const auto [first, added] =
                resource.id_is_local ? std::pair(by_id_.end(), true) : by_id_.emplace(resource.id, id);
            !added)
            throw InputError(resource.span,
                             fmt::format("the id '{}' is used twice; first at {}:{}", resource.id,
                                         (*this)[first->second].span.source->name(),
                                         (*this)[first->second].span.line()));
        leaves_before_.push_back(static_cast<std::uint32_t>(leaves_.size()));
        if (is_leaf(id))
            leaves_.push_back(id);
    }
    leaves_before_.push_back(static_cast<std::uint32_t>(leaves_.size()));
    for (ResourceId id = 0; id < size(); ++id) {
        const auto clone = clone_of(id);
        promotable_.push_back(
            clone && (clone == id ? flag(id, "promotable", false) != Truth::no : promotable_[*clone]));
        if (const auto* source = template_of(id))
            derived_[by_id_.at(source->id)].push_back(id);
    }
}

std::optional<ResourceId> Structure::find(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? std::optional(found->second) : std::nullopt;
}

bool Structure::defines(std::string_view id) const {
    return is_resource_or_tag(id) || constraint_ids_.contains(id);
}

bool Structure::find_name_inside_clone(const config::Constraint& constraint) const {
    const auto is_inside = [this](ResourceId id) { return clone_of(id).value_or(id) != id; };
    const auto stands_for_one = [&](const config::Reference& name) {
        const auto id = find(std::string_view(name.id).substr(0, name.id.find(':')));
        const auto users = id ? derived_.find(*id) : derived_.end();
        return users != derived_.end() ? std::ranges::any_of(users->second, is_inside) : id && is_inside(*id);
    };
    for (const auto& set : constraint.sets)
        for (const auto& name : set.members)
            if (const auto tag = tags_.find(name.id);
                tag != tags_.end() ? std::ranges::any_of(tag->second->members, stands_for_one)
                                   : stands_for_one(name))
                return true;
    return false;
}

bool Structure::is_leaf(ResourceId id) const {
    const auto& resource = (*this)[id];
    return resource.kind == Kind::primitive || (resource.kind == Kind::bundle && resource.children.empty());
}

std::span<const ResourceId> Structure::leaves(ResourceId id) const {
    auto last = id;
    while (!(*this)[last].children.empty())
        last = (*this)[last].children.back();
    return {leaves_.data() + leaves_before_[id], leaves_.data() + leaves_before_[last + 1]};
}

ResourceId Structure::outermost(ResourceId id) const {
    while (const auto parent = (*this)[id].parent)
        id = *parent;
    return id;
}

std::optional<ResourceId> Structure::clone_of(ResourceId id) const {
    id = outermost(id);
    return (*this)[id].kind == Kind::clone || (*this)[id].kind == Kind::bundle ? std::optional(id)
                                                                               : std::nullopt;
}

std::optional<ResourceId> Structure::group_of(ResourceId id) const {
    const auto& resource = (*this)[id];
    const auto child = resource.children.empty() ? id : resource.children.front();
    for (const auto candidate : {id, resource.parent.value_or(id), child})
        if ((*this)[candidate].kind == Kind::group)
            return candidate;
    return std::nullopt;
}

const Resource* Structure::template_of(ResourceId id) const {
    const auto& name = (*this)[id].from_template;
    const auto found = name ? find(name->id) : std::nullopt;
    return found && (*this)[*found].kind == Kind::resource_template ? &(*this)[*found] : nullptr;
}

const std::string& Structure::agent_of(ResourceId id) const {
    const auto* source = template_of(id);
    return source != nullptr ? source->agent : (*this)[id].agent;
}

const std::string& Structure::instance_name(ResourceId id) const {
    return cluster.service_file ? cluster.service_file->memberships[id].instance_name() : (*this)[id].id;
}

void Structure::expand(const config::Reference& name, std::vector<ResourceId>& into, bool inside_tag) const {
    budget.spend(1, name.span);
    // "NAME:2" is one copy of a clone.
    if (const auto id = find(std::string_view(name.id).substr(0, name.id.find(':')))) {
        if ((*this)[*id].kind != Kind::resource_template) {
            into.push_back(clone_of(*id).value_or(*id)); // as Pacemaker takes a name inside a clone
        } else if (const auto users = derived_.find(*id); users != derived_.end()) {
            budget.spend(users->second.size(), name.span);
            for (const auto user : users->second)
                into.push_back(clone_of(user).value_or(user));
        }
    } else if (const auto tag = tags_.find(name.id); tag != tags_.end() && !inside_tag) {
        for (const auto& member : tag->second->members)
            expand(member, into, true);
    }
}

Members Structure::resolve(const config::Constraint& constraint) const {
    Members members(constraint.sets.size());
    for (std::size_t at = 0; at < members.size(); ++at)
        for (const auto& name : constraint.sets[at].members)
            expand(name, members[at]);
    return members;
}

Members Structure::resolve_location(const config::Location& location) const {
    if (location.pattern.empty())
        return resolve(location);
    const bool inverted = location.pattern.starts_with('!');
    const auto pattern = Pattern::compile(location.pattern.substr(inverted ? 1 : 0));
    if (!pattern)
        throw InputError(location.span,
                         fmt::format("'{}' is not a usable regular expression", location.pattern));
    budget.spend(size() / 4, location.span);
    Members members(1);
    for (ResourceId id = 0; id < size(); ++id)
        if (const auto& resource = (*this)[id]; !resource.parent &&
                                                resource.kind != Kind::resource_template &&
                                                pattern->matches(resource.id) != inverted)
            members[0].push_back(id);
    return members;
}

config::Precedence Structure::inherited(ResourceId id, config::SettingSets Resource::* sets) const {
    config::Precedence precedence;
    for (std::optional at = id; at; at = (*this)[*at].parent) {
        const auto* source = template_of(*at);
        config::append_by_precedence(precedence, (*this)[*at].*sets,
                                     source != nullptr ? &(source->*sets) : nullptr);
    }
    return precedence;
}

config::Precedence Structure::parameter_sets(ResourceId id) const {
    return inherited(id, &Resource::parameters);
}

config::Winner Structure::meta(ResourceId id, std::string_view name) const {
    auto precedence = inherited(id, &Resource::meta);
    config::append_by_precedence(precedence, cluster.resource_defaults);
    const config::RuleContext context{.agent = agent_of(id)};
    const auto winner = config::find_winner(precedence, name, context);
    if (winner.ruled != nullptr || !name.starts_with("promoted-"))
        return winner;
    return config::find_winner(precedence, replace_all(std::string(name), "promoted-", "master-"), context);
}

Truth Structure::flag(ResourceId id, std::string_view name, bool otherwise) const {
    return truth_of(meta(id, name), otherwise);
}

std::optional<std::int64_t> Structure::number(ResourceId id, std::string_view name) const {
    const auto* setting = meta(id, name).plain;
    return setting != nullptr ? parse_integer(trim(setting->value)) : std::nullopt;
}

config::Winner Structure::property(std::string_view name) const {
    config::Precedence precedence;
    config::append_by_precedence(precedence, cluster.properties);
    const auto* option = config::find_option(config::cluster_properties(), name);
    if (knows_renamed_properties_ && option != nullptr && !option->new_name.empty())
        if (const auto winner = config::find_winner(precedence, option->new_name, {});
            winner.ruled != nullptr)
            return winner;
    return config::find_winner(precedence, name, {});
}

Truth Structure::property(std::string_view name, bool otherwise) const {
    return truth_of(property(name), otherwise);
}

bool Structure::is_disabled(ResourceId id) const {
    const auto role = meta(id, "target-role");
    return role.plain != nullptr && role.plain == role.ruled &&
           same_ignoring_case(role.plain->value, "Stopped");
}

} // namespace ocfkit::lint
