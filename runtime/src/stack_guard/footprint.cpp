#include "stack_guard/footprint.hpp"

#include <algorithm>

namespace ocfkit::runtime {
namespace {

using profiles::Item;
using profiles::Resolver;
using Names = std::vector<std::string>;

template <class Value>
void add_once(std::vector<Value>& values, Value value) {
    if (std::ranges::find(values, value) == values.end())
        values.push_back(std::move(value));
}

Names names_of(const Item& item, const Resolver& resolve) {
    Names names{item.text};
    if (profiles::is_path(item.type))
        for (auto& name : resolve(item))
            add_once(names, std::move(name));
    return names;
}

std::string thing(const profiles::Relation& relation, const std::string& value) {
    return value.empty() ? relation.kind : relation.kind + " " + value;
}

/// A device that appears hides nothing, whereas a mount or a link does.
bool covers(const Item& item) {
    return profiles::is_path(item.type) && item.type != profiles::ValueType::device &&
           (!item.text.starts_with("/dev/") || item.text.starts_with("/dev/shm/"));
}

class FootprintBuilder {
public:
    FootprintBuilder(const profiles::Agent& agent, const Resolver& resolve)
        : agent_(agent), resolve_(resolve) {}

    void add(const profiles::Key& key) {
        const bool numbered = key.declared != nullptr && key.declared->numbers;
        for (auto& spelling : profiles::lock_keys({.keys = {key}}, resolve_))
            footprint.identities.push_back({std::move(spelling.text), key.qualifier, numbered});
        if (key.declared == nullptr)
            return;
        for (const auto& part : key.parts)
            add_defining_value(part);
        if (!key.qualifier.empty() && !numbered)
            footprint.defining_values.push_back({key.kind, {key.qualifier}});
    }

    void add(const profiles::Provision& provision) {
        const auto& [declared, value, alias] = provision;
        add_defining_value(value);
        if (declared->soft)
            return;
        for (const auto& name : names_of(value, resolve_))
            footprint.provisions.push_back({thing(*declared, name), declared->when_promoted, covers(value)});
        if (covers(value))
            add_dependencies(*declared, value, true, {.how = "provides " + value.text, .is_need = false});
    }

    void add(const profiles::Need& need) {
        const auto& declared = *need.declared;
        add_defining_value(need.value);
        if (declared.soft || declared.via)
            return;
        const auto verb = declared.verb.empty() ? "needs " + declared.kind : declared.verb;
        add_dependencies(declared, need.value, declared.above,
                         {.how = need.value.text.empty() ? verb : verb + " " + need.value.text});
    }

    /// Those that no statement is made of count as they are written.
    void add_required(const Request& request) {
        for (const auto& [name, value] : request.parameters) {
            const auto* declared = agent_.metadata ? agent_.metadata->parameter(name) : nullptr;
            if (declared == nullptr || !agent_.is_required(*declared) || value.empty() ||
                std::ranges::count(footprint.defining_values, name, &Footprint::DefiningValue::parameter) !=
                    0)
                continue;
            const auto type = agent_.type_of(name);
            add_defining_value({profiles::normalise(type, value).text, {}, type, name});
        }
    }

    Footprint footprint;

private:
    void add_defining_value(const Item& item) {
        const auto* declared = agent_.metadata ? agent_.metadata->parameter(item.parameter) : nullptr;
        if (!item.parameter.empty() && !agent_.is_secret(item.parameter) &&
            (declared == nullptr || !declared->reloadable))
            add_once(footprint.defining_values, {std::string(item.parameter), names_of(item, resolve_)});
    }

    void add_dependencies(const profiles::Relation& relation, const Item& item, bool above,
                          Footprint::Dependency dependency) {
        for (auto& name : names_of(item, resolve_))
            for (auto at = above ? profiles::enclosing(item.type, name) : std::move(name);
                 at && *at != "/dev" && *at != "/"; at = profiles::enclosing(item.type, *at)) {
                dependency.thing = thing(relation, *at);
                if (seen_.insert(dependency.thing).second)
                    footprint.dependencies.push_back(dependency);
            }
    }

    const profiles::Agent& agent_;
    const Resolver& resolve_;
    std::set<std::string> seen_;
};

bool are_same(const Footprint::Identity& left, const Footprint::Identity& right) {
    static const profiles::Identity plain;
    static const profiles::Identity numbered{.numbers = 0};
    const auto key_of = [](const Footprint::Identity& identity) {
        return profiles::Key{.declared = identity.numbered ? &numbered : &plain,
                             .qualifier = identity.qualifier};
    };
    return left.text == right.text &&
           profiles::compare(key_of(left), key_of(right)) == profiles::Sameness::same;
}

/// By parameter, the first value of `one` that `other` lacks under every name.
std::map<std::string, std::string> unmatched(const Footprint& one, const Footprint& other) {
    std::set<std::pair<std::string_view, std::string_view>> known;
    for (const auto& defining : other.defining_values)
        for (const auto& name : defining.names)
            known.emplace(defining.parameter, name);
    std::map<std::string, std::string> values;
    for (const auto& defining : one.defining_values)
        if (std::ranges::none_of(
                defining.names, [&](const auto& name) { return known.contains({defining.parameter, name}); }))
            values.emplace(defining.parameter, defining.names.front());
    return values;
}

} // namespace

Change change_of(std::string_view action) {
    if (action == "start" || action == "migrate_from")
        return Change::start;
    if (action == "stop" || action == "migrate_to")
        return Change::stop;
    if (action == "promote")
        return Change::promote;
    return action == "demote" ? Change::demote : Change::none;
}

Footprint footprint_of(const profiles::Agent& agent, const Request& request,
                       const profiles::Instance& instance, const Resolver& resolve) {
    FootprintBuilder builder(agent, resolve);
    for (const auto& key : instance.keys)
        builder.add(key);
    // Needs come first: of two dependencies on one thing, the first is kept.
    for (const auto& need : instance.needs)
        builder.add(need);
    for (const auto& provision : instance.provisions)
        builder.add(provision);
    // The metadata alone says too little to refuse a start by.
    if (instance.keys.front().declared != nullptr)
        builder.add_required(request);
    return std::move(builder.footprint);
}

std::vector<profiles::LockKey> stack_keys(const Footprint& footprint) {
    std::vector<profiles::LockKey> keys;
    keys.reserve(footprint.provisions.size() + footprint.dependencies.size());
    for (const auto& provision : footprint.provisions)
        keys.push_back({"use of " + provision.thing});
    for (const auto& dependency : footprint.dependencies)
        keys.push_back({.text = "use of " + dependency.thing, .shared = true});
    return keys;
}

bool add_keys(std::vector<profiles::LockKey>& keys, const std::vector<profiles::LockKey>& more) {
    const auto before = keys.size();
    keys.insert(keys.end(), more.begin(), more.end());
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys.size() > before;
}

Comparison compare_instances(const Footprint& ours, const Footprint& theirs) {
    const auto shared = std::ranges::find_first_of(ours.identities, theirs.identities, are_same);
    if (shared == ours.identities.end())
        return {};
    const auto only_ours = unmatched(ours, theirs);
    const auto only_theirs = unmatched(theirs, ours);
    for (const auto& [parameter, value] : only_ours)
        if (const auto other = only_theirs.find(parameter); other != only_theirs.end())
            return {Comparison::Kind::different, shared->text, value, other->second};
    if (!only_ours.empty())
        return {Comparison::Kind::unsure, shared->text, only_ours.begin()->second, ""};
    if (!only_theirs.empty())
        return {Comparison::Kind::unsure, shared->text, "", only_theirs.begin()->second};
    return {Comparison::Kind::same, shared->text};
}

bool lives_on(const Footprint& upper, const Footprint& lower) {
    return std::ranges::any_of(lower.provisions, [&](const auto& provision) {
        return std::ranges::any_of(upper.dependencies, [&](const auto& dependency) {
            return dependency.is_need && dependency.thing == provision.thing;
        });
    });
}

} // namespace ocfkit::runtime
