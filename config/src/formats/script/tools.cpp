#include "tools.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

using Issue = ParseIssue::Kind;

/// The value of an option that is written "-n VALUE", "--name VALUE" or "--name=VALUE".
std::optional<Word> option_value(std::span<const Word> words, std::string_view names) {
    for (std::size_t at = 1; at < words.size(); ++at)
        if (const auto& word = words[at]; is_one_of(word.name(), names))
            return word.is_pair() ? Word{std::string(word.value()), word.span, word.unknown}
                                  : words[std::min(at + 1, words.size() - 1)];
    return std::nullopt;
}

bool changes_cluster(std::span<const Word> words) {
    const auto program = program_of(words[0].text);
    if (program == "pcs")
        return pcs::effect_of(pcs::parse_call(words.subspan(1))) > Effect::slight;
    if (program == "crm") {
        const auto operands = crm::without_options(words.subspan(1));
        return !operands.empty() && crm::effect_of(operands) > Effect::slight;
    }
    if (program == "cibadmin")
        return option_value(
                   words,
                   "-C -M -R -D -E -P -d --create --modify --replace --delete --delete-all --erase --patch")
            .has_value();
    return program == "crm_resource" &&
           option_value(words,
                        "-p -d -D -M -B -U --set-parameter --delete-parameter --delete --move --ban --clear");
}

/// The rest of it may hold a password.
Span first_word_of(Span where) {
    where.length =
        static_cast<std::uint32_t>(std::min(where.text().find_first_of(" \t\r\n="), where.text().size()));
    return where;
}

std::string key_of(std::string_view file) {
    return revealed(program_of(file));
}

/// For crm_resource's --move, --ban and --clear. Empty for its other commands.
std::vector<Word> as_pcs_move(std::span<const Word> words) {
    const auto start = words[0].span;
    const auto resource = option_value(words, "-r --resource");
    const auto* verb = option_value(words, "-M --move")    ? "move-with-constraint"
                       : option_value(words, "-B --ban")   ? "ban"
                       : option_value(words, "-U --clear") ? "clear"
                                                           : nullptr;
    if (!resource || verb == nullptr || option_value(words, "-u --lifetime --master --promoted"))
        return {};
    std::vector<Word> command{{"pcs", start}, {"resource", start}, {verb, start}, *resource};
    if (const auto node = option_value(words, "-N -H --node"))
        command.push_back(*node);
    command.back().span = words.back().span;
    return command;
}

/// The pcs command that does the same as a call of crm_attribute or crm_resource. Empty if none is known to.
std::vector<Word> as_pcs_command(std::span<const Word> words) {
    const auto start = words[0].span;
    const bool is_property = program_of(words[0].text) == "crm_attribute";
    if (auto move = is_property ? std::vector<Word>() : as_pcs_move(words); !move.empty())
        return move;
    const auto name = option_value(words, is_property ? "-n --name --attr-name" : "-p --set-parameter");
    const auto value = option_value(words, "-v --update --attr-value --parameter-value");
    const auto resource = option_value(words, "-r --resource");
    const auto type = option_value(words, "-t --type").value_or(Word{"crm_config"}).text;
    if (!name || !value ||
        (is_property ? option_value(words, "-N --node -l --lifetime").has_value() : !resource))
        return {};
    const Word pair{name->text + "=" + value->text, words.back().span, value->unknown};
    if (!is_property)
        return {{"pcs", start},
                {"resource", start},
                {option_value(words, "-m --meta") ? "meta" : "update", start},
                *resource,
                pair};
    if (type == "rsc_defaults")
        return {{"pcs", start}, {"resource", start}, {"defaults", start}, pair};
    if (type == "op_defaults")
        return {{"pcs", start}, {"resource", start}, {"op", start}, {"defaults", start}, pair};
    return type == "crm_config" ? std::vector<Word>{{"pcs", start}, {"property", start}, {"set", start}, pair}
                                : std::vector<Word>();
}

} // namespace

bool is_tool(std::string_view program) {
    return program == "pcs" || is_one_of(program, "crm cibadmin crm_resource crm_attribute crm_mon");
}

bool holds_change(std::string_view text) {
    constexpr std::size_t enough = 16;
    const auto pieces = split(text, " \t\r\n\\\"'`();|&");
    for (std::size_t at = 0; at + 1 < pieces.size(); ++at) {
        if (!is_tool(program_of(pieces[at])))
            continue;
        std::vector<Word> words;
        for (const auto piece : std::span(pieces).subspan(at, std::min(enough, pieces.size() - at)))
            words.push_back({std::string(piece)});
        if (changes_cluster(words))
            return true;
    }
    return false;
}

const Text* Tools::file(std::string_view name) const {
    const auto found = files_.find(key_of(name));
    return found != files_.end() ? &found->second : nullptr;
}

void Tools::write_file(std::string_view name, const Text& text, bool appends) {
    auto& file = files_[key_of(name)];
    if (!appends)
        file = {};
    file.append(text);
}

void Tools::forget_file(std::string_view name) {
    files_.erase(key_of(name));
    draft_.staged.erase(key_of(name));
}

void Tools::note_once(ParseIssue issue) {
    issue.span = first_word_of(issue.span);
    if (noted_.insert(issue.span.offset).second)
        draft_.note(std::move(issue));
}

void Tools::cannot_follow(Span where, std::string_view what, bool surely_changes) {
    found_change_ = found_change_ || surely_changes;
    draft_.cluster.gaps.may_lack_resources = true;
    note_once({.kind = Issue::unfollowed,
               .message = fmt::format("cannot follow {}", what),
               .span = where,
               .is_certain = surely_changes});
}

void Tools::note_assumption(Span where, bool leaves_out) {
    note_once(
        {.kind = Issue::unfollowed,
         .message =
             leaves_out
                 ? "only a run could tell which branch is taken, so only the first that changes the cluster "
                   "is checked"
                 : "only a run could tell whether these commands run, so they are checked as if they do",
         .span = where,
         .failure = leaves_out ? "" : "the cluster that results without them goes unchecked",
         .advice = "give the values that decide it with --set NAME=VALUE",
         .is_certain = false});
}

void Tools::note_default(Span where) {
    note_once({.kind = Issue::unfollowed,
               .message = "with the default values, this leaves out commands that add to the cluster",
               .span = where,
               .failure = "they go unchecked",
               .advice = "give the values that decide it with --set NAME=VALUE",
               .is_certain = false});
}

void Tools::note_wrapper(Span where, std::string_view program) {
    if (wrappers_.emplace(program).second)
        note_once({.kind = Issue::unfollowed,
                   .message = fmt::format(
                       "'{}' is not known, and is taken to run the command that follows it", program),
                   .span = where,
                   .failure = "if it does something else, the cluster differs from what was checked",
                   .is_certain = false});
}

void Tools::note_source(Span where) {
    if (!std::exchange(noted_source_, true))
        note_once({.kind = Issue::unfollowed,
                   .message = "cannot follow the files that this script sources",
                   .span = where,
                   .advice = "give the variables that they set with --set NAME=VALUE",
                   .is_certain = false});
}

void Tools::note_exit(Span where) {
    note_once(
        {.kind = Issue::unfollowed,
         .message = changes_ == 0
                        ? "with the values that it has, the script ends here; it is checked as if it went on"
                        : "the script is taken to end here, so the changes below are left out",
         .span = where,
         .failure = changes_ == 0 ? "it configures nothing" : "they go unchecked",
         .is_certain = false});
}

Truth Tools::run(Command& command) {
    reveal(command.words);
    const auto program = program_of(command.words[0].text);
    return program == "pcs"   ? run_pcs(command)
           : program == "crm" ? run_crm(command)
                              : run_pacemaker_tool(command);
}

Truth Tools::exists(std::span<const Word> names) {
    return !names.empty() && draft_.find(names[0].text) ? Truth::yes : Truth::unknown;
}

Truth Tools::apply(const Command& command, Effect effect, const std::function<void()>& change) {
    const auto& how = command.circumstances;
    // Clearing up, after a failure or before another try, is not what a script is for.
    if (effect < Effect::change && (how.is_left_out || how.changes_before_doubt == changes_)) {
        const auto is_there = [this](const Word& word) {
            return draft_.find(word.text) || draft_.has_constraint(word.text, word.span);
        };
        if (effect == Effect::removal && !how.is_left_out && std::ranges::any_of(command.words, is_there))
            note_once({.kind = Issue::unfollowed,
                       .message = "only a run could tell whether this removal is made, so it is left out",
                       .span = command.words[0].span,
                       .failure = "the cluster that results from it goes unchecked",
                       .is_certain = false});
        return Truth::unknown;
    }
    if (how.is_left_out) {
        ++changes_;
        return Truth::yes;
    }
    auto& issues = draft_.cluster.parse_issues;
    const auto before = std::ssize(issues);
    change();
    const bool fails = std::any_of(issues.begin() + before, issues.end(), [](const ParseIssue& issue) {
        return issue.kind == Issue::refused || issue.kind == Issue::reference;
    });
    const auto count = issues.size();
    if (how.may_repeat)
        issues.erase(
            std::remove_if(issues.begin() + before, issues.end(), std::mem_fn(&ParseIssue::is_clash)),
            issues.end());
    changes_ += effect > Effect::slight && issues.size() == count ? 1U : 0U;
    found_change_ = found_change_ || effect > Effect::slight;
    if (command.stray_blank)
        draft_.note({Issue::continuation,
                     "a blank follows this backslash, so the command ends here",
                     {},
                     command.stray_blank});
    return fails ? Truth::unknown : Truth::yes;
}

/// A fix copies what the last command begins with. After a loop or a function it goes behind all of it, but
/// only if a bare command there runs just when, and just as, those inside do.
void Tools::offer(const Command& command, Dialect dialect, const Word& last_of_prefix,
                  const std::string& rest, bool is_staged) {
    const auto& how = command.circumstances;
    const auto start = how.first_word.text();
    const bool is_sure = how.outermost && !how.is_conditional && how.first_word &&
                         how.first_word.offset == command.span.offset;
    const auto lead =
        is_sure && how.is_written_once ? how.first_word.through(last_of_prefix.span).text() : "";
    // Nothing runs after exec, and sshpass takes a password.
    if (!lead.empty() && start != "exec" && lead.find("sshpass") == npos) {
        const bool ends_line = command.span.end() == how.outermost.end() && how.outermost_ends_line;
        draft_.offer({dialect, command.span, fmt::format("{} {}", lead, rest), !ends_line}, true);
    } else if (is_sure && how.outermost_ends_line && !is_staged && is_one_of(start, "pcs crm")) {
        draft_.offer({dialect, how.outermost, dialect == Dialect::pcs ? "pcs " : "crm configure "}, true);
    } else {
        draft_.offer({Dialect::none, command.span}, true);
    }
}

Truth Tools::run_pcs(Command& command) {
    const std::span<const Word> words = command.words;
    auto call = pcs::parse_call(words.subspan(1));
    call.is_editable = command.circumstances.is_written_once;
    const auto& operands = call.operands;
    const auto effect = pcs::effect_of(call);
    const bool is_fetch = operands.size() > 1 && operands[0].text == "cluster" && operands[1].text == "cib";
    if (is_fetch && !command.circumstances.is_left_out)
        pcs_.fetch(call, key_of(command.circumstances.output_file));
    if (effect == Effect::none && !command.circumstances.is_left_out)
        pcs::note_particulars(call, draft_);
    if (effect == Effect::none)
        return operands.size() > 2 && is_one_of(operands[0].text, "resource stonith") &&
                       is_one_of(operands[1].text, "show config status")
                   ? exists(std::span(operands).subspan(2))
               : is_fetch ? Truth::yes
                          : Truth::unknown;
    return apply(command, effect, [&] {
        const bool file_leads = call.file && call.file->span.offset < operands[0].span.offset;
        if (pcs_.apply(call, words.front().span.through(words.back().span)))
            offer(command, Dialect::pcs, file_leads ? *call.file : words[0],
                  call.file && !file_leads ? fmt::format("-f {} ", call.file->span.text()) : "",
                  call.file.has_value());
    });
}

void Tools::run_crm(const Text& text, crm::Origin origin) {
    ++changes_;
    crm_.read_text(text, origin);
}

Truth Tools::run_crm(Command& command) {
    const auto arguments = std::span<const Word>(command.words).subspan(1);
    const auto operands = crm::without_options(arguments);
    const auto options = std::span<const Word>(command.words).first(command.words.size() - operands.size());
    const auto effect =
        option_value(options, "--version --help -h") ? Effect::none : crm::effect_of(operands);
    if (effect == Effect::none && operands.size() > 1 && !command.circumstances.is_left_out)
        crm::note_unmodelled_command(operands[0].text, operands[1], draft_);
    if (effect == Effect::none)
        return operands.size() > 2 && is_one_of(operands[1].text, "show status") ? exists(operands.subspan(2))
                                                                                 : Truth::unknown;
    auto named = option_value(options, "-f --file");
    const bool loads = operands.size() > 3 && operands[1].text == "load";
    if (loads)
        named = operands.back();
    return apply(command, effect, [&] {
        crm_.begin_call(option_value(options, "-c --cib").value_or(Word()).text,
                        command.circumstances.is_written_once);
        if (!named && !crm::reads_input(operands)) {
            if (crm_.read_command(operands))
                offer(command, Dialect::crm, options.back(), "configure ", options.size() > 2);
            return;
        }
        const auto* text = named && named->text != "-" ? file(named->text) : command.input;
        if (text == nullptr || is_all_unknown(trim(text->letters())) ||
            (loads && operands[2].text == "xml")) {
            cannot_follow(command.words[0].span, "crm commands that come from another file or program", true);
            return;
        }
        if (loads && operands[2].text != "update")
            draft_.erase();
        crm_.read_text(*text, loads ? crm::Origin::loaded : crm::Origin::typed);
    });
}

Truth Tools::run_pacemaker_tool(Command& command) {
    const auto& words = command.words;
    const auto program = program_of(words[0].text);
    if (auto same = program != "cibadmin" ? as_pcs_command(words) : std::vector<Word>(); !same.empty()) {
        Command translated{std::move(same), command.span, nullptr, command.stray_blank,
                           command.circumstances};
        translated.circumstances.is_written_once = false;
        reveal(translated.words);
        return run_pcs(translated);
    }
    const auto file = option_value(words, "-x --xml-file");
    if (program == "cibadmin" && !changes_cluster(words) && !command.circumstances.output_file.empty())
        draft_.staged.try_emplace(key_of(command.circumstances.output_file));
    if (!changes_cluster(words))
        return Truth::unknown;
    return apply(command, Effect::change, [&] {
        if (const auto staged = file ? draft_.staged.find(key_of(file->text)) : draft_.staged.end();
            staged != draft_.staged.end())
            staged->second.reset();
        else if (option_value(words, "-E --erase"))
            draft_.erase();
        else
            cannot_follow(words[0].span, fmt::format("what '{}' does to the cluster", program), true);
    });
}

} // namespace ocfkit::config::script
