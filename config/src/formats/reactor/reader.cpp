// drbd-reactor's promoters. Each start list is a group that runs where its DRBD resource is promoted.
#include "reader.hpp"

#include "item.hpp"
#include "syntax/lines.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace ocfkit::config::reactor {
namespace {

/// Its profile says which devices a promoted DRBD resource provides.
constexpr const char* drbd_agent = "ocf:linbit:drbd";

struct Option {
    std::string_view name;
    Tree::Kind kind;
    std::string_view choices;
};

constexpr std::string_view dependencies = "Requires Wants Requisite BindsTo";
constexpr std::array<Option, 17> options{{
    {"start", Tree::Kind::list},
    {"stop", Tree::Kind::list},
    {"runner", Tree::Kind::text, "systemd shell"},
    {"dependencies-as", Tree::Kind::text, dependencies},
    {"target-as", Tree::Kind::text, dependencies},
    {"on-quorum-loss", Tree::Kind::text, "shutdown freeze"},
    {"on-disk-detach", Tree::Kind::text, "ignore fail-over"},
    {"on-drbd-demote-failure", Tree::Kind::text,
     "none reboot reboot-force reboot-immediate poweroff poweroff-force poweroff-immediate exit exit-force"},
    {"on-stop-failure", Tree::Kind::text},
    {"preferred-nodes", Tree::Kind::list},
    {"preferred-nodes-policy", Tree::Kind::text, "always start-only"},
    {"secondary-force", Tree::Kind::boolean},
    {"adjust-resource-on-start", Tree::Kind::boolean},
    {"stop-services-on-exit", Tree::Kind::boolean},
    {"sleep-before-promote-factor", Tree::Kind::number},
    {"fencing-promote-delay", Tree::Kind::number},
    {"metadata", Tree::Kind::table}, // LINSTOR's tools keep their own notes there
}};

void note_unknown_key(const Tree& entry, const std::vector<std::string>& known,
                      std::vector<std::string> owner, Draft& draft) {
    draft.note({ParseIssue::Kind::name,
                fmt::format("a promoter has no key '{}'{}", entry.key, did_you_mean(entry.key, known)),
                std::move(owner), entry.key_span, "drbd-reactor ignores it, and says nothing", "",
                near_miss(entry.key, known).has_value()});
}

std::string expectation(const Option& option) {
    if (!option.choices.empty())
        return "one of " + replace_all(std::string(option.choices), " ", ", ");
    return option.kind == Tree::Kind::list      ? "a list"
           : option.kind == Tree::Kind::table   ? "a table"
           : option.kind == Tree::Kind::boolean ? "true or false"
           : option.kind == Tree::Kind::number  ? "a number"
                                                : "a text";
}

void check_options(const Tree& resource, Draft& draft) {
    for (const auto& entry : resource.as_table()) {
        const auto* option = std::ranges::find(options, entry.key, &Option::name);
        if (option == options.end()) {
            std::vector<std::string> known(options.size());
            std::ranges::transform(options, known.begin(), &Option::name);
            note_unknown_key(entry, known, {resource.key}, draft);
        } else if (entry.kind != option->kind ||
                   (!option->choices.empty() && !is_one_of(entry.text, option->choices))) {
            draft.note({ParseIssue::Kind::value,
                        fmt::format("{}: {} must be {}", resource.key, entry.key, expectation(*option)),
                        {resource.key},
                        entry.key_span,
                        "drbd-reactor refuses its whole configuration"});
        }
    }
}

/// Returns the clone that holds it.
Reference add_drbd(const Tree& resource, Draft& draft) {
    const auto span = resource.key_span;
    if (resource.key.empty() || resource.key.find_first_of(": \t\r\n/") != std::string::npos)
        throw InputError(span, "this is not the name of a DRBD resource");
    Resource clone{.kind = Resource::Kind::clone, .id = resource.key + " replicas", .span = span};
    imply(clone, "promotable", "true");
    imply(clone, "notify", "true");
    Resource device{.id = resource.key,
                    .agent = drbd_agent,
                    .id_is_local = true,
                    .advised_operations = true,
                    .span = span};
    assign(device.parameters, {"drbd_resource", resource.key, span, span});
    Reference name{clone.id, span};
    const auto parent = draft.add(std::move(clone));
    draft.adopt(parent, draft.add(std::move(device)), span);
    return name;
}

void tie(const Reference& list, const Reference& drbd, Draft& draft) {
    draft.cluster.orders.push_back(
        {{.sets = {{.members = {drbd}, .action = Action::promote}, {.members = {list}}}, .span = list.span}});
    draft.cluster.colocations.push_back(
        {{.sets = {{.members = {list}}, {.members = {drbd}, .role = Role::promoted}}, .span = list.span},
         infinity});
}

bool has_promoter_already(const Tree& resource, Draft& draft) {
    const auto earlier = draft.find(resource.key + " replicas");
    if (!earlier)
        return false;
    const auto first = draft[*earlier].span;
    const auto fault = fmt::format("the DRBD resource '{}' has two promoters", resource.key);
    if (first.source == resource.key_span.source)
        throw InputError(resource.key_span, fault);
    draft.note(
        {ParseIssue::Kind::value,
         fmt::format("{}; the other is at {}:{}", fault, first.source->name(), first.line()),
         {resource.key},
         resource.key_span,
         "drbd-reactor loads every file of its folder, and both write the same units. This list is not "
         "checked",
         "merge the lists, or rename one file to end in .toml.disabled"});
    return true;
}

void note_policy(const Tree& resource, Draft& draft) {
    static constexpr std::string_view defaults =
        "runner=systemd dependencies-as=Requires target-as=Requires stop-services-on-exit=false "
        "secondary-force=true adjust-resource-on-start=true sleep-before-promote-factor=1 "
        "preferred-nodes-policy=always on-quorum-loss=shutdown on-drbd-demote-failure=none";
    ServicePolicy policy{resource.key, resource.key_span};
    for (const auto& entry : resource.children) {
        if (entry.key == "preferred-nodes") {
            auto priority = static_cast<int>(entry.children.size());
            for (const auto& node : entry.children)
                policy.preferred.push_back({node.text, priority--});
        } else if (entry.key == "preferred-nodes-policy" && entry.text == "start-only") {
            policy.keys["failback"] = "false";
        } else if (std::ranges::find(options, entry.key, &Option::name) != options.end() &&
                   !is_one_of(entry.key, "start metadata") &&
                   !is_one_of(entry.key + "=" + entry.text, defaults)) {
            draft.note_unmodelled(fmt::format("'{}' of a promoter", entry.key), entry.key_span);
        }
    }
    draft.cluster.particulars.policies.push_back(std::move(policy));
}

void read_resource(const Tree& resource, Draft& draft) {
    check_options(resource, draft);
    if (has_promoter_already(resource, draft))
        return;
    const auto drbd = add_drbd(resource, draft);
    note_policy(resource, draft);
    const auto* start = resource.find("start");
    if (start == nullptr || start->kind != Tree::Kind::list || start->children.empty())
        return;
    if (const auto* runner = resource.find("runner"); runner != nullptr && runner->text == "shell") {
        draft.note({ParseIssue::Kind::unfollowed,
                    resource.key + ": what the shell runner's commands do cannot be told",
                    {resource.key},
                    start->key_span,
                    "",
                    "use the systemd runner, with OCF agents",
                    false});
        return;
    }
    // A label shows a span's text, so the group's is the key alone: its items may hold passwords.
    const auto group =
        draft.add({.kind = Resource::Kind::group, .id = resource.key, .span = start->key_span});
    TextMap<bool> ids;
    for (const auto& item : start->children) {
        const auto faults = draft.cluster.parse_issues.size();
        auto member = read_item(item, draft);
        if (draft.cluster.parse_issues.size() == faults && !ids.emplace(member.id, true).second)
            throw InputError(member.span, fmt::format("the id '{}' is used twice in this list", member.id));
        const auto id = draft.add(std::move(member));
        draft.adopt(group, id, item.span);
        draft[id].listed_at = item.span;
    }
    tie({resource.key, start->key_span}, drbd, draft);
}

void read_promoter(const Tree& promoter, Draft& draft) {
    for (const auto& entry : promoter.as_table())
        if (entry.key == "resources")
            for (const auto& resource : entry.as_table())
                read_resource(resource, draft);
        else if (!is_one_of(entry.key, "id metadata"))
            note_unknown_key(entry, {"resources"}, {}, draft);
}

constexpr std::string_view main_keys = "snippets snippets-monitoring-interval statistics-poll-interval";

/// Whether it begins as a main file does, or with a plugin that starts nothing.
bool begins_without_promoter(std::string_view text) {
    auto line = trim(take_significant_line(text));
    const auto words = split(line.substr(0, line.find('#')), " \t[]=");
    if (words.empty())
        return false;
    if (line.starts_with("[["))
        return words.size() == 1 && (is_one_of(words[0], "prometheus umh debugger agentx") ||
                                     (words[0] == "log" && text.find("drbd") != npos));
    return line.find('=') != npos && words.size() > 1 && is_one_of(words[0], main_keys) &&
           (words[0] != "snippets" || (words[1].find_first_of("\"'") == 0 && words[1].find('/') != npos) ||
            line.find("drbd") != npos);
}

bool has_promoter(std::string_view text) {
    auto line = trim(take_significant_line(text));
    // The first line tells TOML from a script that writes some.
    const bool is_header = line.starts_with('[') && line.find_first_of("$&|;") >= line.find('#');
    const auto key = trim(line.substr(0, line.find('=')));
    if (!is_header && key.substr(0, key.find('.')) != "promoter" && !is_one_of(key, main_keys))
        return false;
    constexpr std::string_view name = "promoter";
    for (; !line.empty(); line = trim(take_significant_line(text))) {
        line.remove_prefix(std::min(line.find_first_not_of("[ \t\"'"), line.size()));
        if (line.starts_with(name) && trim(line.substr(name.size())).find_first_of(".]=\"'") == 0)
            return true;
    }
    return false;
}

} // namespace

bool is_reactor_file(std::string_view text) {
    return !text.starts_with("#!") && (has_promoter(text) || begins_without_promoter(text));
}

std::vector<Inclusion> snippets(const Source& source) {
    if (source.text().find("snippets") == npos)
        return {};
    const auto root = parse_toml(source);
    const auto* folder = root.find("snippets");
    if (folder == nullptr)
        return {};
    return {
        {folder->as_text() + (folder->text.ends_with('/') ? "*.toml" : "/*.toml"), folder->key_span.line()}};
}

void read(const Source& source, Draft& draft) {
    const auto root = parse_toml(source);
    const auto* promoters = root.find("promoter");
    if (promoters == nullptr && !begins_without_promoter(source.text()))
        throw OtherKindOfFile(source.name(), 0, "this TOML has no promoter");
    draft.cluster.has_promoters = true;
    for (const auto& entry : root.children)
        if (is_one_of(entry.key, "prometheus umh agentx"))
            draft.note_unmodelled(fmt::format("the plugin {}", entry.key), entry.key_span);
    if (promoters == nullptr)
        return;
    for (const auto& promoter :
         promoters->kind == Tree::Kind::list ? promoters->as_list() : std::span(promoters, 1))
        read_promoter(promoter, draft);
}

} // namespace ocfkit::config::reactor
