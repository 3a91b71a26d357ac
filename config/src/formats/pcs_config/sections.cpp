#include "sections.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>

namespace ocfkit::config::pcs_config {
namespace {

/// A line of "NAME: VALUE", or of "NAME=VALUE".
std::optional<Setting> value_on(const Entry& entry, std::span<const Word> words) {
    if (!entry.label.empty() || words.empty())
        return std::nullopt;
    if (words[0].is_pair())
        return words[0].setting();
    if (!words[0].text.ends_with(':'))
        return std::nullopt;
    const auto value = words.size() > 1 ? words[1].span.through(words.back().span) : Span();
    return Setting{words[0].text.substr(0, words[0].text.size() - 1), std::string(value.text()), entry.span,
                   value};
}

FencingLevel level_for(const Entry& entry, const Word& target) {
    if (entry.span.text().starts_with("Target (regexp)"))
        return {.target_pattern = std::string(target.span.text())};
    return target.is_pair() ? FencingLevel{.target_attribute = target.setting()}
                            : FencingLevel{.target = target.text};
}

} // namespace

void Reader::run() {
    while (!rest_.empty()) {
        section_ = rest_.front().section;
        read_section(rest_.front().is_heading ? take() : rest_.front());
    }
}

const Entry* Reader::peek() const {
    return !rest_.empty() && !rest_.front().is_heading && rest_.front().section == section_ ? &rest_.front()
                                                                                            : nullptr;
}

const Entry& Reader::take() {
    return std::exchange(rest_, rest_.subspan(1)).front();
}

void Reader::pass_over(const Entry& entry) {
    const bool follows_another = last_passed_ != nullptr && last_passed_ + 1 >= &entry;
    last_passed_ = &entry;
    // None of the line is shown, for it may be the rest of a password.
    if (!follows_another)
        draft_.note({ParseIssue::Kind::unfollowed,
                     entry.section == Section::change ? "cannot follow a command in the midst of a listing"
                                                      : "this is no line that pcs prints here",
                     {},
                     {entry.span.source, entry.span.offset, 0},
                     "",
                     "lint the output of 'pcs config' as it is",
                     false});
}

void Reader::read_section(const Entry& heading) {
    switch (section_) {
    case Section::resources:
        while (peek() != nullptr)
            read_resource({});
        return;
    case Section::nodes: return read_nodes(heading);
    case Section::node_attributes: return read_node_attributes();
    case Section::levels: return read_levels();
    case Section::resource_defaults: return read_values(cluster_.resource_defaults, 0);
    case Section::operation_defaults: return read_values(cluster_.operation_defaults, 0);
    case Section::properties: return read_values(cluster_.properties, overriding);
    case Section::tags: return read_tags();
    case Section::quorum: return read_quorum(heading);
    case Section::alerts: return read_alerts();
    case Section::change: pass_over(heading); [[fallthrough]];
    case Section::unmodelled:
    case Section::ignored:
        if (section_ == Section::unmodelled && peek() != nullptr) {
            if (heading.label == "Node Utilization")
                draft_.note_utilization(heading.span);
            else
                draft_.note_unmodelled(std::string(heading.label), heading.span,
                                       heading.label == "ACLs" ? Unmodelled::Needs::access_control
                                                               : Unmodelled::Needs::nothing);
        }
        while (peek() != nullptr)
            take();
        return;
    default:
        while (peek() != nullptr)
            read_constraint();
    }
}

void Reader::read_nodes(const Entry& heading) {
    for (const auto* entry = &heading; entry != nullptr; entry = peek() != nullptr ? &take() : nullptr)
        for (const auto& name : words_of(entry->body)) {
            if (name.text.ends_with(':')) // Online or Offline
                continue;
            draft_.add_node({.name = name.text}, {}, name.span);
            if (heading.label == "Corosync Nodes")
                corosync_nodes_.push_back(name.text);
        }
}

void Reader::read_node_attributes() {
    while (peek() != nullptr) {
        const auto& entry = take();
        const auto words = words_of(entry.body);
        if (words.empty() || !words[0].text.ends_with(':'))
            pass_over(entry);
        else
            draft_.add_node({.name = words[0].text.substr(0, words[0].text.size() - 1),
                             .attributes = options_in(words),
                             .is_placeholder = true},
                            {}, entry.span);
    }
}

void Reader::read_levels() {
    std::optional<FencingLevel> target;
    while (peek() != nullptr) {
        const auto& entry = take();
        const auto words = words_of(entry.body);
        if (is_one_of(entry.label, "Target Node") && !words.empty()) {
            target = level_for(entry, words[0]);
            continue;
        }
        const auto index = target && words.size() > 2 && words[0].text == "Level"
                               ? parse_integer(words[1].text.substr(0, words[1].text.find(':')))
                               : std::nullopt;
        if (!index) {
            pass_over(entry);
            continue;
        }
        auto& level = cluster_.fencing_levels.emplace_back(*target);
        level.index = static_cast<int>(std::clamp<std::int64_t>(*index, 0, infinity));
        level.span = entry.span;
        for (const auto& word : std::span(words).subspan(2))
            if (word.text != "-" && !word.text.starts_with('('))
                for (const auto device : split(word.text, ","))
                    level.devices.push_back({std::string(device), word.span});
    }
}

void Reader::read_values(SettingSets& sets, int score) {
    for (bool is_open = false; peek() != nullptr;) {
        const bool begins_set = peek()->label.starts_with("Meta Attr");
        if (begins_set || !std::exchange(is_open, true))
            sets.push_back({.score = score});
        is_open = true;
        if (at("Rule")) {
            sets.back().rule = read_rule();
            continue;
        }
        const auto& entry = take();
        const auto words = words_of(entry.body);
        if (begins_set) {
            for (const auto& option : options_in(words))
                if (option.name == "score")
                    sets.back().score = parse_score(option.value).value_or(0);
        } else if (auto setting = value_on(entry, words)) {
            if (words.back().text != "(default)")
                sets.back().settings.push_back(std::move(*setting));
        } else {
            pass_over(entry);
        }
        if (std::max(sets.size(), sets.back().settings.size()) > most_settings_in_one_place)
            refuse_many_settings(entry.span);
    }
}

void Reader::read_tags() {
    while (peek() != nullptr) {
        const auto& entry = take();
        Tag tag{.id = std::string(entry.span.text()), .span = entry.span};
        while (peek() != nullptr && peek()->indent > entry.indent) {
            const auto member = take().span;
            tag.members.push_back({std::string(member.text()), member});
        }
        if (tag.members.empty())
            pass_over(entry);
        else
            draft_.add(std::move(tag));
    }
}

void Reader::read_quorum(const Entry& heading) {
    Corosync corosync{.nodes = corosync_nodes_, .span = heading.span};
    while (peek() != nullptr) {
        const auto& entry = take();
        const auto option = value_on(entry, words_of(entry.body));
        corosync.has_quorum_device = corosync.has_quorum_device || entry.label == "Device";
        if (option && option->name == "auto_tie_breaker")
            corosync.breaks_ties = option->value == "1";
    }
    // pcs sets two_node by this rule, and does not print it.
    corosync.is_two_node = corosync.nodes.size() == 2 && !corosync.has_quorum_device && !corosync.breaks_ties;
    if (!cluster_.surroundings.corosync && !corosync.nodes.empty())
        cluster_.surroundings.corosync = std::move(corosync);
}

} // namespace ocfkit::config::pcs_config
