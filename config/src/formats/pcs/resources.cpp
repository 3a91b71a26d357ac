#include "reader.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

using Kind = Resource::Kind;

constexpr std::string_view keywords = "op meta clone promotable master bundle group";

/// ACTION OPTIONS... [ACTION OPTIONS...]..., as they follow the word `op`.
std::vector<Operation> take_operations(Words& words) {
    std::vector<Operation> operations;
    do {
        const auto& name = words.take_name("an operation's name");
        auto& operation = operations.emplace_back(Operation{name.text, words.take_pairs(), {}, name.span});
        std::erase_if(operation.options, [](const Setting& option) {
            return is_one_of(option.name, "id description") || option.value.empty();
        });
    } while (!words.empty() && !words.at(keywords));
    return operations;
}

std::string_view option_of(const Operation& operation, std::string_view name) {
    const auto* option = find_setting(operation.options, name);
    return option != nullptr ? option->value : std::string_view();
}

} // namespace

void Reader::read_resource_command(Words& words, bool is_fence_device) {
    if (words.accept("create")) {
        create(words, is_fence_device);
    } else if (words.accept("update")) {
        update(words);
    } else if (words.accept("meta")) {
        if (const auto id = existing(words)) {
            assign_all(draft_[*id].meta, words.take_pairs());
            words.expect_end();
        }
    } else if (words.accept("delete remove")) {
        // A script that can be run again begins by deleting what may not be there.
        while (!words.empty())
            if (const auto id = draft_.find(words.take("").text))
                delete_with_children(*id);
    } else if (words.at("clone promotable master")) {
        clone(words, words.take("").text);
    } else if (words.accept("unclone")) {
        unclone(words);
    } else if (words.accept("group")) {
        read_group_command(words);
    } else if (words.accept("ungroup")) {
        ungroup(words);
    } else if (words.accept("op")) {
        read_operation_command(words);
    } else if (words.accept("defaults")) {
        read_defaults(words, cluster_.resource_defaults);
    } else if (words.at("ban clear")) {
        read_ban(words, words.take("").text == "clear");
    } else if (words.accept("bundle") && words.accept("create")) {
        create_bundle(words);
    } else {
        cannot_follow(words);
    }
}

void Reader::create(Words& words, bool is_fence_device) {
    const auto& name = words.take_name("an id");
    const auto& type = words.take_name("an agent");
    const bool needs_class = is_fence_device && type.text.find(':') == std::string::npos;
    Resource resource{.id = name.text,
                      .agent = draft_.agent_named(needs_class ? "stonith:" + type.text : type.text),
                      .advised_operations = call_->option("no-default-ops") == nullptr,
                      .span = words.span.through(type.span)};
    assign_all(resource.parameters, words.take_pairs());
    const auto id = draft_.add(std::move(resource));
    std::optional<ResourceId> clone;
    while (!words.empty()) {
        if (words.accept("op")) {
            std::ranges::move(take_operations(words), std::back_inserter(draft_[id].operations));
        } else if (words.accept("meta")) {
            assign_all(draft_[clone.value_or(id)].meta, words.take_pairs());
        } else if (!clone && words.at("clone promotable master")) {
            const auto& keyword = words.take("").text;
            const bool is_named = !words.empty() && !words.at_pair() && !words.at(keywords);
            clone = wrap_in_clone(words, id, keyword, is_named ? words.take("").text : "");
        } else if (words.accept("bundle")) {
            if (const auto bundle = existing(words))
                draft_.adopt(*bundle, id, name.span);
        } else if (words.accept("group")) {
            add_to_group(words, words.take_name("a group"), {&id, 1});
        } else {
            words.refuse("expected NAME=VALUE, op, meta or clone");
        }
    }
    if (const auto* group = call_->option("group"); group != nullptr && !clone)
        add_to_group(words, {std::string(group->value()), group->span}, {&id, 1});
}

void Reader::update(Words& words) {
    const auto id = existing(words);
    if (!id)
        return;
    auto& resource = draft_[*id];
    assign_all(resource.kind == Kind::clone ? resource.meta : resource.parameters, words.take_pairs());
    while (!words.empty()) {
        if (words.accept("meta")) {
            assign_all(resource.meta, words.take_pairs());
        } else if (words.accept("op")) {
            // The first operation of that name and role is replaced whole.
            for (auto& operation : take_operations(words)) {
                draft_.budget.spend(resource.operations.size(), operation.span);
                const auto old = std::ranges::find_if(resource.operations, [&](const Operation& other) {
                    return other.name == operation.name &&
                           same_ignoring_case(option_of(other, "role"), option_of(operation, "role"));
                });
                (old != resource.operations.end() ? *old : resource.operations.emplace_back()) =
                    std::move(operation);
            }
        } else {
            words.refuse("expected NAME=VALUE, op or meta");
        }
    }
}

void Reader::read_operation_command(Words& words) {
    if (words.accept("defaults")) {
        read_defaults(words, cluster_.operation_defaults);
        return;
    }
    const bool adds = words.accept("add");
    // Operations' ids are not kept, so one that is removed by its id stays. Only warnings depend on them.
    if (!adds && (!words.accept("remove delete") || words.rest().size() < 2))
        return;
    const auto id = existing(words);
    if (!id)
        return;
    auto& operations = draft_[*id].operations;
    for (auto& operation : take_operations(words)) {
        draft_.budget.spend(1 + operations.size(), operation.span);
        if (adds)
            operations.push_back(std::move(operation));
        else
            std::erase_if(operations, [&](const Operation& other) {
                return other.name == operation.name &&
                       std::ranges::all_of(operation.options, [&](const Setting& option) {
                           return option_of(other, option.name) == option.value;
                       });
            });
    }
}

void Reader::read_group_command(Words& words) {
    if (words.accept("remove delete")) {
        ungroup(words);
        return;
    }
    if (!words.accept("add")) {
        cannot_follow(words);
        return;
    }
    const auto& name = words.take_name("a group");
    const auto listed = words.rest();
    std::vector<ResourceId> members;
    while (!words.empty())
        if (const auto member = existing(words))
            members.push_back(*member);
    if (members.size() < listed.size() || members.empty())
        return;
    add_to_group(words, name, members);
    for (std::size_t at = 0; at < members.size(); ++at)
        draft_[members[at]].listed_at = listed[at].span;
}

void Reader::add_to_group(Words& words, const Word& name, std::span<const ResourceId> members) {
    std::optional<Reference> beside;
    bool is_after = words.at("after");
    if (words.accept("after before"))
        beside = words.take_name("a member").reference();
    for (const std::string_view side : {"before", "after"})
        if (const auto* option = call_->option(side)) {
            beside = {std::string(option->value()), option->span};
            is_after = side == "after";
        }
    auto neighbour = beside ? draft_.existing(*beside) : std::nullopt;
    if (beside && !neighbour)
        return;
    auto group = draft_.find(name.text);
    if (!group)
        group = draft_.add({.kind = Kind::group, .id = name.text, .span = name.span});
    for (const auto member : members) {
        draft_.adopt(*group, member, name.span, neighbour, is_after);
        if (neighbour && is_after)
            neighbour = member;
    }
}

void Reader::create_bundle(Words& words) {
    const auto& name = words.take_name("an id");
    Resource bundle{.kind = Kind::bundle, .id = name.text, .span = words.span.through(name.span)};
    std::vector<Setting> options;
    while (!words.empty())
        if (words.accept("meta"))
            assign_all(bundle.meta, words.take_pairs());
        else if (words.at_pair())
            options.push_back(words.take("").setting());
        else if (!words.accept("container docker podman rkt network port-map storage-map"))
            words.refuse("expected a part of a bundle");
    describe_bundle(bundle, options);
    draft_.add(std::move(bundle));
}

ResourceId Reader::wrap_in_clone(Words& words, ResourceId child, std::string_view keyword, std::string id) {
    const auto parent = draft_[child].parent;
    if (parent && draft_[*parent].kind != Kind::group)
        throw InputError(words.span,
                         fmt::format("{} is already in {}", draft_[child].id, draft_[*parent].id));
    if (id.empty())
        id = draft_[child].id + (keyword == "master" ? "-master" : "-clone");
    Resource clone{.kind = Kind::clone, .id = id, .span = words.span.through(call_->operands.at(2).span)};
    assign_all(clone.meta, words.take_pairs());
    if (keyword != "clone")
        imply(clone, "promotable", "true");
    if (keyword == "master") {
        // pcs 0.9 gives the master the resource's meta-attributes.
        clone.meta.insert(clone.meta.begin(), draft_[child].meta.begin(), draft_[child].meta.end());
        cluster_.old_role_names = true;
    }
    const auto made = draft_.add(std::move(clone));
    draft_.adopt(made, child, words.span);
    return made;
}

/// clone|promotable RESOURCE [ID] [meta] OPTIONS, or master [ID] RESOURCE OPTIONS
void Reader::clone(Words& words, std::string_view keyword) {
    const auto is_name = [&](std::size_t ahead) {
        return ahead < words.rest().size() && !words.rest()[ahead].is_pair() && words.peek(ahead) != "meta";
    };
    std::string id = keyword == "master" && is_name(1) ? words.take("").text : "";
    const auto child = existing(words);
    if (!child)
        return;
    if (is_name(0))
        id = words.take("").text;
    const auto clone = wrap_in_clone(words, *child, keyword, id);
    if (words.accept("meta"))
        assign_all(draft_[clone].meta, words.take_pairs());
    words.expect_end();
}

void Reader::unclone(Words& words) {
    auto id = existing(words);
    while (id && draft_[*id].kind != Kind::clone)
        id = draft_[*id].parent;
    if (id)
        draft_.remove(*id);
    forget_constraints();
}

void Reader::ungroup(Words& words) {
    const auto group = existing(words);
    if (!group || draft_[*group].kind != Kind::group)
        return;
    auto members = words.empty() ? draft_[*group].children : std::vector<ResourceId>();
    while (!words.empty())
        if (const auto member = existing(words))
            members.push_back(*member);
    for (const auto member : members) {
        if (draft_[member].parent != group)
            continue;
        // The last member of a cloned group takes the group's place.
        if (const auto clone = draft_[*group].parent; clone && draft_[*group].children.size() == 1) {
            draft_[*clone].children.clear();
            draft_[*group].parent.reset();
            draft_.adopt(*clone, member, words.span);
        } else {
            draft_.release(member);
        }
    }
    forget_constraints();
}

void Reader::delete_with_children(ResourceId id) {
    const auto children = draft_[id].children;
    draft_.remove(id);
    for (const auto child : children)
        delete_with_children(child);
    forget_constraints();
}

} // namespace ocfkit::config::pcs
