#include "reader.hpp"

#include "syntax/moves.hpp"

#include <fmt/core.h>

namespace ocfkit::config::crm {

void note_unmodelled_command(std::string_view level, const Word& verb, Draft& draft) {
    if (!is_one_of(level, "node resource"))
        return;
    if (verb.text == "utilization")
        draft.note_utilization(verb.span);
    else if (is_one_of(verb.text, "standby maintenance promote demote secret"))
        draft.note_unmodelled(fmt::format("what 'crm {} {}' does", level, verb.text), verb.span);
}

void Reader::read_resource_command(Words& words) {
    const auto& verb = words.take("");
    if (is_one_of(verb.text, "start stop manage unmanage")) {
        read_deferred();
        const bool is_about_management = verb.text.ends_with("manage");
        const auto* value = verb.text == "start"    ? "Started"
                            : verb.text == "stop"   ? "Stopped"
                            : verb.text == "manage" ? "true"
                                                    : "false";
        while (!words.empty())
            if (const auto id = draft_.find(words.take("").text))
                assign(draft_[*id].meta,
                       {is_about_management ? "is-managed" : "target-role", value, verb.span});
    } else if (is_one_of(verb.text, "move migrate ban clear unmove unban unmigrate")) {
        read_deferred();
        ManualMove move{.resource = words.take_name("a resource").reference(), .span = words.span};
        const auto at_lifetime = [&] {
            return words.peek().starts_with("PT") ||
                   (words.peek().starts_with('P') && words.peek().find_first_of("0123456789") == 1);
        };
        move.node = words.empty() || words.at("force") || at_lifetime() ? "" : words.take("").text;
        if (!is_one_of(verb.text, "move migrate ban"))
            clear_moves(draft_, move);
        else if (draft_.to_change(move.resource) && !at_lifetime())
            add_move(draft_, move, verb.text == "ban");
    } else if (is_one_of(verb.text, "maintenance promote demote secret utilization")) {
        note_unmodelled_command("resource", verb, draft_);
    } else if (is_one_of(verb.text, "param meta")) {
        read_deferred();
        script::note_unknowns(words.rest(), draft_);
        const auto id = draft_.to_change(words.take_name("a resource").reference());
        const bool sets = words.at("set");
        if (!id || !words.accept("set delete"))
            return;
        const auto& name = words.take_name("a name");
        const auto& value = sets ? words.take("a value") : Word{"", name.span};
        assign(verb.text == "meta" ? draft_[*id].meta : draft_[*id].parameters,
               {name.text, value.text, name.span.through(value.span), value.span,
                value.unknown.source != nullptr});
    }
}

void Reader::read_node_command(Words& words) {
    if (!words.empty())
        note_unmodelled_command("node", words.rest().front(), draft_);
    if (!words.accept("attribute") || words.peek(1) != "set")
        return;
    Node node{.name = words.take("").text, .is_placeholder = true};
    words.take("");
    const auto& name = words.take_name("a name");
    const auto& value = words.take("a value");
    node.attributes.push_back({name.text, value.text, name.span.through(value.span), value.span});
    draft_.add_node(std::move(node), {}, words.span);
}

void Reader::read_shadow_command(Words& words) {
    const auto verb = words.empty() ? "" : words.take("").text;
    const auto name = words.empty() || words.at("withstatus empty --force") ? "" : words.take("").text;
    if (verb == "new" || verb == "use")
        shadow_ = name == "live" ? "" : verb == "new" && name.empty() ? "(temporary)" : name;
    else if (verb == "commit")
        draft_.staged["shadow " + (name.empty() ? shadow_ : name)].reset();
}

void Reader::note_target(Span statement) {
    if (auto& issue = draft_.staged["shadow " + shadow_]; !issue && shadow_ != "live")
        issue = {.kind = ParseIssue::Kind::unapplied,
                 .message = fmt::format("the changes in the shadow CIB {} are never committed", shadow_),
                 .span = statement,
                 .failure =
                     "nothing pushes them to the cluster, although they are checked here as if it had them",
                 .advice = "end with 'cib commit'"};
}

/// [TARGET:] DEVICE[,DEVICE...]..., where a target is NODE, pattern:PATTERN or attr:NAME=VALUE
void Reader::read_topology(Words& words) {
    if (origin_ == Origin::loaded)
        cluster_.fencing_levels.clear();
    FencingLevel level{.span = words.span};
    std::string target;
    TextMap<int> counts;
    while (!words.empty()) {
        const auto& word = words.take("");
        const auto& text = word.text;
        if (text.starts_with("attr:") || text.starts_with("pattern:") || text.ends_with(':')) {
            target = text.substr(0, text.size() - (text.ends_with(':') ? 1 : 0));
            level = {.span = words.span};
            if (target.starts_with("attr:"))
                level.target_attribute = Word{target.substr(5), word.span, word.unknown}.setting();
            else if (target.starts_with("pattern:"))
                level.target_pattern = target.substr(8);
            else
                level.target = target;
            continue;
        }
        draft_.budget.spend(4 + ((text.size() + target.size()) / 16), word.span);
        auto& added = cluster_.fencing_levels.emplace_back(level);
        added.index = ++counts[target];
        for (const auto id : split(text, ","))
            added.devices.push_back({std::string(id), word.span});
    }
}

} // namespace ocfkit::config::crm
