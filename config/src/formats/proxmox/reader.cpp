// Proxmox's HA services, groups and rules, as affinity rules, and what ties their guests to nodes.
#include "reader.hpp"

#include "format.hpp"
#include "guests.hpp"
#include "keys.hpp"
#include "syntax/lines.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <unordered_set>

namespace ocfkit::config::proxmox {
namespace {

/// It keeps the comparison of rules linear.
constexpr std::size_t most_rules_for_service = 200;

std::optional<Section> known_header_in(std::string_view line) {
    auto header = header_in(line);
    return header && is_one_of(header->type, section_types) ? header : std::nullopt;
}

/// The sections that one of the three files defines.
struct Register {
    bool is_given = false;
    std::vector<Section> sections;
    TextMap<std::size_t> by_id;
    std::unordered_set<std::string> skipped;

    [[nodiscard]] bool lacks(const std::string& id) const {
        return is_given && !by_id.contains(id) && !skipped.contains(id);
    }
};

class Reader {
public:
    explicit Reader(Draft& draft)
        : draft_(draft), nodes_(draft.options().nodes.begin(), draft.options().nodes.end()), storage_(draft) {
        if (const auto& corosync = draft.cluster.surroundings.corosync; corosync && nodes_.empty())
            nodes_.insert(corosync->nodes.begin(), corosync->nodes.end());
    }

    void collect(const Source& source) {
        if (is_guest_file(source))
            add_guest_file(source);
        else if (is_storage_file(source))
            storage_.collect(source);
        else
            collect_sections(source);
    }

    void finish() {
        read_groups();
        for (const auto& rule : rules_.sections)
            read_rule(rule);
        invert_negative_rules();
        for (const auto& service : services_.sections)
            read_service(service);
    }

private:
    /// A copy of /etc/pve may have it twice, since qemu-server and lxc are links into nodes.
    void add_guest_file(const Source& source) {
        auto& file = guest_files_[std::string(guest_number(source))];
        if (file == nullptr || node_of_guest(*file).empty())
            file = &source;
        if (const auto node = node_of_guest(source); !node.empty())
            draft_.cluster.surroundings.guest_nodes.emplace(node);
    }

    void note_policy(const Section& service) {
        ServicePolicy policy{.service = id_of(service), .span = service.span, .is_guest = true};
        for (const auto& setting : service.settings)
            if (is_one_of(setting.name, "state max_restart max_relocate") && setting.value != "enabled")
                policy.keys[setting.name] = setting.value;
            else if (setting.name == "failback" && setting.value == "0")
                policy.keys["failback"] = "false";
            else if (const auto group = groups_.by_id.find(setting.value);
                     setting.name == "group" && group != groups_.by_id.end() &&
                     is_on(groups_.sections[group->second], "nofailback"))
                policy.keys.emplace("failback", "false");
            else if (setting.name == "auto-rebalance" && setting.value == "0")
                draft_.note_unmodelled("auto-rebalance of one service", setting.span);
        draft_.cluster.particulars.policies.push_back(std::move(policy));
    }

    void read_service(const Section& service) {
        note_policy(service);
        const auto id = id_of(service);
        const auto* state = find_setting(service.settings, "state");
        // The manager recovers neither of these.
        if (state != nullptr && is_one_of(state->value, "ignored disabled"))
            return;
        if (const auto file = guest_files_.find(service.name); file != guest_files_.end())
            draft_.cluster.surroundings.guests.push_back(read_guest(*file->second, id, storage_, draft_));
        else if (!guest_files_.empty() && storage_.is_given())
            draft_.note({ParseIssue::Kind::reference,
                         fmt::format("{} is an HA service, and no node has a guest of that number", id),
                         {id},
                         service.span,
                         "nothing is started for it",
                         "remove the service, or check the guest's file too",
                         false});
    }

    void collect_sections(const Source& source) {
        services_.is_given = services_.is_given || is_named(source, "resources.cfg");
        groups_.is_given = groups_.is_given || is_named(source, "groups.cfg");
        for (auto& section : read_sections(source, draft_)) {
            auto& home = is_one_of(section.type, service_types) ? services_
                         : section.type == "group"              ? groups_
                                                                : rules_;
            home.is_given = true;
            if (sift(section, draft_))
                define(std::move(section), home);
            else
                home.skipped.insert(id_of(section));
        }
    }

    void read_groups() {
        TextMap<std::vector<std::string>> members;
        for (const auto& service : services_.sections)
            if (const auto* group = find_setting(service.settings, "group")) {
                members[group->value].push_back(id_of(service));
                if (groups_.lacks(group->value))
                    note_missing(id_of(service), "group", {group->value, group->value_span},
                                 "the service runs on any node");
            }
        for (const auto& group : groups_.sections) {
            auto nodes = nodes_of(group);
            if (auto& services = members[group.name]; !services.empty())
                add({AffinityRule::Kind::nodes, group.name, std::move(services), std::move(nodes),
                     is_on(group, "restricted"), group.span});
        }
    }

    void define(Section section, Register& home) {
        const auto [entry, is_new] = home.by_id.emplace(id_of(section), home.sections.size());
        if (is_new) {
            home.sections.push_back(std::move(section));
            return;
        }
        auto& earlier = home.sections[entry->second];
        draft_.note({ParseIssue::Kind::value,
                     fmt::format("{} is defined again at {}:{}", entry->first, section.span.source->name(),
                                 section.span.line()),
                     {entry->first},
                     earlier.span,
                     "Proxmox keeps only the last definition"});
        earlier = std::move(section);
    }

    static Reference item_in(const Setting& list, std::string_view item) {
        const auto start = list.value_span.offset + static_cast<std::size_t>(item.data() - list.value.data());
        return {std::string(item), span_between(*list.span.source, start, start + item.size())};
    }

    void note_missing(const std::string& user, std::string_view kind, const Reference& name,
                      std::string failure, bool is_certain = true) {
        draft_.note({ParseIssue::Kind::reference,
                     fmt::format("{} names '{}', and there is no such {}", user, name.id, kind),
                     {name.id, user},
                     name.span,
                     std::move(failure),
                     "",
                     is_certain});
    }

    std::vector<RankedNode> nodes_of(const Section& section) {
        const auto& list = *find_setting(section.settings, "nodes");
        std::vector<RankedNode> nodes;
        TextMap<std::size_t> places;
        for (const auto item : items_of(list.value)) {
            auto node = *parse_node(item);
            draft_.budget.spend(1, list.span);
            if (!nodes_.empty() && !nodes_.contains(node.name))
                note_missing(section.name, "node", item_in(list, item.substr(0, node.name.size())),
                             "that has no effect until the node joins", false);
            draft_.cluster.surroundings.guest_nodes.insert(node.name);
            const auto place = places.emplace(node.name, nodes.size()).first->second;
            nodes.resize(places.size());
            nodes[place] = std::move(node);
        }
        if (nodes.size() > most_nodes)
            throw InputError(list.span, fmt::format("more than the limit of {} nodes", most_nodes));
        return nodes;
    }

    void read_rule(const Section& section) {
        if (const auto* disable = find_setting(section.settings, "disable")) {
            if (disable->value == "0")
                draft_.note({ParseIssue::Kind::value,
                             section.name + ": 'disable 0' turns the rule off, as any 'disable' does",
                             {section.name},
                             disable->span,
                             "the rule has no effect",
                             "delete the line",
                             false});
            return;
        }
        AffinityRule rule{.id = section.name, .strict = is_on(section, "strict"), .span = section.span};
        const auto* affinity = find_setting(section.settings, "affinity");
        const bool is_negative = affinity != nullptr && affinity->value == "negative";
        if (section.type == "resource-affinity")
            rule.kind = is_negative ? AffinityRule::Kind::apart : AffinityRule::Kind::together;
        else
            rule.nodes = nodes_of(section);
        const auto& list = *find_setting(section.settings, "resources");
        std::unordered_set<std::string_view> seen;
        for (const auto item : items_of(list.value)) {
            if (!seen.insert(item).second)
                continue;
            draft_.budget.spend(1, list.span);
            if (services_.lacks(rule.services.emplace_back(item)))
                note_missing(rule.id, "service", item_in(list, item),
                             "the rule does nothing for a guest that is no HA service");
        }
        if (is_negative && rule.kind == AffinityRule::Kind::nodes) {
            if (!can_be_inverted(rule))
                return;
            negative_.push_back(draft_.cluster.affinity_rules.size());
        }
        add(std::move(rule));
    }

    bool can_be_inverted(const AffinityRule& rule) {
        const bool has_priority =
            std::ranges::any_of(rule.nodes, [](const auto& node) { return node.priority != 0; });
        if (!has_priority && (nodes_.empty() || rule.nodes.size() < nodes_.size()))
            return true;
        draft_.note({ParseIssue::Kind::value,
                     fmt::format("{}: a negative node rule must not {}", rule.id,
                                 has_priority ? "give priorities" : "name all nodes"),
                     {rule.id},
                     rule.span,
                     "the HA manager goes on without the whole rule, and says so only in its log"});
        return false;
    }

    /// Such a rule stands for a positive one over all other nodes. If those are not known, there are enough.
    void invert_negative_rules() {
        auto& rules = draft_.cluster.affinity_rules;
        for (const auto at : negative_) {
            auto& rule = rules[at];
            auto others = nodes_;
            for (const auto& node : std::exchange(rule.nodes, {}))
                others.erase(node.name);
            for (const auto& name : others)
                rule.nodes.push_back({name});
            while (nodes_.empty() && rule.nodes.size() <= rule.services.size())
                rule.nodes.push_back({fmt::format("unlisted node {}", rule.nodes.size() + 1)});
            draft_.budget.spend(rule.nodes.size(), rule.span);
        }
    }

    void add(AffinityRule rule) {
        for (const auto& service : rule.services)
            if (++mentions_[service] > most_rules_for_service)
                throw InputError(rule.span, fmt::format("more than the limit of {} rules name {}",
                                                        most_rules_for_service, service));
        draft_.cluster.affinity_rules.push_back(std::move(rule));
    }

    Draft& draft_;
    std::set<std::string> nodes_;
    Storage storage_;
    TextMap<const Source*> guest_files_; ///< by number
    std::vector<std::size_t> negative_;  ///< node rules
    Register services_;
    Register groups_;
    Register rules_;
    TextMap<std::size_t> mentions_;
};

bool is_ha_file(const Source& source) {
    std::string_view text = source.text();
    auto line = take_significant_line(text);
    if (is_named(source, "resources.cfg rules.cfg groups.cfg")) {
        // Proxmox leaves these empty, and a typo in the first lines must not hide one.
        if (line.empty() || header_in(line))
            return true;
        while (!line.empty() && !known_header_in(line))
            line = take_significant_line(text);
        return !line.empty();
    }
    const auto header = known_header_in(line);
    if (!header)
        return false;
    // YAML has such lines too, but no "key value" beneath them.
    const auto next = take_significant_line(text);
    if (next.find_first_of(blanks) == 0)
        return !split(next).front().ends_with(':');
    return header->type != "group" && (next.empty() || known_header_in(next));
}

} // namespace

bool is_proxmox_file(const Source& source) {
    return is_guest_file(source) || is_storage_file(source) || is_ha_file(source);
}

void read(std::span<const Source* const> sources, Draft& draft) {
    Reader reader(draft);
    for (const auto* source : sources)
        reader.collect(*source);
    reader.finish();
}

} // namespace ocfkit::config::proxmox
