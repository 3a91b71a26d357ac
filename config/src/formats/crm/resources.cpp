#include "reader.hpp"

#include "syntax/expression.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::crm {
namespace {

using Kind = Resource::Kind;

constexpr std::string_view section_words =
    "params meta op utilization operations op_params op_meta rule attributes";
constexpr std::string_view operation_attributes =
    "interval timeout role on-fail enabled start-delay interval-origin record-pending requires";

/// The id in `$id=ID` or `ID:`, which some statements begin with.
std::string take_own_id(Words& words) {
    if (words.peek().starts_with("$id="))
        return std::string(words.take("").value());
    const auto word = words.peek();
    if (!word.ends_with(':') || words.at_pair())
        return "";
    words.take("");
    return std::string(word.substr(0, word.size() - 1));
}

} // namespace

void Reader::read_resource(std::string_view command, Words& words) {
    const auto& name = words.take_name("an id");
    Resource resource{.id = name.text, .span = words.span.through(name.span)};
    std::vector<Reference> children;
    if (command == "primitive" || command == "rsc_template") {
        resource.kind = command == "primitive" ? Kind::primitive : Kind::resource_template;
        const auto& type = words.take_name("an agent");
        resource.span = resource.span.through(type.span);
        if (type.text.starts_with('@') && command == "primitive")
            resource.from_template = {type.text.substr(1), type.span};
        else
            resource.agent = draft_.agent_named(type.text);
    } else if (command == "group") {
        resource.kind = Kind::group;
        while (!words.empty() && !words.at_pair() && !words.at("params meta"))
            children.push_back(words.take_name("a member").reference());
    } else if (command == "bundle") {
        resource.kind = Kind::bundle;
        read_bundle(words, resource, children);
    } else {
        resource.kind = Kind::clone;
        children.push_back(words.take_name("the resource to clone").reference());
    }
    words.span = resource.span; // the rest may hold a password
    read_sections(words, resource);
    if (command == "ms" || command == "master") {
        imply(resource, "promotable", "true");
        cluster_.old_role_names = true;
    }
    if (is_incomplete_)
        return;
    define(std::move(resource), std::move(children));
}

void Reader::define(Resource resource, std::vector<Reference> children) {
    auto id = draft_.find(resource.id);
    const bool replaces = origin_ == Origin::loaded && own_ids_.insert(resource.id).second && id &&
                          draft_[*id].kind == resource.kind;
    if (replaces) {
        resource.parent = draft_[*id].parent;
        for (const auto child : draft_[*id].children)
            draft_[child].parent.reset();
        draft_[*id] = std::move(resource);
    } else if (id || draft_.has_tag(resource.id)) {
        draft_.note_taken("crm", resource);
        return;
    } else {
        id = draft_.add(std::move(resource));
    }
    just_defined_ = id;
    if (origin_ == Origin::typed)
        complete(*id, children);
    if (!children.empty())
        draft_.promise(*id, std::move(children));
}

/// From 4.5 on, crmsh adds the advised operations to a primitive that is typed, and options to a clone of
/// one.
void Reader::complete(ResourceId id, std::span<const Reference> children) {
    auto& resource = draft_[id];
    const auto& named = cluster_.versions.crmsh;
    const bool adds = named && *named >= Version{4, 5};
    const auto lacks = [&](std::string_view name) {
        return std::ranges::none_of(resource.meta, [&](const SettingSet& set) {
            return find_setting(set.settings, name) != nullptr;
        });
    };
    std::vector<std::string> topics;
    const auto child = resource.kind == Kind::clone ? draft_.find(children[0].id) : std::nullopt;
    if (resource.kind == Kind::primitive && !resource.from_template) {
        const bool lacks_monitor =
            std::ranges::find(resource.operations, "monitor", &Operation::name) == resource.operations.end();
        resource.advised_operations = adds;
        resource.advised_monitors = adds && lacks_monitor;
        if (lacks_monitor)
            topics.emplace_back("no monitor");
    } else if (child && draft_[*child].kind == Kind::primitive) {
        const auto& can_promote = draft_.options().can_promote;
        for (const std::string name : {"interleave", "promotable"})
            if (lacks(name) && (name == "interleave" || (can_promote && can_promote(draft_[*child].agent))))
                topics.push_back(name);
        for (const auto& name : adds ? topics : std::vector<std::string>())
            assign(resource.meta, {name, "true", resource.span});
    }
    if (!adds && !topics.empty())
        cluster_.version_notes.push_back({resource.id, std::move(topics),
                                          named ? "before version 4.5, crmsh does not add this by itself"
                                                : "this holds for crmsh 4.4, and later ones add it by "
                                                  "themselves; name yours with --for crmsh=VERSION",
                                          !named});
}

void Reader::read_sections(Words& words, Resource& resource) {
    if (words.peek().starts_with("description="))
        words.take("");
    if (!words.empty() && (words.at("rule") || !words.at(section_words)))
        read_set(words, resource.parameters, "instance_attributes", resource.id);
    std::string operations_id;
    while (!words.empty()) {
        if (words.accept("op")) {
            resource.operations.push_back(read_operation(words));
        } else if (words.accept("params")) {
            read_set(words, resource.parameters, "instance_attributes", resource.id);
        } else if (words.accept("meta")) {
            read_set(words, resource.meta, "meta_attributes", resource.id);
        } else if (SettingSets unused; words.accept("utilization")) {
            read_set(words, unused, "utilization", resource.id);
            draft_.note_utilization(resource.span);
        } else if (words.accept("operations")) {
            const auto& id = words.take("$id=ID or $id-ref=ID");
            if (id.name() != "$id-ref") {
                operations_id = id.value();
            } else if (const auto* shared = look_up(named_operations_, id.value(), id)) {
                for (const auto& operation : *shared)
                    draft_.budget.spend(4 + weight_of(SettingSet{operation.options}) +
                                            weight_of(SettingSet{operation.parameters}),
                                        id.span);
                resource.operations = *shared;
            }
        } else {
            words.refuse("expected params, meta, op or NAME=VALUE");
        }
    }
    if (!operations_id.empty())
        named_operations_[operations_id] = resource.operations;
    if (keeps_unnamed_ && !resource.operations.empty())
        named_operations_[resource.id] = resource.operations;
}

void Reader::read_bundle(Words& words, Resource& resource, std::vector<Reference>& children) {
    std::vector<Setting> options;
    while (!words.empty())
        if (words.accept("primitive"))
            children.push_back(words.take_name("a resource").reference());
        else if (words.accept("meta"))
            assign_all(resource.meta, words.take_pairs());
        else if (words.at_pair())
            options.push_back(words.take("").setting());
        else if (!words.accept("docker podman rkt network port-mapping storage storage-mapping"))
            words.refuse("expected a part of a bundle");
    describe_bundle(resource, options);
}

Operation Reader::read_operation(Words& words) {
    const auto& name = words.take_name("an operation's name");
    Operation operation{.name = name.text, .span = name.span};
    read_settings(words, operation.options);
    std::erase_if(operation.options,
                  [](const Setting& option) { return is_one_of(option.name, "id description"); });
    // crm passes what is no attribute of an operation to the agent.
    const auto others = std::ranges::stable_partition(operation.options, [](const Setting& option) {
        return is_one_of(option.name, operation_attributes);
    });
    std::ranges::move(others, std::back_inserter(operation.parameters));
    operation.options.erase(others.begin(), others.end());
    while (words.at("op_params op_meta rule")) {
        auto& into = words.accept("op_meta") ? operation.options : operation.parameters;
        words.accept("op_params");
        SettingSets sets;
        read_set(words, sets, "", "");
        for (auto& set : sets)
            draft_.flatten(std::move(set), into);
    }
    draft_.budget.spend(4, name.span);
    return operation;
}

/// monitor RESOURCE[:ROLE] INTERVAL[:TIMEOUT]
void Reader::read_monitor(Words& words) {
    const auto& target = words.take_name("a resource");
    const auto& times = words.take_name("an interval");
    const auto id = existing({target.text.substr(0, target.text.find(':')), target.span});
    Operation operation{
        "monitor", {{"interval", times.text.substr(0, times.text.find(':')), times.span}}, {}, words.span};
    if (const auto colon = times.text.find(':'); colon != std::string::npos)
        operation.options.push_back({"timeout", times.text.substr(colon + 1), times.span});
    if (const auto colon = target.text.find(':'); colon != std::string::npos)
        operation.options.push_back({"role", target.text.substr(colon + 1), target.span});
    if (id)
        draft_[*id].operations.push_back(std::move(operation));
}

void Reader::read_node(Words& words) {
    Node node{.id = take_own_id(words)};
    const auto& name = words.take_name("a node's name").text;
    node.name = name.substr(0, name.find(':'));
    if (name.ends_with(":remote"))
        node.kind = "remote";
    if (words.peek().starts_with("description="))
        words.take("");
    SettingSets attributes;
    SettingSets unused;
    while (!words.empty()) {
        const auto before = words.rest().size();
        const bool is_utilization = words.at("utilization");
        if (is_utilization)
            draft_.note_utilization(words.span);
        words.accept("attributes utilization");
        read_set(words, is_utilization ? unused : attributes, "", "");
        if (words.rest().size() == before)
            words.expect_end();
    }
    if (!is_incomplete_)
        draft_.add_node(std::move(node), attributes, words.span);
}

void Reader::read_defaults(Words& words, SettingSets& sets, std::string_view usual_id, int score) {
    const auto id = take_own_id(words);
    SettingSets read;
    read_set(words, read, "", "");
    words.expect_end();
    if (is_incomplete_ || read.empty())
        return;
    if (!id.empty())
        named_sets_[id] = read[0];
    if (read[0].rule || (!id.empty() && id != usual_id)) {
        // A later statement about the same set updates it.
        for (auto& set : sets)
            if (!id.empty() && set.id == id)
                std::erase_if(set.settings, [&](const Setting& old) {
                    return find_setting(read[0].settings, old.name) != nullptr;
                });
        sets.emplace_back(std::move(read[0])).id = id;
    } else {
        assign_all(sets, std::move(read[0].settings), score);
    }
    if (sets.size() > most_settings_in_one_place)
        refuse_many_settings(words.span);
}

/// [$id=ID] [SCORE:] [rule ...] NAME=VALUE..., or $id-ref=ID. The id of a resource stands for its first set.
void Reader::read_set(Words& words, SettingSets& sets, const std::string& kind, const std::string& owner) {
    if (words.peek().starts_with("$id-ref=")) {
        const auto& use = words.take("");
        const auto of_resource = fmt::format("{}-{}", use.value(), kind);
        if (const auto* shared =
                look_up(named_sets_, named_sets_.contains(of_resource) ? of_resource : use.value(), use))
            sets.push_back(*shared);
    } else {
        std::string id(words.peek().starts_with("$id=") ? words.take("").value() : "");
        auto& set = sets.emplace_back();
        if (const auto score = score_word(words.peek()); score && !words.at_pair()) {
            set.score = words.score(*score);
            words.take("");
        }
        while (words.accept("rule")) {
            auto rule = read_rule(words, Role::any).rule.value_or(Rule{Rule::Kind::unknowable});
            if (!set.rule)
                set.rule = Rule{.kind = Rule::Kind::any_of, .span = rule.span ? rule.span : words.span};
            set.rule->parts.push_back(std::move(rule));
        }
        read_settings(words, set.settings);
        if (!id.empty())
            named_sets_[id] = set;
        if (keeps_unnamed_ && sets.size() == 1 && !owner.empty())
            named_sets_[fmt::format("{}-{}", owner, kind)] = set;
    }
    std::size_t count = 0;
    for (const auto& set : sets)
        count += std::max<std::size_t>(set.settings.size(), 1);
    if (count > most_settings_in_one_place)
        refuse_many_settings(words.span);
    if (!sets.empty())
        draft_.budget.spend(weight_of(sets.back()), words.span);
}

/// NAME=VALUE, $ID:NAME=VALUE, @ID[:NAME], or a name without a value.
void Reader::read_settings(Words& words, std::vector<Setting>& settings) {
    const auto rest = words.rest();
    settings.reserve(static_cast<std::size_t>(std::ranges::find_if_not(rest, &Word::is_pair) - rest.begin()));
    while (!words.empty() && !words.at(section_words)) {
        const auto& word = words.take("");
        const auto colon = word.name().find(':');
        if (word.text.starts_with('@') && !word.is_pair()) {
            if (const auto* shared = look_up(named_settings_, word.text.substr(1, colon - 1), word))
                settings.push_back(*shared);
            if (colon != std::string::npos && !is_incomplete_ && !settings.empty())
                settings.back().name = word.text.substr(colon + 1);
        } else if (!word.is_pair() && !word.unknown && !settings.empty() &&
                   is_secret_name(settings.back().name)) {
            throw Refusal(word.span, "a word without '=' follows a password; put the whole value in quotes");
        } else {
            auto& setting = settings.emplace_back(word.setting());
            if (word.text.starts_with('$') && word.text.find_first_of("{(") != 1) {
                const auto id = setting.name.substr(1, colon - 1);
                setting.name = colon != std::string::npos ? setting.name.substr(colon + 1) : id;
                named_settings_[id] = setting;
            }
            if (setting.value == "#default")
                settings.pop_back();
        }
        if (settings.size() > most_settings_in_one_place)
            refuse_many_settings(word.span);
    }
}

} // namespace ocfkit::config::crm
