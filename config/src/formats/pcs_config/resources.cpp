#include "sections.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs_config {
namespace {

bool begins_resource(const Entry& entry) {
    return is_one_of(entry.label, "Resource Group Clone Master Bundle");
}

bool begins_line(const Word& word, const Word& before) {
    return span_between(*word.span.source, before.span.end(), word.span.offset).text().find('\n') != npos;
}

/// From "(class=ocf provider=heartbeat type=IPaddr2)". Empty without a class or a type.
std::string agent_in(std::span<const Word> words) {
    const auto options = options_in(words);
    const auto* standard = find_setting(options, "class");
    const auto* provider = find_setting(options, "provider");
    const auto* type = find_setting(options, "type");
    if (standard == nullptr || type == nullptr)
        return "";
    const bool has_provider = provider != nullptr && lower(standard->value) == "ocf";
    return fmt::format("{}:{}{}", lower(standard->value), has_provider ? provider->value + ":" : "",
                       type->value);
}

} // namespace

ResourceId Reader::define(const Entry& entry, std::span<const Word> words) {
    using Kind = Resource::Kind;
    Resource resource{.kind = entry.label == "Resource" ? Kind::primitive
                              : entry.label == "Group"  ? Kind::group
                              : entry.label == "Bundle" ? Kind::bundle
                                                        : Kind::clone,
                      .id = words[0].text,
                      .span = entry.span};
    if (resource.kind == Kind::primitive && (resource.agent = agent_in(words)).empty())
        throw InputError(entry.span, fmt::format("{} has no (class=... type=...)", resource.id));
    if (entry.label == "Master") {
        imply(resource, "promotable", "true");
        cluster_.old_role_names = true;
    }
    // A fence device in a group is printed twice, and a resource may be asked for again.
    const auto known = draft_.find(resource.id);
    if (!known || draft_[*known].kind != resource.kind || draft_[*known].agent != resource.agent)
        return draft_.add(std::move(resource));
    resource.parent = draft_[*known].parent;
    resource.children = std::move(draft_[*known].children);
    draft_[*known] = std::move(resource);
    return *known;
}

void Reader::read_resource(std::optional<ResourceId> parent) {
    const auto& entry = take();
    const auto words = words_of(entry.body);
    if (!begins_resource(entry) || words.empty())
        return pass_over(entry);
    const auto id = define(entry, words);
    if (parent && draft_[id].parent != parent)
        draft_.adopt(*parent, id, entry.span);
    const bool holds_others = draft_[id].kind != Resource::Kind::primitive;
    std::vector<Setting> bundle_options;
    std::optional<std::size_t> inner_indent;
    while (const auto* next = peek()) {
        // The indentation of a first line is often lost in pasting, so its first part says what is inside.
        const bool is_inside = next->indent > entry.indent && next->indent >= inner_indent.value_or(0);
        if (begins_resource(*next) ? !holds_others || !is_inside : !is_inside && parent && inner_indent)
            break;
        if (is_inside && !inner_indent)
            inner_indent = next->indent;
        if (begins_resource(*next))
            read_resource(id);
        else
            read_detail(id, bundle_options);
    }
    if (draft_[id].kind == Resource::Kind::bundle)
        describe_bundle(draft_[id], bundle_options);
    else if (holds_others && draft_[id].children.empty() && peek() != nullptr && peek()->indent == 0)
        throw InputError(
            entry.span,
            fmt::format("nothing is indented under {}, so its members cannot be told", draft_[id].id));
}

void Reader::read_detail(ResourceId id, std::vector<Setting>& bundle_options) {
    const auto& entry = take();
    auto& resource = draft_[id];
    if (entry.label == "Attributes" || entry.label.starts_with("Meta Attr")) {
        auto& sets = entry.label == "Attributes" ? resource.parameters : resource.meta;
        sets.push_back(read_set(entry));
        if (sets.size() > most_settings_in_one_place)
            refuse_many_settings(entry.span);
    } else if (entry.label == "Operations") {
        read_operations(entry, resource);
    } else if (entry.label == "Utilization") {
        read_set(entry);
        draft_.note_utilization(entry.span);
    } else if (is_one_of(entry.label, "Docker Podman Rkt Container Network") ||
               entry.label.ends_with(" Mapping")) {
        std::ranges::move(options_in(words_of(entry.body)), std::back_inserter(bundle_options));
    } else if (entry.label != "Description") {
        pass_over(entry);
    }
}

SettingSet Reader::read_set(const Entry& entry) {
    SettingSet set;
    const auto words = words_of(entry.body);
    // From 0.11.3 on, the first line holds the set's own id and score.
    const bool has_id = !words.empty() && !words[0].is_pair();
    for (std::size_t at = has_id ? 1 : 0; at < words.size(); ++at) {
        const auto& word = words[at];
        if (has_id && word.name() == "score" && word.span.offset < entry.span.end()) {
            set.score = parse_score(word.value()).value_or(0);
        } else if (word.is_pair()) {
            set.settings.push_back(word.setting());
        } else if (!set.settings.empty() && !word.text.starts_with("(id:")) {
            // Old pcs quotes no blanks, and new pcs breaks a word that is wider than the terminal.
            auto& last = set.settings.back();
            last.value.append(has_id && begins_line(word, words[at - 1]) ? "" : " ").append(word.text);
            last.span = last.span.through(word.span);
            last.value_span = last.value_span.through(word.span);
        }
        if (set.settings.size() > most_settings_in_one_place)
            refuse_many_settings(word.span);
    }
    // An edit of a listing would mend no cluster, and these are the values that a fix could change.
    for (auto& setting : set.settings)
        if (is_one_of(setting.name, "ordered collocated interleave"))
            setting.value_span = {};
    std::erase_if(set.settings, [](const Setting& setting) { return setting.value == "#default"; });
    draft_.budget.spend(set.settings.size(), entry.span);
    if (at("Rule"))
        set.rule = read_rule();
    return set;
}

/// NAME OPTIONS (ID), or from 0.11.3 on, NAME: ID OPTIONS
void Reader::read_operations(const Entry& entry, Resource& resource) {
    const auto words = words_of(entry.body);
    bool expects_id = false;
    for (const auto& word : words) {
        if (word.text.starts_with('(') || (std::exchange(expects_id, false) && !word.is_pair()))
            continue;
        if (!word.is_pair()) {
            expects_id = word.text.ends_with(':');
            resource.operations.push_back(
                {.name = word.text.substr(0, word.text.size() - (expects_id ? 1 : 0)), .span = word.span});
            draft_.budget.spend(4, word.span);
        } else if (resource.operations.empty()) {
            pass_over(entry);
        } else if (!is_one_of(word.name(), "id name description")) {
            auto& operation = resource.operations.back();
            auto& settings = word.name() == "OCF_CHECK_LEVEL" ? operation.parameters : operation.options;
            settings.push_back(word.setting());
            if (settings.size() > most_settings_in_one_place)
                refuse_many_settings(word.span);
        }
    }
}

} // namespace ocfkit::config::pcs_config
