#include "reader.hpp"

#include "formats/script/shell.hpp"
#include "syntax/expression.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

constexpr std::string_view options_with_values =
    "--request-timeout --name --group --node --from --to --after --before --corosync_conf --booth-conf "
    "--booth-key --output-format --token --transport --addr0 --addr1 --rrpmode --watchdog --device -p -u";
constexpr std::string_view queries = "show config status list describe help ref";

bool is_option(std::string_view word) {
    return word.size() > 1 && word[0] == '-' && !parse_score(word) && !same_ignoring_case(word, "-inf");
}

} // namespace

bool is_change(const Call& call) {
    const auto word = [&](std::size_t at) {
        return at < call.operands.size() ? std::string_view(call.operands[at].text) : std::string_view();
    };
    const auto head = std::span(call.operands).first(std::min<std::size_t>(call.operands.size(), 2));
    const bool is_about_model = is_one_of(word(0), "resource stonith constraint tag property");
    if (call.option("help") != nullptr || head.empty())
        return false;
    if (head[0].unknown || (is_about_model && head.back().unknown))
        return true;
    if (word(0) == "cluster")
        return is_one_of(word(1), "setup cib-push node edit");
    if (word(0) == "node")
        return word(1) == "attribute" && !word(3).empty();
    if (!is_about_model || word(1).empty() || is_one_of(word(1), queries))
        return false;
    if (word(0) == "constraint" || is_one_of(word(1), "group op defaults bundle"))
        return (call.operands.size() > 2 || word(1) == "remove") && !is_one_of(word(2), queries);
    return word(0) == "property"
               ? is_one_of(word(1), "set unset")
               : !is_one_of(word(1),
                            "enable disable safe-disable manage unmanage restart cleanup refresh move "
                            "move-with-constraint relocate failcount utilization standards providers agents "
                            "relations debug-start debug-stop debug-monitor debug-promote debug-demote "
                            "level fence confirm history sbd update-scsi-devices");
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
        if (options_ended || !is_option(word.text)) {
            call.operands.push_back(word);
        } else if (word.text == "--") {
            options_ended = true;
        } else if (word.text == "-f" && has_next) {
            call.file = arguments[++at];
        } else if (word.text.starts_with("-f")) {
            call.file = word;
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
                append_word(pieces, {std::exchange(piece, {}), word.span});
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
    if (call.file)
        staged_files_.insert(replace_all(std::string(call.file->span.text()), "\"", ""));
    if (call.file && !call.file->unknown)
        staged_files_.insert(call.file->text);
    Words words(call.operands, draft_);
    words.span = whole;
    if (words.accept("cluster")) {
        read_cluster_command(words);
        return false;
    }
    if (!script::know_all(call.operands, draft_))
        return false;
    std::erase_if(call.options,
                  [](const Word& option) { return is_one_of(option.name(), "wait request-timeout"); });
    if (!script::know_all(call.options, draft_))
        return false;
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
    return noun != "node" && noun != "property";
}

void Reader::read_cluster_command(Words& words) {
    if (words.accept("cib-push")) {
        const auto& file = words.take("a file");
        if (!staged_files_.contains(file.text) &&
            !staged_files_.contains(replace_all(std::string(file.span.text()), "\"", "")))
            draft_.note({ParseIssue::Kind::unfollowed,
                         "cannot follow a push of a file that this script does not build",
                         {},
                         file.span});
        return;
    }
    const bool sets_up = words.accept("setup");
    if (!sets_up && !(words.accept("node") && words.accept("add"))) {
        if (!words.at("remove delete clear add-outside"))
            cannot_follow(words);
        return;
    }
    if (sets_up && call_->option("name") == nullptr)
        words.take("the cluster's name");
    // Without all of their names, the nodes stay unlisted.
    if (std::ranges::any_of(words.rest(), [](const Word& word) { return word.unknown.source != nullptr; }))
        return;
    while (!words.empty() && !words.at("transport totem quorum"))
        if (const auto& word = words.take(""); !word.is_pair())
            draft_.add_node({.name = word.text.substr(0, word.text.find(',')), .is_placeholder = !sets_up},
                            {}, word.span);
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
    draft_.note({ParseIssue::Kind::unfollowed,
                 fmt::format("cannot follow this form of 'pcs {} {}'", head.front().text, head.back().name()),
                 {},
                 words.span.through(head.front().span)});
}

std::optional<ResourceId> Reader::existing(Words& words) {
    return draft_.existing(words.take_name("a resource").reference());
}

void Reader::refuse(Words& words, const std::string& why) {
    words.note_issue(ParseIssue::Kind::refused, "pcs refuses this command: " + why);
}

} // namespace ocfkit::config::pcs
