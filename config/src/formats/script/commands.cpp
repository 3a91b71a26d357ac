#include "scanning.hpp"
#include "shell.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

/// They take text that looks like a command, and do not run it.
constexpr std::string_view bystanders = "logger man grep egrep sed awk apt apt-get yum dnf zypper rpm "
                                        "systemctl alias trap log info warn die error debug";

/// Passes over the options that follow the first word. Those in `with_values` take the next word too.
std::span<const Word> after_options(std::span<const Word> words, std::string_view with_values) {
    std::size_t at = 1;
    while (at < words.size() && words[at].text.starts_with('-'))
        at += is_one_of(words[at].text, with_values) ? 2U : 1U;
    return words.subspan(std::min(at, words.size()));
}

/// Passes over programs that only run their arguments.
std::span<const Word> without_wrappers(std::span<const Word> words) {
    while (!words.empty()) {
        const auto program = program_of(words[0].text);
        if (!is_one_of(program, "sudo doas env command exec builtin nice nohup timeout sshpass stdbuf") ||
            (program == "command" && words.size() > 1 && is_one_of(words[1].text, "-v -V")))
            break;
        words = after_options(words, program == "sshpass"   ? "-p -f"
                                     : program == "nice"    ? "-n"
                                     : program == "timeout" ? "-k -s"
                                                            : "-u -g --user --group");
        words = words.subspan(program == "timeout" && !words.empty() ? 1 : 0);
        while (!words.empty() && is_assignment(words[0].text))
            words = words.subspan(1);
    }
    return words;
}

std::vector<std::string> texts_of(std::span<const Word> words) {
    std::vector<std::string> texts(words.size());
    std::ranges::transform(words, texts.begin(), &Word::text);
    return texts;
}

} // namespace

Status Shell::run_command(const Statement& command) {
    const Replaced own_command(command_, &command);
    std::size_t first = 0;
    while (first < command.words.size() && is_assignment(written(command.words[first])))
        ++first;
    const auto assign_all = [&] {
        for (const auto word : std::span(command.words).first(first))
            assign(written(word), span(word));
    };
    if (first == command.words.size()) {
        const bool runs = written(command.range).find_first_of("(`") != npos;
        assign_all();
        return runs ? status_ : Status();
    }
    if (is_one_of(written(command.words[first]), "export readonly declare local typeset"))
        return declare(command, first);
    std::vector<Word> words;
    words.reserve(command.words.size());
    for (const auto word : std::span(command.words).subspan(first))
        expand_word(written(word), span(word), words);
    // These assignments hold for the one command.
    std::vector<std::pair<std::string, std::optional<Variable>>> hidden;
    for (const auto word : std::span(command.words).first(first)) {
        const auto name = written(word).substr(0, name_length(written(word)));
        const auto* old = variables_.find(name);
        hidden.emplace_back(name, old != nullptr ? std::optional(*old) : std::nullopt);
    }
    assign_all();
    auto status = run_words(words);
    for (auto& [name, old] : hidden)
        variables_.set(name, std::move(old));
    return status;
}

void Shell::fill_array(Variable& array, std::string_view list, Span where) {
    array.is_array = true;
    for (auto at = list.find_first_not_of(" \t\r\n"); at < list.size();
         at = list.find_first_not_of(blanks, at)) {
        if (const auto length = continuation_length(list.substr(at)); length > 0 || list[at] == '#') {
            at = length > 0 ? at + length : next_line(list, at);
            continue;
        }
        const auto start = at;
        while (at < list.size() && blanks.find(list[at]) == npos)
            at = std::min(after_part(list, at), list.size());
        const auto item = list.substr(start, at - start);
        std::vector<Word> words;
        if (const auto key_end = item.find("]="); item.starts_with('[') && key_end != npos)
            array.put(expand_whole(item.substr(1, key_end - 1), where),
                      expand_whole(item.substr(key_end + 2), where));
        else
            expand_word(item, where, words);
        for (auto& word : words)
            array.push(std::move(word.text));
        if (array.values.size() > most_items)
            throw InputError(where, fmt::format("an array has more than the limit of {} items", most_items));
    }
}

void Shell::assign(std::string_view written, Span where) {
    const std::string name(written.substr(0, name_length(written)));
    auto rest = written.substr(name.size());
    const auto key = rest.starts_with('[') ? rest.substr(1, rest.find(']') - 1) : std::string_view();
    rest.remove_prefix(rest.starts_with('[') ? key.size() + 2 : 0);
    const bool appends = rest.starts_with('+');
    rest.remove_prefix(appends ? 2 : 1);
    const auto questions = questions_;
    const Replaced grows(growing_, is_in_loop_ ? name : std::string());
    const auto* old = variables_.find(name);
    auto variable = old != nullptr ? *old : Variable();
    for (const auto& value : variable.values)
        spend(value.size() + 4, where);
    if (rest.starts_with('(') && rest.ends_with(')')) {
        if (!appends)
            variable = {.has_text_keys = variable.has_text_keys};
        fill_array(variable, rest.substr(1, rest.size() - 2), where);
        if (variable.values.size() == 1 && is_all_unknown(variable.values[0]) && !variable.has_text_keys) {
            variable = {.is_array = true};
            const auto given = variables_.given_or_unknown(name);
            for (const auto item : split(given))
                variable.push(std::string(item));
        }
    } else {
        const auto number = key.empty()              ? 0
                            : variable.has_text_keys ? std::nullopt
                                                     : expand_arithmetic(key, where);
        const auto index = number ? std::to_string(*number) : expand_whole(key, where);
        const auto* before = appends ? variable.at(index) : nullptr;
        auto value = (before != nullptr ? *before : "") + expand_whole(rest, where);
        if (value.size() > longest_word)
            throw InputError(where,
                             fmt::format("a value is longer than the limit of {} KiB", longest_word >> 10U));
        if (value.empty() && key.empty() && variables_.is_given(name) && !is_in_loop_)
            value = variables_.given_or_unknown(name);
        // An argument or an output takes the variable's name, by which the user can give it.
        if (key.empty() && has_unknown(value) &&
            (variables_.is_given(name) || (is_all_unknown(value) && name_length(first_unknown(value)) == 0)))
            value = variable.values.empty() || variables_.is_given(name) ? variables_.given_or_unknown(name)
                                                                         : unknown_variable(name, value);
        variable.is_array = variable.is_array || !key.empty();
        variable.put(index, std::move(value));
    }
    variable.is_answer = questions != questions_;
    variables_.set(name, std::move(variable));
}

Status Shell::declare(const Statement& command, std::size_t first) {
    const auto how = written(command.words[first]);
    const bool is_local = !is_one_of(how, "export readonly");
    std::string options;
    for (const auto range : std::span(command.words).subspan(first + 1)) {
        const auto word = written(range);
        const std::string name(word.substr(0, name_length(word)));
        if (name.empty()) {
            options += word.starts_with('-') ? word : "";
            continue;
        }
        const auto* old = variables_.find(name);
        const bool hides = is_local && frame_.arguments && options.find('g') == npos;
        if (hides)
            frame_.hidden.emplace_back(name, old != nullptr ? std::optional(*old) : std::nullopt);
        const bool has_text_keys = options.find('A') != npos;
        const bool is_array = has_text_keys || options.find('a') != npos;
        if (has_text_keys || (!is_assignment(word) && (hides || (is_array && old == nullptr))))
            variables_.set(name, Variable{.is_array = is_array, .has_text_keys = has_text_keys});
        if (options.find('n') != npos)
            variables_.set(name, Variable::of(unknown_variable(name)));
        else if (is_assignment(word))
            assign(word, span(range));
    }
    return {};
}

Status Shell::run_words(Arguments words) {
    if (const auto found = words.empty() ? functions_.end() : functions_.find(words[0].text);
        found != functions_.end())
        return call(found->second, texts_of(words.subspan(1)));
    const auto whole = words;
    words = without_wrappers(words);
    if (words.empty())
        return {};
    const auto program = program_of(words[0].text);
    if (is_tool(program)) {
        const Replaced start(circumstances_.first_word, whole[0].span);
        // Behind this loop or function, the variable may no longer lead a fix to the same file.
        const bool has_own_cib = !circumstances_.is_written_once && variables_.find("CIB_file") != nullptr;
        const Replaced where(circumstances_.outermost, has_own_cib ? Span() : circumstances_.outermost);
        return run_tool(words);
    }
    if (auto status = run_builtin(program, words))
        return std::move(*status);
    if (program == "eval")
        return run_joined(words.subspan(1));
    if (program == "source" || program == ".")
        return run_sourced(words);
    if (program == "ssh")
        return run_remotely(words);
    if (is_one_of(program, "sh bash dash ksh zsh su runuser"))
        return run_shell(words);
    if (const auto* file = words[0].text.find('/') != npos ? tools_.file(words[0].text) : nullptr)
        return in_subshell([&, text = *file] {
            frame_.arguments = texts_of(words.subspan(1));
            return run_nested(text);
        });
    return run_other(words);
}

Status Shell::run_tool(Arguments words) {
    Command command{{words.begin(), words.end()},
                    span(command_->range),
                    input_ != nullptr ? &input_->text : nullptr,
                    command_->stray_blank ? span(*command_->stray_blank) : Span(),
                    circumstances_};
    const auto succeeds = tools_.run(command);
    questions_ += succeeds == Truth::unknown ? 1 : 0;
    print_unknown(words);
    return {.succeeds = succeeds, .is_likely = true};
}

bool Shell::input_holds_change() {
    if (input_ == nullptr || input_->is_harmless)
        return false;
    input_->is_harmless = !holds_change(input_->text.letters().substr(input_->at));
    return !input_->is_harmless;
}

/// As in `retry 3 make_resources`, where `retry` comes from another file.
std::optional<Status> Shell::run_named_function(Arguments words) {
    for (std::size_t at = 1; at < words.size(); ++at)
        if (const auto found = functions_.find(words[at].text);
            found != functions_.end() && found->second.adds_to_cluster) {
            tools_.note_wrapper(words[0].span, revealed(program_of(words[0].text)));
            const Replaced nowhere(circumstances_.outermost, Span());
            return call(found->second, texts_of(words.subspan(at + 1)));
        }
    return std::nullopt;
}

/// A program that is not known may run what follows it, as a function from another file often does.
Status Shell::run_other(Arguments words) {
    const auto& name = words[0].text;
    const auto program = program_of(name);
    if (const auto variable = is_all_unknown(program) ? lower(first_unknown(program)) : "";
        !variable.empty()) {
        for (const std::string tool : {"pcs", "crm"})
            if (variable.find(tool) != npos && words.size() > 1 && !is_tool(program_of(words[1].text))) {
                std::vector<Word> named(words.begin(), words.end());
                named[0].text = tool;
                return run_tool(named);
            }
        ran_unknown_command_ = ran_unknown_command_ || variable.find_first_of("0123456789@*") == 0;
    }
    if (program == "sed" &&
        std::ranges::any_of(words, [](const Word& word) { return word.text.starts_with("-i"); }))
        tools_.forget_file(words.back().text);
    const auto text = join(texts_of(words), " ");
    if (name.starts_with(fmt::format("pcs{}", no_break_space)) ||
        name.starts_with(fmt::format("crm{}", no_break_space)))
        tools_.cannot_follow(words[0].span, "this command, whose words a no-break space joins", true);
    else if (is_one_of(name, "primitive colocation order location") && crm::begins_definition(text))
        tools_.cannot_follow(words[0].span, "a statement of crm that stands outside any call of it", true);
    if (is_one_of(program, bystanders))
        return print_unknown(words);
    const auto inner = std::ranges::find_if(words.subspan(1), [](const Word& word) {
        return is_tool(program_of(word.text)) || holds_change(word.text);
    });
    if (!holds_change(text) && !input_holds_change()) {
        if (auto status = run_named_function(words))
            return std::move(*status);
        if (has_unknown(name) && holds_change("pcs" + text.substr(name.size())))
            tools_.cannot_follow(words[0].span, "a command whose name only a run could tell", true);
    } else if (inner == words.end() || is_one_of(program, "xargs parallel find")) {
        tools_.cannot_follow(
            words[0].span, fmt::format("what '{}' does to the cluster", has_unknown(name) ? "this" : program),
            true);
    } else {
        if (!has_unknown(name) && !is_one_of(program, "docker podman lxc incus kubectl vagrant") &&
            !circumstances_.is_left_out)
            tools_.note_wrapper(words[0].span, program);
        const Replaced not_once(circumstances_.is_written_once, false);
        const Replaced nowhere(circumstances_.outermost, Span());
        return is_tool(program_of(inner->text)) ? run_tool({inner, words.end()})
                                                : in_subshell([&] { return run_joined({inner, 1}); });
    }
    return print_unknown(words);
}

Status Shell::run_joined(Arguments words) {
    Text text;
    for (const auto& word : words) {
        text.append(word.text, word.span);
        text.append(" ", {word.span.source, word.span.end(), 0});
    }
    if (is_all_unknown(trim(text.letters())))
        tools_.cannot_follow(words[0].span, "commands whose text only a run could tell", false);
    return run_nested(std::move(text));
}

Status Shell::run_sourced(Arguments words) {
    if (const auto* file = words.size() > 1 ? tools_.file(words[1].text) : nullptr)
        return run_nested(*file);
    tools_.note_source(words[0].span);
    for (const auto& name : variables_.take_blank_names())
        make_unknown(name);
    return {.succeeds = Truth::unknown, .is_likely = true};
}

Status Shell::run_shell(Arguments words) {
    const auto option = std::ranges::find_if(words, [](const Word& word) {
        return word.text.starts_with('-') && !word.text.starts_with("--") && word.text.ends_with('c');
    });
    const auto operands =
        program_of(words[0].text).ends_with("sh") ? after_options(words, "-o") : Arguments();
    return in_subshell([&] {
        if (option != words.end() && option + 1 != words.end())
            return run_joined({option + 1, 1});
        const bool reads_input = operands.empty() || words[1].text == "-s";
        frame_.arguments = texts_of(operands.subspan(reads_input ? 0 : 1));
        if (reads_input)
            return run_nested(take_input(words[0].span));
        const auto* file = tools_.file(operands[0].text);
        return file != nullptr ? run_nested(*file) : print_unknown(words);
    });
}

/// Whichever node runs a command, the cluster is the same.
Status Shell::run_remotely(Arguments words) {
    constexpr std::string_view with_values = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w";
    const auto host = after_options(words, with_values);
    const auto command = after_options(host, with_values);
    const Replaced nowhere(circumstances_.outermost, Span());
    auto status = in_subshell(
        [&] { return command.empty() ? run_nested(take_input(words[0].span)) : run_joined(command); });
    // `ssh NODE true` asks whether the node answers.
    if (status.succeeds == Truth::yes && !status.is_likely)
        status = {.succeeds = Truth::unknown, .is_likely = true};
    return status;
}

} // namespace ocfkit::config::script
