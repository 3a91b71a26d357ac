#include "sections.hpp"

#include "syntax/constraint_options.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::config::pcs_config {
namespace {

bool is_plain_word(const Word& word) {
    return !word.is_pair() && !word.text.starts_with('(');
}

/// The words before the options, without the "resource" that stands before a quoted name from 0.11.6 on.
std::vector<Word> sentence_of(std::span<const Word> words) {
    std::vector<Word> sentence;
    for (std::size_t at = 0; at < words.size() && is_plain_word(words[at]); ++at)
        if (words[at].text != "resource" || at + 1 == words.size() || words[at + 1].span.text()[0] != '\'')
            sentence.push_back(words[at]);
    return sentence;
}

/// [QUALIFIER] RESOURCE LINK [QUALIFIER] RESOURCE. The qualifiers join the options, under these names.
bool read_pair(std::span<const Word> words, std::string_view link, std::array<const char*, 2> names,
               Constraint& constraint, std::vector<Setting>& options) {
    const auto sentence = sentence_of(words);
    if (sentence.size() < 3)
        return false;
    const auto middle = std::ranges::find(sentence.begin() + 1, sentence.end() - 1, link, &Word::text);
    const std::array sides{std::span(sentence.begin(), middle), std::span(middle + 1, sentence.end())};
    for (std::size_t at = 0; at < sides.size(); ++at) {
        const auto side = sides.at(at);
        if (side.empty() || side.size() > 2)
            return false;
        constraint.sets.push_back({.members = {side.back().reference()}});
        if (side.size() == 2)
            options.push_back({names.at(at), side[0].text, side[0].span});
    }
    return true;
}

} // namespace

void Reader::read_constraint() {
    const auto& entry = take();
    const auto words = words_of(entry.body);
    if (entry.label == "Resource Sets")
        return;
    if (entry.label == "Set Constraint")
        read_sets_in_block(entry, words);
    else if (entry.label.empty() && words.size() > 1 && words[0].text == "set" &&
             !is_one_of(words[1].text, "then with"))
        read_sets_in_line(entry, words);
    else if (section_ == Section::locations)
        read_location(entry, words);
    else if (!entry.label.empty())
        pass_over(entry);
    else if (section_ == Section::orders)
        read_order(entry, words);
    else if (section_ == Section::colocations)
        read_colocation(entry, words);
    else
        read_ticket(entry, words);
}

void Reader::read_order(const Entry& entry, std::span<const Word> words) {
    Order order{{.span = entry.body}};
    auto options = options_in(words);
    if (!read_pair(words, "then", {"first-action", "then-action"}, order, options))
        return pass_over(entry);
    ConstraintOptions(std::move(options), draft_).describe(order);
    read_lifetime(order);
    cluster_.orders.push_back(std::move(order));
}

void Reader::read_colocation(const Entry& entry, std::span<const Word> words) {
    Colocation colocation{{.span = entry.body}};
    auto options = options_in(words);
    if (!read_pair(words, "with", {"rsc-role", "with-rsc-role"}, colocation, options))
        return pass_over(entry);
    // Early releases of pcs 0.9 print no score of INFINITY.
    const bool hides_score =
        find_setting(options, "score") == nullptr && entry.span.text().find('\'') == npos;
    ConstraintOptions(std::move(options), draft_).describe(colocation, hides_score ? infinity : 0);
    read_lifetime(colocation);
    cluster_.colocations.push_back(std::move(colocation));
}

/// [ROLE] RESOURCE OPTIONS, or [ROLE] resource 'RESOURCE' depends on ticket 'TICKET'
void Reader::read_ticket(const Entry& entry, std::span<const Word> words) {
    auto sentence = sentence_of(words);
    const bool has_ticket = sentence.size() < words.size() || sentence.size() > 4;
    if (sentence.size() > 4 && sentence[sentence.size() - 4].text == "depends")
        sentence.resize(sentence.size() - 4);
    if (!has_ticket || sentence.empty() || sentence.size() > 2)
        return pass_over(entry);
    ResourceSet set{.members = {sentence.back().reference()}};
    if (sentence.size() == 2)
        set.role = Words(words, draft_).role(sentence[0].text);
    cluster_.tickets.push_back({.id = "on a ticket", .sets = {std::move(set)}, .span = entry.body});
}

/// set RESOURCE... OPTIONS [(id:ID)] [set ...] [setoptions OPTIONS] [(id:ID)]
void Reader::read_sets_in_line(const Entry& entry, std::span<const Word> words) {
    Constraint constraint{.span = entry.body, .plain = false};
    while (!words.empty() && words[0].text == "set") {
        ResourceSet set;
        std::size_t end = 1;
        for (; end < words.size() && !is_one_of(words[end].text, "set setoptions"); ++end)
            if (is_plain_word(words[end]))
                set.members.push_back(words[end].reference());
        if (set.members.empty())
            return pass_over(entry);
        ConstraintOptions(options_in(words.first(end)), draft_).describe(set);
        constraint.sets.push_back(std::move(set));
        words = words.subspan(end);
    }
    add_with_sets(std::move(constraint), options_in(words));
}

void Reader::read_sets_in_block(const Entry& entry, std::span<const Word> words) {
    Constraint constraint{.id = !words.empty() && is_plain_word(words[0]) ? words[0].text : "",
                          .span = entry.span,
                          .plain = false};
    read_lifetime(constraint);
    while (at("Resource Set")) {
        take();
        if (!at("Resources"))
            break;
        const auto& list = take();
        const auto listed = words_of(list.body);
        ResourceSet set;
        for (const auto& word : listed)
            if (is_plain_word(word))
                set.members.push_back({word.text.substr(0, word.text.find(',')), word.span});
        ConstraintOptions(options_in(listed), draft_).describe(set);
        if (section_ == Section::orders && set.sequential && set.members.size() > 1 &&
            std::ranges::is_sorted(set.members, {}, &Reference::id))
            draft_.note({ParseIssue::Kind::unfollowed,
                         "some releases of pcs print a set in the order of the alphabet, so this may not be "
                         "the order in which it starts",
                         {},
                         list.span,
                         "",
                         "lint the output of 'pcs cluster cib'",
                         false});
        if (!set.members.empty())
            constraint.sets.push_back(std::move(set));
    }
    if (constraint.sets.empty())
        return pass_over(entry);
    add_with_sets(std::move(constraint), options_in(words));
}

void Reader::add_with_sets(Constraint constraint, std::vector<Setting> options) {
    if (section_ == Section::orders)
        ConstraintOptions(std::move(options), draft_)
            .describe(cluster_.orders.emplace_back(Order{std::move(constraint)}));
    else if (section_ == Section::colocations)
        ConstraintOptions(std::move(options), draft_)
            .describe(cluster_.colocations.emplace_back(Colocation{std::move(constraint)}), 0);
    else if (section_ == Section::locations)
        add_location({std::move(constraint)}, {}, std::move(options));
    else
        cluster_.tickets.push_back(std::move(constraint));
}

void Reader::read_lifetime(Constraint& constraint) {
    if (!at("Lifetime"))
        return;
    constraint.lifetime = Rule{.kind = Rule::Kind::any_of, .span = take().span};
    while (at("Rule"))
        constraint.lifetime->parts.push_back(read_rule());
}

} // namespace ocfkit::config::pcs_config
