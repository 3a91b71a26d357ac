#include "reader.hpp"

#include "syntax/vocabulary.hpp"

#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::pcs {
namespace {

std::string last_name(std::string_view path) {
    return std::string(path.substr(path.rfind('/') + 1));
}

/// pcs sets two_node by itself, unless something else settles a tie.
void count_votes(Corosync& corosync) {
    corosync.is_two_node = corosync.nodes.size() == 2 && !corosync.has_quorum_device && !corosync.breaks_ties;
}

void apply_quorum_options(std::span<const Word> words, Corosync& corosync) {
    for (const auto& word : words)
        if (word.name() == "auto_tie_breaker")
            corosync.breaks_ties = parse_boolean(word.value()).value_or(true);
}

} // namespace

void Reader::fetch(const Call& call, const std::string& output_file) {
    const auto named =
        std::find_if_not(call.operands.begin() + 2, call.operands.end(), std::mem_fn(&Word::is_pair));
    const auto file = named != call.operands.end() ? last_name(named->text) : output_file;
    if (file.empty())
        return;
    if (auto& lost = draft_.staged[file]; lost) {
        lost->message = fmt::format("{} is fetched anew before the changes in it are pushed", file);
        draft_.note(*std::exchange(lost, std::nullopt));
    }
    fetched_after_[file] = live_changes_;
}

void Reader::note_target(Span command) {
    if (!call_->file) {
        ++live_changes_;
        return;
    }
    const auto file = last_name(call_->file->text);
    // Pacemaker reads this one when it starts.
    if (auto& issue = draft_.staged[file]; !issue && call_->file->text != "/var/lib/pacemaker/cib/cib.xml")
        issue = {.kind = ParseIssue::Kind::unapplied,
                 .message = fmt::format("the changes in {} are never pushed", file),
                 .span = command,
                 .failure = "the cluster gets none of them, although they are checked here as if it did",
                 .advice = fmt::format("end with 'pcs cluster cib-push {} --config'", call_->file->text)};
}

void Reader::push(Words& words) {
    const auto rest = words.rest();
    const auto named = std::ranges::find_if_not(rest, &Word::is_pair);
    if (named == rest.end())
        words.refuse("expected a file");
    const auto file = last_name(named->text);
    const auto staged = draft_.staged.find(file);
    if (staged == draft_.staged.end()) {
        cluster_.gaps.may_lack_resources = true;
        draft_.note({ParseIssue::Kind::unfollowed,
                     "cannot follow a push of a file that this script does not build",
                     {},
                     named->span});
        return;
    }
    staged->second.reset();
    const auto fetched = fetched_after_.find(file);
    const bool is_partial = std::ranges::any_of(
        rest, [](const Word& word) { return word.is_pair() && word.text != "scope=configuration"; });
    if (fetched != fetched_after_.end() && fetched->second != live_changes_ && !is_partial)
        draft_.note({.kind = ParseIssue::Kind::unapplied,
                     .message = fmt::format(
                         "the cluster was changed after {} was fetched, and before this push", file),
                     .span = words.span,
                     .failure = "the push is refused as too old, or it undoes those changes",
                     .advice = "make them in the file too, or push with diff-against"});
    fetched_after_[file] = ++live_changes_;
}

void Reader::read_cluster_command(Words& words) {
    if (words.accept("cib-push") || (words.accept("push") && words.accept("cib")))
        push(words);
    else if (words.accept("setup"))
        set_up(words);
    else if (words.accept("node"))
        read_node_command(words);
    else
        cannot_follow(words);
}

void Reader::set_up(Words& words) {
    if (call_->option("name") == nullptr)
        words.take("the cluster's name");
    Corosync corosync{.span = words.span};
    bool is_known = true;
    while (!words.empty() && !words.at("transport totem quorum"))
        if (const auto& word = words.take(""); !word.is_pair()) {
            corosync.nodes.push_back(word.text.substr(0, word.text.find(',')));
            is_known = is_known && !holds_unknown(corosync.nodes.back());
            script::note_unknowns({&word, 1}, draft_);
        }
    // Without all of their names, the nodes stay unlisted.
    if (!is_known)
        return;
    for (const auto& name : corosync.nodes)
        draft_.add_node({.name = name}, {}, words.span);
    apply_quorum_options(words.rest(), corosync);
    apply_quorum_options(call_->options, corosync);
    count_votes(corosync);
    if (!cluster_.surroundings.corosync)
        cluster_.surroundings.corosync = std::move(corosync);
}

void Reader::read_node_command(Words& words) {
    const auto verb = words.take("add or remove").text;
    if (!verb.starts_with("add") || verb == "add-outside")
        return;
    const auto& node = words.take_name("a node");
    script::note_unknowns({&node, 1}, draft_);
    if (verb == "add-guest") {
        if (const auto id = existing(words))
            assign(draft_[*id].meta, {"remote-node", node.text, node.span, node.span});
    } else if (verb == "add-remote") {
        if (!draft_.find(node.text))
            draft_.add({.id = node.text,
                        .agent = "ocf:pacemaker:remote",
                        .advised_operations = true,
                        .span = words.span.through(node.span),
                        .advised_monitors = true});
    } else {
        const auto name = node.text.substr(0, node.text.find(','));
        draft_.add_node({.name = name, .is_placeholder = true}, {}, node.span);
        if (auto& corosync = cluster_.surroundings.corosync;
            corosync && !corosync->nodes.empty() &&
            std::ranges::find(corosync->nodes, name) == corosync->nodes.end()) {
            corosync->nodes.push_back(name);
            count_votes(*corosync);
        }
    }
}

void Reader::read_quorum(Words& words) {
    auto& corosync = cluster_.surroundings.corosync;
    if (!corosync)
        corosync = {.span = words.span};
    if (words.accept("device"))
        corosync->has_quorum_device = !words.at("remove delete");
    else
        apply_quorum_options(words.rest(), *corosync);
    count_votes(*corosync);
}

} // namespace ocfkit::config::pcs
