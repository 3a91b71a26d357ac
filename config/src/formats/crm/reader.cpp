#include "reader.hpp"

#include "formats/cib/reader.hpp"
#include "lexer.hpp"
#include "syntax/vocabulary.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::crm {
namespace {

constexpr std::string_view definitions = "primitive group clone ms master rsc_template bundle";
constexpr std::string_view commands =
    "primitive group clone ms master rsc_template bundle order colocation collocation location rsc_ticket "
    "node property rsc_defaults op_defaults tag monitor xml delete rm rename modgroup set erase "
    "load edit filter template assist "
    "fencing_topology fencing-topology alert role user acl_target acl_group show verify commit save ptest "
    "simulate "
    "graph upgrade schema refresh get_property get-property validate_all default-timeouts rsctest help "
    "cib cibstatus ra history";
constexpr std::string_view queries =
    "show verify commit save ptest simulate graph get_property get-property help";
constexpr std::string_view levels =
    "configure resource node cib status ra options history cluster corosync script "
    "site maintenance cibstatus verify report";

/// The one of `words` that `typed` is, or else the only one that it begins. Empty if there is none.
std::string_view completed(std::string_view typed, std::string_view words) {
    const auto start = lower(typed);
    std::string_view found;
    std::size_t count = 0;
    while (!words.empty()) {
        const auto word = words.substr(0, words.find(' '));
        words.remove_prefix(std::min(word.size() + 1, words.size()));
        if (word == start)
            return word;
        if (start.size() > 1 && word.starts_with(start) && word != "collocation" && count++ == 0)
            found = word;
    }
    return count == 1 ? found : std::string_view();
}

} // namespace

bool begins_like_crm(std::string_view text) {
    if (text.starts_with("#!"))
        return std::ranges::any_of(split(text.substr(0, text.find('\n')), " \t\r/"),
                                   [](std::string_view word) { return word == "crm"; });
    for (text = trim(text); text.starts_with('#') || is_log_line(text); text = trim(text))
        text.remove_prefix(std::min(text.find('\n'), text.size()));
    const auto line = split(text.substr(0, std::min<std::size_t>(text.find('\n'), 200)));
    return !line.empty() && line[0] != "set" && line[0] != "rm" &&
           (completed(line[0], levels) == "configure" || line[0] == "erase" ||
            (line.size() > 1 && !completed(line[0], commands).empty()));
}

std::span<const Word> without_options(std::span<const Word> arguments) {
    std::size_t at = 0;
    const auto holds_options = [&] {
        return arguments[at].unknown && at + 1 < arguments.size() &&
               !completed(arguments[at + 1].text, levels).empty();
    };
    while (at < arguments.size() && (arguments[at].text.starts_with('-') || holds_options()))
        at += is_one_of(arguments[at].text, "-f --file -c --cib -D --display -H --history -X -o --opt") ? 2U
                                                                                                        : 1U;
    return arguments.subspan(std::min(at, arguments.size()));
}

bool begins_definition(std::string_view line) {
    const auto words = split(line.substr(0, 200));
    if (words.size() < 2)
        return false;
    if (is_one_of(words[0], "property rsc_defaults op_defaults"))
        return words[1].ends_with(':') || words[1] == "\\" || words[1].find('=') != npos;
    if (words[0] == "node")
        return words.size() == 2 || words[1].ends_with(':') || words[1].starts_with("$id=") ||
               words[2] == "\\" || words[2] == "attributes";
    if (is_one_of(words[0], "order colocation location"))
        return words.size() > 2 && std::any_of(words.begin() + 1, words.end(), [](std::string_view word) {
                   return word.find(':') != npos || word == "\\" || word == "rule";
               });
    return is_one_of(words[0], "primitive rsc_template fencing_topology") ||
           (is_one_of(words[0], definitions) && words.size() > 2);
}

Effect effect_of(std::span<const Word> operands) {
    if (operands.empty() || operands[0].unknown)
        return Effect::change;
    const auto level = completed(operands[0].text, levels);
    const std::string_view typed = operands.size() > 1 ? operands[1].text : std::string_view();
    if (const auto command = completed(typed, commands); level == "configure")
        return is_one_of(command, queries)             ? Effect::none
               : is_one_of(command, "delete rm erase") ? Effect::removal
                                                       : Effect::change;
    if (level == "resource" && is_one_of(typed, "start stop manage unmanage clear unmove unban unmigrate"))
        return Effect::slight;
    if (level == "cib")
        return is_one_of(typed, "new use commit delete reset") ? Effect::slight : Effect::none;
    const bool only_shows = operands.size() > 3 && operands[3].text == "show";
    return !only_shows && ((level == "resource" && is_one_of(typed, "param meta ban move migrate")) ||
                           (level == "node" && typed == "attribute"))
               ? Effect::change
               : Effect::none;
}

bool reads_input(std::span<const Word> operands) {
    return operands.empty() || (operands.size() == 1 && !operands[0].unknown);
}

void read(const Source& source, Draft& draft) {
    script::Text text(span_between(source, 0, source.text().size()));
    text.is_editable = true;
    Reader(draft).read_text(script::without_template(std::move(text), draft), Origin::file);
}

void Reader::begin_call(std::string shadow, bool is_editable) {
    shadow_ = std::move(shadow);
    is_editable_ = is_editable;
}

void Reader::read_text(const script::Text& text, Origin origin) {
    level_ = Level::configure;
    origin_ = origin;
    is_editable_ = text.is_editable;
    keeps_unnamed_ = keeps_unnamed_ || text.letters().find("$id-ref") != npos;
    own_ids_.clear();
    just_defined_.reset();
    Lexer lexer(text);
    for (std::vector<Word> statement;;) {
        try {
            if (!lexer.read(statement))
                break;
        } catch (const Refusal& refusal) {
            script::reveal(statement);
            note_refusal(refusal, statement);
            continue;
        }
        const auto subject = try_statement(statement);
        if (std::exchange(is_incomplete_, false))
            deferred_.push_back(statement);
        // `configure` before a command enters that level for the one line.
        if (subject != Subject::other)
            draft_.offer({is_editable_ ? Dialect::crm : Dialect::none,
                          statement.front().span.through(statement.back().span),
                          completed(statement[0].text, "configure").empty() ? "" : "configure "},
                         subject == Subject::constraint || origin != Origin::file);
    }
    read_deferred();
}

bool Reader::read_command(std::span<const Word> operands) {
    is_lone_command_ = true;
    origin_ = Origin::typed;
    just_defined_.reset();
    const auto subject = try_statement(operands);
    is_lone_command_ = false;
    draft_.settle();
    return subject != Subject::other;
}

Reader::Subject Reader::try_statement(std::span<const Word> statement) {
    try {
        return read_statement(statement);
    } catch (const Refusal& refusal) {
        is_incomplete_ = false;
        note_refusal(refusal, statement);
        return Subject::other;
    }
}

/// What the statement was to make or tie is then missing, and that is no further fault.
void Reader::note_refusal(const Refusal& refusal, std::span<const Word> statement) {
    statement = statement.subspan(
        !statement.empty() && completed(statement[0].text, "configure") == "configure" ? 1 : 0);
    // Only the place is shown, since a word there may be part of a password.
    ParseIssue issue{.kind = ParseIssue::Kind::refused,
                     .message = "crm refuses this: " + refusal.cause,
                     .span = {refusal.span.source, refusal.span.offset, 0},
                     .is_certain = !refusal.is_clash,
                     .is_clash = refusal.is_clash};
    if (!statement.empty() && !statement[0].is_pair() && statement[0].span.line() == refusal.span.line())
        issue.span = statement[0].span;
    for (std::size_t at = 1; at < statement.size() && !refusal.is_clash; ++at) {
        const auto id = statement[at].text.substr(0, statement[at].text.find(':'));
        if (at == 1 && !statement[at].is_pair() && !statement[0].is_pair() &&
            !is_one_of(completed(statement[0].text, commands), "order colocation collocation location"))
            draft_.lose(id);
        if (!statement[at].is_pair())
            cluster_.gaps.untied.push_back(id);
        if (draft_.find(id) ||
            (at == 1 && is_one_of(statement[0].text, definitions) && !statement[at].is_pair()))
            issue.resources.push_back(id);
    }
    if (!refusal.is_clash && std::ranges::any_of(statement, [](const Word& word) {
            return word.unknown && !word.is_pair() && word.text.starts_with('$');
        })) {
        issue = {.kind = ParseIssue::Kind::unfollowed,
                 .message = "cannot follow a statement whose words only a run could tell",
                 .span = issue.span,
                 .is_certain = false};
        cluster_.gaps.may_lack_resources = cluster_.gaps.may_lack_ties = true;
    }
    draft_.note(std::move(issue));
}

/// What is named may itself name something later, so each is tried twice more.
void Reader::read_deferred() {
    const auto level = level_;
    for (const bool is_last : {false, true}) {
        is_last_try_ = is_last;
        for (auto& statement : std::exchange(deferred_, {})) {
            level_ = Level::configure;
            try_statement(statement);
            if (std::exchange(is_incomplete_, false))
                deferred_.push_back(std::move(statement));
        }
    }
    is_last_try_ = false;
    level_ = level;
    draft_.settle();
}

Reader::Subject Reader::read_statement(std::span<const Word> statement) {
    Words words(statement, draft_);
    if (words.accept("up end back cd exit quit bye")) {
        level_ = Level::configure;
        return Subject::other;
    }
    auto level = level_;
    auto command = is_lone_command_ ? std::string_view() : completed(words.peek(), commands);
    const bool is_node_command =
        command == "node" && is_one_of(words.peek(1), "standby online attribute maintenance ready");
    if (const auto named = command.empty() || is_node_command ? completed(words.peek(), levels) : "";
        !named.empty()) {
        words.take("");
        level = static_cast<Level>(place_among(named, "configure resource node cib").value_or(4));
        if (words.empty() && named != "status")
            level_ = level;
        command = completed(words.peek(), commands);
    }
    if (words.empty() || level == Level::other)
        return Subject::other;
    if (level == Level::configure)
        return read_configuration(command, words);
    if (level == Level::resource)
        read_resource_command(words);
    else if (level == Level::cib)
        read_shadow_command(words);
    else
        read_node_command(words);
    return Subject::other;
}

Reader::Subject Reader::read_configuration(std::string_view command, Words& words) {
    const auto defined = std::exchange(just_defined_, std::nullopt);
    if (!is_one_of(command, "show delete rm"))
        script::note_unknowns(words.rest(), draft_);
    if (command.empty() && defined && words.at("params meta op utilization")) {
        // It is read as it was meant, so that this is the only finding.
        draft_.note({ParseIssue::Kind::refused,
                     "crm refuses this: the line before this one lacks the backslash that would continue it",
                     {draft_[*defined].id},
                     words.rest()[0].span});
        just_defined_ = defined;
        read_sections(words, draft_[*defined]);
        return Subject::other;
    }
    if (command.empty()) {
        const auto known = split(commands);
        words.refuse(words.at("params meta op rule attributes utilization") || words.at_pair()
                         ? "the line before this one lacks the backslash that would continue it"
                         : "not a command of crm" + did_you_mean(words.peek(), {known.begin(), known.end()}));
    }
    const auto& typed = words.take("");
    words.span = typed.span.through(words.span);
    if (!shadow_.empty() && !is_one_of(command, queries) && !is_one_of(command, "cib cibstatus ra history"))
        note_target(typed.span);
    if (is_one_of(command, definitions)) {
        read_resource(command, words);
        return Subject::resource;
    }
    if (is_one_of(command, "order colocation collocation location rsc_ticket")) {
        (this->*(command == "order"        ? &Reader::read_order
                 : command == "location"   ? &Reader::read_location
                 : command == "rsc_ticket" ? &Reader::read_ticket
                                           : &Reader::read_colocation))(words);
        return Subject::constraint;
    }
    if (command == "node")
        read_node(words);
    else if (command.starts_with("fencing"))
        read_topology(words);
    else if (command == "alert")
        read_alert(words);
    else if (is_one_of(command, "role user acl_target acl_group"))
        draft_.note_unmodelled("access control", typed.span, Unmodelled::Needs::access_control);
    else if (command == "default-timeouts")
        draft_.note_unmodelled("default-timeouts", typed.span);
    else if (command == "cib")
        read_shadow_command(words);
    else if (command == "property")
        read_defaults(words, cluster_.properties, bootstrap_id, overriding);
    else if (command == "rsc_defaults")
        read_defaults(words, cluster_.resource_defaults, "rsc-options", 0);
    else if (command == "op_defaults")
        read_defaults(words, cluster_.operation_defaults, "op-options", 0);
    else if (is_one_of(command, "load edit filter template assist"))
        cannot_follow(typed);
    else
        return read_change(command, words) ? Subject::resource : Subject::other;
    return Subject::other;
}

bool Reader::read_change(std::string_view command, Words& words) {
    if (!is_one_of(command, "tag monitor xml delete rm rename modgroup set erase"))
        return false;
    if (command == "tag") {
        const auto& name = words.take_name("the tag's id");
        Tag tag{name.text.substr(0, name.text.find(':')), {}, words.span};
        while (!words.empty())
            tag.members.push_back(words.take_name("a resource").reference());
        if (origin_ == Origin::loaded && draft_.has_tag(tag.id))
            draft_.remove_other(tag.id, tag.span);
        if (draft_.find(tag.id) || draft_.has_tag(tag.id))
            throw Refusal(name.span, fmt::format("the id '{}' is in use", tag.id), true);
        draft_.add(std::move(tag));
        return true;
    }
    if (command == "xml") {
        read_xml(words.take("XML"));
        return true;
    }
    read_deferred();
    if (command == "monitor") {
        read_monitor(words);
    } else if (command == "modgroup") {
        read_group_change(words);
    } else if (command == "rename") {
        const auto& old_name = words.take_name("an id");
        if (const auto id = draft_.find(old_name.text))
            draft_.rename(*id, words.take_name("the new id").text, words.span);
        else
            cannot_follow(old_name);
    } else if (command == "set") {
        const auto& path = words.take_name("RESOURCE.NAME");
        const auto& value = words.take("a value");
        const auto dot = path.text.rfind('.');
        if (const auto id = draft_.find(path.text.substr(0, dot)); id && dot != std::string::npos)
            assign(draft_[*id].parameters,
                   {path.text.substr(dot + 1), value.text, path.span.through(value.span), value.span,
                    value.unknown.source != nullptr});
        else
            cannot_follow(path);
    } else if (command == "erase") {
        if (!words.accept("nodes"))
            draft_.erase();
    } else {
        while (!words.empty())
            read_deletion(words.take(""));
    }
    return true;
}

void Reader::read_xml(const Word& xml) {
    const Source text(*xml.span.source, xml.text);
    std::optional<schema::XmlDocument> document;
    try {
        document.emplace(text);
    } catch (const InputError& error) {
        throw InputError(error.file, xml.span.line() + std::max(error.line, 1U) - 1, error.cause);
    }
    // In a script it is a quoted word, whose letters cannot be traced one by one.
    if (is_lone_command_ ? xml.span.text().substr(std::min(xml.span.length, 1U), xml.text.size()) != xml.text
                         : xml.unknown || xml.span.length != trim(xml.text).size()) {
        cannot_follow({"xml", {xml.span.source, xml.span.offset, 1}});
        return;
    }
    document->report_at({xml.span.source, xml.span.offset + (is_lone_command_ ? 1 : 0)});
    draft_.settle();
    const auto first_new = static_cast<ResourceId>(cluster_.resources.size());
    if (!cib::Reader(*document, draft_).read_part(document->root()))
        throw Refusal(xml.span, fmt::format("<{}> is not part of a configuration", document->root().name()));
    // crm prints what such a container holds twice: inside it, and by itself.
    for (auto id = first_new + 1; id < cluster_.resources.size(); ++id)
        if (const auto first = draft_.find(draft_[id].id); first && *first < first_new)
            draft_.supersede(*first, id);
}

/// crm keeps a container's children, and points its constraints at the first of them.
void Reader::read_deletion(const Word& name) {
    const auto id = draft_.find(name.text);
    if (!id) {
        draft_.remove_other(name.text, name.span);
        draft_.remove_alert(name.text, name.span);
        return;
    }
    if (const auto& children = draft_[*id].children; !children.empty())
        draft_.redirect(name.text, draft_[children.front()].id, name.span);
    draft_.remove(*id);
}

void Reader::read_group_change(Words& words) {
    const auto group = existing(words.take_name("a group"));
    const bool adds = words.accept("add");
    if (!adds && !words.accept("remove"))
        words.refuse("expected add or remove");
    const auto member = existing(words.take_name("a resource"));
    const bool is_after = words.at("after");
    const auto neighbour =
        words.accept("after before") ? existing(words.take_name("a member")) : std::nullopt;
    words.expect_end();
    if (group && member && adds)
        draft_.adopt(*group, *member, words.span, neighbour, is_after);
    else if (group && member && draft_[*member].parent == group)
        draft_.release(*member);
}

void Reader::cannot_follow(const Word& command) {
    cluster_.gaps.may_lack_resources = true;
    draft_.note({ParseIssue::Kind::unfollowed,
                 fmt::format("cannot follow what crm does with '{}'", command.text),
                 {},
                 command.span});
}

} // namespace ocfkit::config::crm
