#include "reader.hpp"

#include <ocfkit/base/suggest.hpp>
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

bool is_monitor(const Operation& operation) {
    return operation.name == "monitor";
}

/// What `pcs resource create` is to put its resource into.
struct Container {
    std::string keyword; ///< clone, promotable, master, bundle or group; empty for none
    Word name;
    std::vector<Setting> meta;
    std::vector<std::string> misplaced; ///< the meta-attributes that follow a clone, and go to the resource
};

Container take_sections(Words& words, Resource& resource, bool is_future) {
    Container container;
    assign_all(resource.parameters, words.take_pairs());
    while (!words.empty() && !(container.keyword == "group" && words.at("before after"))) {
        const bool follows_clone = is_one_of(container.keyword, "clone promotable");
        if (words.accept("op")) {
            for (auto& operation : take_operations(words)) {
                if (is_one_of(operation.name, "interval timeout"))
                    words.refuse(fmt::format("write the option of an operation as {}=VALUE", operation.name));
                resource.operations.push_back(std::move(operation));
            }
        } else if (words.accept("meta")) {
            auto pairs = words.take_pairs();
            if (follows_clone && is_future) {
                container.meta.insert(container.meta.end(), pairs.begin(), pairs.end());
                continue;
            }
            for (const auto& pair : follows_clone ? pairs : std::vector<Setting>())
                container.misplaced.push_back(pair.name);
            assign_all(resource.meta, std::move(pairs));
        } else if (container.keyword.empty() && words.at("clone promotable master bundle group")) {
            container.keyword = lower(words.take("").text);
            if (is_one_of(container.keyword, "bundle group") ||
                (!words.empty() && !words.at_pair() && !words.at(keywords)))
                container.name = words.take_name("an id");
            container.meta = words.take_pairs();
        } else {
            words.refuse("expected NAME=VALUE, op, meta or clone");
        }
    }
    return container;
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
    } else if (words.at("move move-with-constraint ban clear")) {
        read_move(words);
    } else if (words.at("enable disable safe-disable manage unmanage")) {
        switch_over(words);
    } else if (words.accept("level")) {
        read_level(words);
    } else if (words.accept("sbd")) {
        assign(cluster_.properties, {"have-watchdog", words.at("enable") ? "true" : "", words.span},
               overriding);
    } else if (!words.accept("bundle")) {
        words.refuse("expected a command such as create" +
                     did_you_mean(words.peek(), {"create", "update", "delete", "clone", "promotable", "group",
                                                 "defaults"}));
    } else if (words.accept("create")) {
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
    const auto rest = words.rest();
    auto container = take_sections(words, resource, call_->option("future") != nullptr);
    require_keyword(words, container.keyword);
    if (const auto* group = call_->option("group"); group != nullptr && container.keyword.empty())
        container = {"group", {std::string(group->value()), group->span}};
    if (draft_.find(name.text) || draft_.has_tag(name.text)) {
        draft_.note_taken("pcs", resource);
        return;
    }
    resource.advised_monitors = std::ranges::none_of(resource.operations, is_monitor);
    if (const auto* disabled = call_->option("disabled"))
        assign(resource.meta, {"target-role", "Stopped", disabled->span});
    const auto id = draft_.add(std::move(resource));
    // A variable that holds settings may hold a group or a clone too.
    if (container.keyword.empty() && std::ranges::any_of(rest, [](const Word& word) {
            return word.unknown && holds_unknown(word.name());
        })) {
        cluster_.gaps.unsettled.push_back(name.text);
        draft_.lose(name.text + "-clone");
    }
    if (!container.misplaced.empty())
        cluster_.version_notes.push_back(
            {name.text, container.misplaced,
             fmt::format(
                 "pcs 0.10 to 0.12 give a 'meta' that follows '{}' to the resource, and not to its clone. "
                 "Leave that word out, or add --future",
                 container.keyword)});
    if (container.keyword == "group")
        add_to_group(words, container.name, {&id, 1});
    else if (const auto bundle =
                 container.keyword == "bundle" ? draft_.existing(container.name.reference()) : std::nullopt)
        draft_.adopt(*bundle, id, name.span);
    else if (is_one_of(container.keyword, "clone promotable master"))
        wrap_in_clone(words, id, container.keyword, container.name.text, std::move(container.meta));
}

void Reader::require_keyword(Words& words, std::string_view keyword) const {
    if (keyword == "master")
        require_version(words, "'master', but 'promotable'", {}, {0, 10});
    else if (keyword == "promotable")
        require_version(words, "'promotable', but 'master'", {0, 10}, {INT32_MAX});
    if (call_->option("future") != nullptr)
        require_version(words, "--future", {0, 11}, {INT32_MAX});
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
                if (is_monitor(operation) && is_one_of(option_of(operation, "interval"), "0 0s"))
                    resource.advised_monitors = false;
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
    if (!adds && !words.accept("remove delete"))
        words.refuse("expected add, remove or defaults");
    if (!adds && words.rest().size() == 1) {
        remove_operation(words.take(""));
        return;
    }
    const auto id = existing(words);
    if (!id)
        return;
    auto& operations = draft_[*id].operations;
    for (auto& operation : take_operations(words)) {
        draft_.budget.spend(1 + operations.size(), operation.span);
        if (!adds && is_monitor(operation) && operation.options.empty())
            draft_[*id].advised_monitors = false;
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

/// pcs names an operation RESOURCE-ACTION-interval-INTERVAL.
void Reader::remove_operation(const Word& id) {
    const std::string_view text = id.text;
    const auto end = text.rfind("-interval-");
    const auto start = end != npos && end > 0 ? text.rfind('-', end - 1) : npos;
    const auto owner = start != npos ? draft_.find(text.substr(0, start)) : std::nullopt;
    if (!owner)
        return;
    const auto action = text.substr(start + 1, end - start - 1);
    auto& resource = draft_[*owner];
    const auto removed = std::erase_if(resource.operations, [&](const Operation& operation) {
        return operation.name == action &&
               (action != "monitor" || option_of(operation, "interval") == text.substr(end + 10));
    });
    resource.advised_monitors = resource.advised_monitors && (action != "monitor" || removed > 0);
}

void Reader::switch_over(Words& words) {
    const auto& verb = words.take("");
    const bool is_about_management = verb.text.ends_with("manage");
    const auto* value = verb.text == "unmanage" ? "false" : verb.text.ends_with("disable") ? "Stopped" : "";
    while (!words.empty())
        if (const auto id = draft_.find(words.take("").text); id && call_->option("simulate") == nullptr) {
            const Setting setting{is_about_management ? "is-managed" : "target-role", value, verb.span};
            assign(draft_[*id].meta, setting);
            // Switching on reaches the other side of a clone too.
            const auto& resource = draft_[*id];
            const auto partner = resource.kind == Kind::clone && !resource.children.empty()
                                     ? resource.children[0]
                                     : resource.parent;
            if (setting.value.empty() && partner &&
                (resource.kind == Kind::clone || draft_[*partner].kind == Kind::clone))
                assign(draft_[*partner].meta, setting);
        }
}

void Reader::read_group_command(Words& words) {
    if (words.accept("remove delete")) {
        ungroup(words);
        return;
    }
    if (!words.accept("add"))
        words.refuse("expected add or remove");
    const auto& name = words.take_name("a group");
    const auto listed = words.rest();
    std::vector<ResourceId> members;
    const auto issues = cluster_.parse_issues.size();
    while (!words.empty())
        if (const auto& member = words.take_name("a resource");
            const auto id = draft_.existing(member.reference()))
            members.push_back(*id);
        else if (member.unknown)
            cluster_.gaps.may_lack_ties = true;
    if (cluster_.parse_issues.size() > issues || members.empty()) {
        draft_.lose(name.text);
        return;
    }
    add_to_group(words, name, members);
    for (std::size_t at = 0; call_->is_editable && members.size() == listed.size() && at < members.size();
         ++at)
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
    if (!group && draft_.has_tag(name.text))
        throw Refusal(name.span, fmt::format("the id '{}' is in use", name.text));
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
    if (draft_.find(bundle.id) || draft_.has_tag(bundle.id))
        draft_.note_taken("pcs", bundle);
    else
        draft_.add(std::move(bundle));
}

void Reader::wrap_in_clone(Words& words, ResourceId child, std::string_view keyword, std::string id,
                           std::vector<Setting> meta) {
    const auto parent = draft_[child].parent;
    if (parent && draft_[*parent].kind != Kind::group)
        throw Refusal(words.span, fmt::format("{} is already in {}", draft_[child].id, draft_[*parent].id),
                      true);
    if (draft_[child].kind != Kind::primitive && draft_[child].kind != Kind::group)
        throw Refusal(words.span, fmt::format("{} cannot be cloned", draft_[child].id));
    if (!id.empty() && (draft_.find(id) || draft_.has_tag(id)))
        throw Refusal(words.span, fmt::format("the id '{}' is in use", id));
    const auto usual = draft_[child].id + (keyword == "master" ? "-master" : "-clone");
    for (int number = 0; id.empty() || draft_.find(id) || draft_.has_tag(id); ++number)
        id = number == 0 ? usual : fmt::format("{}-{}", usual, number);
    Resource clone{.kind = Kind::clone, .id = id, .span = words.span.through(call_->operands.at(2).span)};
    assign_all(clone.meta, std::move(meta));
    if (keyword != "clone")
        imply(clone, "promotable", "true");
    if (keyword == "master") {
        // pcs 0.9 gives the master the resource's meta-attributes.
        clone.meta.insert(clone.meta.begin(), draft_[child].meta.begin(), draft_[child].meta.end());
        cluster_.old_role_names = true;
    }
    draft_.adopt(draft_.add(std::move(clone)), child, words.span);
}

/// clone|promotable RESOURCE [ID] [meta] OPTIONS, or master [ID] RESOURCE OPTIONS
void Reader::clone(Words& words, std::string_view keyword) {
    const auto is_name = [&](std::size_t ahead) {
        return ahead < words.rest().size() && !words.rest()[ahead].is_pair() && words.peek(ahead) != "meta";
    };
    require_keyword(words, keyword);
    std::string id = keyword == "master" && is_name(1) ? words.take("").text : "";
    const auto child = existing(words);
    if (!child)
        return;
    if (is_name(0))
        id = words.take("").text;
    auto meta = words.take_pairs();
    if (words.accept("meta"))
        std::ranges::move(words.take_pairs(), std::back_inserter(meta));
    words.expect_end();
    wrap_in_clone(words, *child, keyword, id, std::move(meta));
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
