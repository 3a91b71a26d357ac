#include "reader.hpp"

#include "syntax/expression.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

constexpr std::string_view options_with_values =
    "--request-timeout --name --group --node --from --to --after --before --corosync_conf --booth-conf "
    "--booth-key --output-format --token --transport --addr0 --addr1 --rrpmode --watchdog --device "
    "--auto_tie_breaker --wait_for_all --last_man_standing -p -u";
constexpr std::string_view nouns = "resource stonith constraint tag property cluster quorum node status";
constexpr std::string_view queries = "show config status list describe help ref";

bool is_option(std::string_view word) {
    return word.size() > 1 && word[0] == '-' && word[1] != '$' && !parse_score(word) &&
           !same_ignoring_case(word, "-inf");
}

/// The hint, if the word is nearly one of the commands that configure.
std::string misspelt_noun(std::string_view word) {
    return word.size() < 6 || is_one_of(word, nouns)
               ? ""
               : did_you_mean(word, {"resource", "stonith", "constraint", "property"});
}

Effect effect_on_resources(std::string_view verb, std::string_view next) {
    if (is_one_of(verb, "group op defaults bundle level"))
        return next.empty() || is_one_of(next, queries) || next == "verify" ? Effect::none
               : is_one_of(next, "remove delete clear")                     ? Effect::removal
                                                                            : Effect::change;
    if (verb == "sbd")
        return is_one_of(next, "enable disable") ? Effect::change : Effect::none;
    if (is_one_of(verb, "enable disable safe-disable manage unmanage clear"))
        return Effect::slight;
    if (is_one_of(verb, "delete remove ungroup unclone"))
        return Effect::removal;
    return is_one_of(verb,
                     "restart cleanup refresh relocate failcount utilization standards providers agents "
                     "relations description debug-start debug-stop debug-monitor debug-promote debug-demote "
                     "fence confirm history update-scsi-devices")
               ? Effect::none
               : Effect::change;
}

/// After a resource's name and agent, a variable that stands alone holds settings.
void take_as_settings(std::vector<Word>& operands) {
    if (operands.size() < 2 ||
        !is_one_of(operands[1].text, "create update meta set defaults clone promotable") ||
        operands[0].text == "tag" || operands[0].text == "constraint")
        return;
    const auto& verb = operands[1].text;
    for (std::size_t at = is_one_of(verb, "create clone promotable") ? 4
                          : is_one_of(verb, "set defaults")          ? 2
                                                                     : 3;
         at < operands.size(); ++at)
        if (auto& word = operands[at]; word.unknown && !word.is_pair() && word.text.starts_with('$') &&
                                       !is_one_of(operands[at - 1].text, "op bundle group before after"))
            word.text += "=" + word.text;
}

} // namespace

Effect effect_of(const Call& call) {
    const auto word = [&](std::size_t at) {
        return at < call.operands.size() ? std::string_view(call.operands[at].text) : std::string_view();
    };
    const auto changes_if = [](bool holds) { return holds ? Effect::change : Effect::none; };
    if (call.option("help") != nullptr || call.operands.empty())
        return Effect::none;
    if (call.operands[0].unknown || !misspelt_noun(word(0)).empty())
        return Effect::change;
    if (word(1).empty() || is_one_of(word(1), queries))
        return Effect::none;
    if (word(0) == "resource" || word(0) == "stonith")
        return effect_on_resources(word(1), word(2));
    if (word(0) == "constraint" || word(0) == "tag")
        return is_one_of(word(1), "remove delete") || is_one_of(word(2), "remove delete")
                   ? Effect::removal
                   : changes_if((!word(2).empty() || holds_unknown(word(1))) && !is_one_of(word(2), queries));
    if (word(0) == "cluster")
        return changes_if(is_one_of(word(1), "setup cib-push push node edit"));
    if (word(0) == "quorum")
        return changes_if(word(1) == "update" ||
                          (word(1) == "device" && is_one_of(word(2), "add remove delete")));
    if (word(0) == "node")
        return changes_if(word(1) == "attribute" && !word(3).empty());
    return changes_if(word(0) == "property" && is_one_of(word(1), "set unset"));
}

const Word* Call::option(std::string_view name) const {
    const auto found = std::ranges::find(options, name, &Word::name);
    return found != options.end() ? &*found : nullptr;
}

Call parse_call(std::span<const Word> arguments) {
    Call call;
    call.operands.reserve(arguments.size());
    bool options_ended = false;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const auto& word = arguments[at];
        const bool has_next = at + 1 < arguments.size();
        // A variable before the command holds options.
        if (word.unknown && call.operands.empty() && has_next &&
            (is_one_of(arguments[at + 1].text, nouns) || is_option(arguments[at + 1].text)))
            continue;
        if (options_ended || !is_option(word.text)) {
            call.operands.push_back(word);
        } else if (word.text == "--") {
            options_ended = true;
        } else if (word.text == "-f" && has_next) {
            call.file = arguments[++at];
        } else if (word.text.starts_with("-f")) {
            call.file = {word.text.substr(2), word.span, word.unknown};
        } else if (is_one_of(word.text, options_with_values) && has_next) {
            const auto& value = arguments[++at];
            call.options.push_back(
                {fmt::format("{}={}", word.text.substr(word.text[1] == '-' ? 2 : 1), value.text), value.span,
                 value.unknown});
        } else if (is_one_of(word.text, "--clone --master") && call.operands.size() > 3 &&
                   call.operands[1].text == "create") {
            call.operands.push_back({word.text.substr(2), word.span});
        } else {
            call.options.push_back(
                {word.text == "-h" ? "help" : word.text.substr(2), word.span, word.unknown});
        }
    }
    return call;
}

Rule read_rule(Words& words, Draft& draft) {
    std::vector<Word> pieces;
    for (const bool is_one_word = words.rest().size() == 1; !words.empty();) {
        const auto& word = words.take("");
        std::string piece;
        bool quoted = false;
        const auto finish = [&] {
            if (!piece.empty())
                append_word(pieces, {std::exchange(piece, {}), word.span, word.unknown});
        };
        for (const char letter : word.text) {
            if (is_one_word && letter == '"') {
                quoted = !quoted;
            } else if (!quoted && (letter == '(' || letter == ')')) {
                finish();
                piece = letter;
                finish();
            } else if (!quoted && is_one_word && blanks.find(letter) != std::string_view::npos) {
                finish();
            } else {
                piece += letter;
            }
        }
        finish();
    }
    if (pieces.empty())
        words.refuse("expected a rule");
    Words expression(pieces, draft);
    auto rule = read_expression(expression);
    expression.expect_end();
    draft.budget.spend(weight_of(rule), rule.span);
    return rule;
}

bool Reader::apply(Call& call, Span whole) {
    call_ = &call;
    take_as_settings(call.operands);
    Words words(call.operands, draft_);
    words.span = whole;
    try {
        return read_command(words);
    } catch (const Refusal& refusal) {
        note_refusal(refusal, whole);
        return false;
    }
}

bool Reader::read_command(Words& words) {
    if (words.accept("cluster")) {
        read_cluster_command(words);
        return false;
    }
    if (words.accept("quorum")) {
        read_quorum(words);
        return false;
    }
    const auto& operands = call_->operands;
    if (const auto hint = misspelt_noun(words.peek()); !hint.empty())
        words.refuse("not a command of pcs" + hint);
    if (operands[0].unknown || operands[1].unknown) {
        cannot_follow(words);
        return false;
    }
    const auto effect = effect_of(*call_);
    if (effect == Effect::change) {
        script::note_unknowns(operands, draft_);
        for (const auto& option : call_->options)
            if (is_one_of(option.name(), "group before after node"))
                script::note_unknowns({&option, 1}, draft_);
    }
    if (effect == Effect::change || call_->file)
        note_target(words.span.through(operands[1].span));
    shows_new_syntax_ = shows_new_syntax_ || std::ranges::any_of(operands, [](const Word& word) {
                            return word.text.ends_with("Promoted") || word.text.ends_with("Unpromoted");
                        });
    draft_.settle();
    const auto noun = words.take("").text;
    if (noun == "node")
        read_node_attributes(words);
    else if (noun == "property")
        read_properties(words);
    else if (noun == "tag")
        read_tag(words);
    else if (noun == "constraint")
        read_constraint_command(words);
    else
        read_resource_command(words, noun == "stonith");
    return noun != "node" && noun != "property" && effect != Effect::slight;
}

/// What the command was to make or tie is then missing, and that is no further fault.
void Reader::note_refusal(const Refusal& refusal, Span whole) {
    const auto& operands = call_->operands;
    ParseIssue issue{.kind = ParseIssue::Kind::refused,
                     .message = "pcs refuses this command: " + refusal.cause,
                     .span = whole.through(operands[std::min<std::size_t>(operands.size() - 1, 1)].span),
                     .is_certain = !refusal.is_clash,
                     .is_clash = refusal.is_clash};
    const bool creates = operands.size() > 2 && is_one_of(operands[1].text, "create clone promotable master");
    for (const auto& word : std::span(operands).subspan(1, creates ? 2 : operands.size() - 1))
        if (draft_.find(word.text) || (creates && &word == &operands[2] && !word.is_pair()))
            issue.resources.push_back(word.text);
    if (!refusal.is_clash) {
        cluster_.gaps.untied.insert(cluster_.gaps.untied.end(), issue.resources.begin(),
                                    issue.resources.end());
        for (const auto& id : creates ? issue.resources : std::vector<std::string>())
            for (const auto* suffix : {"", "-clone", "-master"})
                draft_.lose(id + suffix);
        if (const auto* group = call_->option("group"))
            draft_.lose(std::string(group->value()));
    }
    // With an unknown word in it, it may be sound.
    if (!refusal.is_clash && std::ranges::any_of(operands, [](const Word& word) {
            return word.unknown && !word.is_pair() && word.text.starts_with('$');
        })) {
        issue = {.kind = ParseIssue::Kind::unfollowed,
                 .message = "cannot follow a command whose words only a run could tell",
                 .span = issue.span,
                 .is_certain = false};
        cluster_.gaps.may_lack_ties = cluster_.gaps.may_lack_ties || operands[0].text == "constraint";
    }
    draft_.note(std::move(issue));
}

void Reader::require_version(Words& words, std::string_view what, Version first,
                             Version first_without) const {
    if (const auto& named = cluster_.versions.pcs; named && (*named < first || *named >= first_without))
        throw Refusal(words.span, fmt::format("version {}.{} has no {}", (*named)[0], (*named)[1], what));
}

void Reader::read_node_attributes(Words& words) {
    words.take("");
    Node node{.name = words.take_name("a node").text, .is_placeholder = true};
    node.attributes = words.take_pairs();
    words.expect_end();
    draft_.add_node(std::move(node), {}, words.span);
}

void Reader::read_properties(Words& words) {
    const bool unsets = words.take("").text == "unset";
    const auto* node = call_->option("node");
    if (node != nullptr)
        require_version(words, "'property --node'", {}, {0, 10});
    if (node != nullptr && !unsets)
        draft_.add_node(
            {.name = std::string(node->value()), .attributes = words.take_pairs(), .is_placeholder = true},
            {}, words.span);
    while (node == nullptr && (unsets ? !words.empty() : words.at_pair()))
        assign(cluster_.properties, words.take("").setting(), overriding);
    if (!unsets)
        words.expect_end();
}

void Reader::read_defaults(Words& words, SettingSets& sets) {
    if (words.at("set") && words.peek(1) == "create") {
        words.take("");
        words.take("");
        const auto options = words.take_pairs();
        const auto* score = find_setting(options, "score");
        words.accept("meta");
        SettingSet set{words.take_pairs(), score != nullptr ? words.score(score->value) : 0};
        if (words.accept("rule"))
            set.rule = read_rule(words, draft_);
        sets.push_back(std::move(set));
        if (sets.size() > most_settings_in_one_place)
            refuse_many_settings(words.span);
    } else if (words.accept("update") || words.at_pair()) {
        assign_all(sets, words.take_pairs());
    } else if (!words.empty() && !words.at(queries)) {
        cannot_follow(words);
        return;
    } else {
        return;
    }
    words.expect_end();
}

void Reader::read_tag(Words& words) {
    if (words.accept("remove delete")) {
        while (!words.empty())
            draft_.remove_other(words.take("").text, words.span);
        return;
    }
    const bool creates = words.accept("create");
    if (!creates && !words.accept("update")) {
        cannot_follow(words);
        return;
    }
    const auto& name = words.take_name("the tag's id");
    if (creates && (draft_.find(name.text) || draft_.has_tag(name.text)))
        throw Refusal(name.span, fmt::format("the id '{}' is in use", name.text), true);
    if (creates)
        draft_.add(Tag{name.text, {}, words.span});
    draft_.budget.spend(creates ? 0 : cluster_.tags.size() / 16, name.span);
    const auto tag = std::find_if(cluster_.tags.rbegin(), cluster_.tags.rend(),
                                  [&](const Tag& candidate) { return candidate.id == name.text; });
    if (tag == cluster_.tags.rend()) {
        draft_.note_missing(name.reference());
        return;
    }
    for (bool adds = true; !words.empty();) {
        if (!creates && words.at("add remove")) {
            adds = words.take("").text == "add";
        } else if (const auto member = words.take_name("a resource").reference(); !adds) {
            draft_.budget.spend(tag->members.size() / 16, member.span);
            std::erase_if(tag->members, [&](const Reference& other) { return other.id == member.id; });
        } else if (draft_.existing(member)) {
            tag->members.push_back(member);
        }
    }
}

void Reader::cannot_follow(Words& words) {
    const auto head = std::span(call_->operands).first(std::min<std::size_t>(call_->operands.size(), 2));
    cluster_.gaps.may_lack_resources = true;
    draft_.note({ParseIssue::Kind::unfollowed,
                 fmt::format("cannot follow this form of 'pcs {} {}'", head.front().text, head.back().name()),
                 {},
                 words.span.through(head.front().span),
                 {},
                 {},
                 !head.front().unknown && !head.back().unknown});
}

std::optional<ResourceId> Reader::existing(Words& words) {
    return draft_.to_change(words.take_name("a resource").reference());
}

void Reader::refuse(Words& words, const std::string& why, bool is_clash) {
    draft_.note({.kind = ParseIssue::Kind::refused,
                 .message = "pcs refuses this command: " + why,
                 .resources = words.subjects,
                 .span = words.span,
                 .is_certain = false,
                 .is_clash = is_clash});
}

} // namespace ocfkit::config::pcs
