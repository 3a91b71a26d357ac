#include "shell.hpp"

#include "scanning.hpp"
#include "syntax/expression.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

using Form = Statement::Kind;

/// A function that calls itself under an unknown condition would never end.
constexpr int deepest_doubtful_recursion = 3;

Status negated(Status status) {
    status.succeeds = status.succeeds == Truth::unknown ? Truth::unknown
                      : status.succeeds == Truth::yes   ? Truth::no
                                                        : Truth::yes;
    status.is_likely = false;
    status.is_reversed = !status.is_reversed;
    return status;
}

bool is_plain_exit(const Statement& statement, std::string_view text) {
    return statement.kind == Form::command && text.substr(statement.range.start).starts_with("exit");
}

Status status_of(std::optional<std::int64_t> number) {
    return {!number ? Truth::unknown : *number != 0 ? Truth::yes : Truth::no};
}

} // namespace

void Shell::run_script(Text text, bool may_repeat) {
    circumstances_ = {.may_repeat = may_repeat, .is_written_once = text.is_editable};
    jump_ = Jump::none;
    text_ = std::make_shared<const Text>(std::move(text));
    Parser parser(*text_);
    while (jump_ == Jump::none) {
        const auto statement = parser.next();
        if (!statement)
            break;
        if (text_->is_editable)
            circumstances_.outermost = span(statement->range);
        circumstances_.outermost_ends_line = statement->ends_line;
        run(*statement);
        // A script that checks its blank settings, and gives up, is meant to be run with others.
        const bool gives_up = jump_ == Jump::out_of_shell && !is_plain_exit(*statement, text_->letters()) &&
                              holds_change(text_->letters().substr(statement->range.end));
        if (gives_up) {
            spend(text_->letters().size() - statement->range.end, span(statement->range));
            tools_.note_exit(span(statement->range));
        }
        if (jump_ != Jump::out_of_shell || (gives_up && tools_.changes() == 0))
            jump_ = Jump::none;
    }
}

void Shell::run_uncalled_functions() {
    if (tools_.changes() > 0 && !ran_unknown_command_)
        return;
    std::unordered_set<std::string_view> named;
    for (const auto& [name, function] : functions_) {
        const auto [start, end] = function.body->range;
        for (const auto word : split(function.text->letters().substr(start, end - start), " \t\r\n;&|()`"))
            if (word != name)
                named.insert(word);
    }
    auto names = function_order_;
    std::erase_if(names, [&](const std::string& name) { return named.contains(name); });
    circumstances_ = {};
    for (const auto& name : names)
        if (auto& function = functions_.at(name); !function.was_called) {
            jump_ = Jump::none;
            const auto start = function.body->range.start;
            explore({[&] { return call(function, std::nullopt); }}, {Truth::unknown},
                    function.text->span(start, start + 1));
        }
}

Status Shell::run_text(Text text) {
    spend(text.letters().size(), command_ != nullptr ? span(command_->range) : draft_.cluster.span);
    const Replaced own_text(text_, std::make_shared<const Text>(std::move(text)));
    const Replaced not_once(circumstances_.is_written_once, false);
    const Replaced no_command(command_, static_cast<const Statement*>(nullptr));
    Parser parser(*text_);
    Status status;
    while (jump_ == Jump::none) {
        const auto statement = parser.next();
        if (!statement)
            break;
        status = run(*statement);
    }
    return status;
}

Status Shell::run_nested(Text text) {
    try {
        for (Parser parser(text); parser.next();) {
        }
    } catch (const SyntaxError&) {
        if (holds_change(text.letters()))
            tools_.cannot_follow(text.span(0, 1), "this text, which is not a shell's", true);
        return {Truth::unknown};
    }
    return run_text(std::move(text));
}

Status Shell::in_subshell(const std::function<Status()>& action) {
    const auto mark = variables_.mark();
    const auto ignored = ignored_jumps_;
    const Replaced own_frame(frame_, Frame{frame_.arguments, frame_.shifted});
    auto status = action();
    variables_.undo(mark);
    jump_ = Jump::none;
    return std::exchange(ignored_jumps_, ignored) == ignored ? status : Status{Truth::unknown};
}

Status Shell::run(const Statement& statement) {
    const Replaced deeper(depth_, depth_ + 1);
    if (depth_ > 2 * deepest_nesting)
        throw InputError(
            span(statement.range),
            fmt::format("commands and calls nest deeper than the limit of {}", 2 * deepest_nesting));
    if ((is_in_loop_ || (!circumstances_.is_written_once && depth_ > 1)) &&
        ++repeated_ > most_repeated_commands)
        throw InputError(span(statement.range),
                         fmt::format("loops and functions run more than the limit of {} commands",
                                     most_repeated_commands));
    const auto questions = questions_;
    auto status = statement.redirections.empty() ? run_plainly(statement) : run_redirected(statement);
    status.is_answer = status.is_answer || questions != questions_;
    return status_ = statement.is_negated ? negated(std::move(status)) : std::move(status);
}

Status Shell::run_redirected(const Statement& statement) {
    using Way = Redirection::Kind;
    std::optional<Input> input;
    const Redirection* output = nullptr;
    for (const auto& redirection : statement.redirections) {
        const auto [start, end] = redirection.target;
        const auto where = span(redirection.target);
        if (redirection.kind == Way::write || redirection.kind == Way::append) {
            output = &redirection;
            continue;
        }
        auto& text = input.emplace().text;
        if (redirection.kind == Way::document)
            text = expand_document(redirection.target);
        else if (redirection.kind == Way::quoted_document)
            text.append(*text_, start, end);
        else if (const auto word = expand_whole(written(redirection.target), where);
                 redirection.kind == Way::word)
            text.append(word + "\n", where);
        else if (const auto* file = tools_.file(word))
            text = *file;
        else
            text.append(unknown_output("cat", word) + "\n", where);
        text.is_editable = circumstances_.is_written_once &&
                           (redirection.kind == Way::document || redirection.kind == Way::quoted_document);
        spend(text.letters().size(), where);
    }
    Text printed;
    const Replaced own_input(input_, input ? &*input : input_);
    const Replaced own_output(output_, output != nullptr ? &printed : output_);
    const auto name = output != nullptr ? expand_whole(written(output->target), span(output->target)) : "";
    const Replaced own_file(circumstances_.output_file,
                            output != nullptr ? name : circumstances_.output_file);
    auto status = run_plainly(statement);
    if (output != nullptr)
        write_file(name, printed, output->kind == Way::append);
    return status;
}

Status Shell::run_plainly(const Statement& statement) {
    switch (statement.kind) {
    case Form::command: return run_command(statement);
    case Form::arithmetic:
        return status_of(expand_arithmetic(written(statement.words[0]), span(statement.range)));
    case Form::block: return run_block(statement);
    case Form::subshell: return in_subshell([&] { return run_block(statement); });
    case Form::chain: return run_chain(statement);
    case Form::pipeline: return run_pipeline(statement);
    case Form::condition: return run_condition(statement);
    case Form::choice: return run_choice(statement);
    case Form::for_each: return run_for(statement);
    case Form::counted: return run_counted(statement);
    case Form::while_loop: return run_while(statement);
    case Form::test: {
        std::vector<Word> words;
        for (const auto word : statement.words) {
            const bool is_pattern = !words.empty() && is_one_of(words.back().text, "= == !=");
            words.push_back({expand_whole(written(word), span(word), is_pattern), span(word)});
        }
        return test(words, true);
    }
    case Form::function: break;
    }
    spend(written(statement.range).size(), span(statement.range));
    const auto [entry, is_new] = functions_.try_emplace(std::string(written(statement.words[0])));
    entry->second.text = text_;
    entry->second.body = std::make_shared<const Statement>(statement.parts[0]);
    entry->second.adds_to_cluster = adds_to_cluster(written(statement.parts[0].range));
    if (is_new)
        function_order_.push_back(entry->first);
    return {};
}

Status Shell::run_block(const Statement& block) {
    Status status;
    for (auto part = block.parts.begin(); part != block.parts.end() && jump_ == Jump::none; ++part)
        status = run(*part);
    return status;
}

Status Shell::run_chain(const Statement& chain) {
    auto status = run(chain.parts[0]);
    // Under `&&` after a change, a fix can still be chained on.
    const Replaced conditional(circumstances_.is_conditional,
                               circumstances_.is_conditional ||
                                   !holds_change(written(chain.parts[0].range)) ||
                                   std::ranges::any_of(chain.parts, &Statement::follows_failure));
    for (auto part = chain.parts.begin() + 1; part != chain.parts.end() && jump_ == Jump::none; ++part) {
        const auto wanted = part->follows_failure ? Truth::no : Truth::yes;
        const bool is_jump =
            !part->words.empty() && is_one_of(written(part->words[0]), "exit return break continue");
        if (status.succeeds == wanted) {
            status = run(*part);
        } else if (status.succeeds != Truth::unknown) {
            pass_over(*part, (part - 1)->range);
        } else if (status.is_likely && wanted == Truth::yes && part->kind == Form::command && !is_jump &&
                   (part->words.empty() || !is_assignment(written(part->words[0])))) {
            // As in `cd /tmp && pcs ...`.
            const auto changes = tools_.changes();
            if (auto next = run(*part); changes != tools_.changes() || next.succeeds == Truth::no)
                status = std::move(next);
        } else if (explore({arm(*part)}, status, span((part - 1)->range))) {
            assume(status, wanted == Truth::yes);
            status = status_;
        } else {
            status = {.succeeds = Truth::unknown, .is_answer = status.is_answer};
        }
    }
    return status;
}

Status Shell::run_pipeline(const Statement& pipeline) {
    Status status;
    Input passed;
    for (const auto& part : pipeline.parts) {
        Text printed;
        const Replaced own_input(input_, &part == &pipeline.parts.front() ? input_ : &passed);
        const Replaced own_output(output_, &part == &pipeline.parts.back() ? output_ : &printed);
        status = in_subshell([&] { return run(part); });
        passed = {std::exchange(printed, {})};
    }
    return status;
}

bool Shell::loop_goes_on() {
    const bool goes_on = jump_ == Jump::none || jump_ == Jump::next_round;
    if (goes_on || jump_ == Jump::out_of_loop)
        jump_ = Jump::none;
    return goes_on;
}

/// A list that is unknown counts as one item, which is unknown.
Status Shell::run_for(const Statement& loop) {
    std::vector<Word> items;
    if (loop.words.size() == 1)
        expand_word("\"$@\"", span(loop.words[0]), items);
    for (std::size_t at = 2; at < loop.words.size(); ++at)
        expand_word(written(loop.words[at]), span(loop.words[at]), items);
    const std::string name(written(loop.words[0]));
    const Replaced not_once(circumstances_.is_written_once, false);
    const Replaced in_loop(is_in_loop_, true);
    for (auto& item : items) {
        const bool names_files =
            item.text.find('*') != npos && written(loop.words.back()).find_first_of("\"'") != 0;
        variables_.set(name,
                       Variable::of(names_files ? variables_.given_or_unknown(name) : std::move(item.text)));
        run(loop.parts[0]);
        if (!loop_goes_on())
            break;
    }
    return {};
}

Status Shell::run_counted(const Statement& loop) {
    const auto where = span(loop.range);
    const auto head = written(loop.words[0]);
    const auto first = std::min(head.find(';'), head.size());
    const auto second = std::min(head.find(';', first + 1), head.size());
    const auto part = [&](std::size_t start, std::size_t end) {
        return expand_arithmetic(head.substr(std::min(start, end), end - std::min(start, end)), where);
    };
    const Replaced not_once(circumstances_.is_written_once, false);
    const Replaced in_loop(is_in_loop_, true);
    for (part(0, first);; part(second + 1, head.size())) {
        const auto goes_on = part(first + 1, second);
        if (!goes_on)
            explore({arm(loop.parts[0])}, {Truth::unknown}, where);
        else if (*goes_on != 0)
            run(loop.parts[0]);
        if (!loop_goes_on() || goes_on.value_or(0) == 0)
            return {};
    }
}

Status Shell::run_while(const Statement& loop) {
    const Replaced not_once(circumstances_.is_written_once, false);
    const Replaced in_loop(is_in_loop_, true);
    const auto head = written(loop.parts[0].range);
    const bool is_endless = head.find_first_of("$(") == npos && head.find("read") == npos;
    for (;;) {
        const auto status = run(loop.parts[0]);
        const auto changes = tools_.changes();
        const auto ignored = ignored_jumps_;
        if (jump_ == Jump::none && status.succeeds == Truth::unknown)
            explore({arm(loop.parts[1])}, status, span(loop.range));
        else if (jump_ == Jump::none && status.succeeds == Truth::yes)
            run(loop.parts[1]);
        // An endless one waits for something, and ends when only a run could tell.
        const bool waits = is_endless && (ignored != ignored_jumps_ || changes == tools_.changes());
        if (!loop_goes_on() || status.succeeds != Truth::yes || waits)
            return {};
    }
}

Status Shell::call(Function& function, std::optional<std::vector<std::string>> arguments) {
    if (circumstances_.changes_before_doubt && function.runs >= deepest_doubtful_recursion)
        return {Truth::unknown};
    function.was_called = true;
    const auto body = function.body; // it may define itself anew
    const auto ignored = ignored_jumps_;
    const Replaced running(function.runs, function.runs + 1);
    const Replaced own_text(text_, function.text);
    const Replaced own_frame(frame_, Frame{.arguments = std::move(arguments), .body = span(body->range)});
    const Replaced not_once(circumstances_.is_written_once, false);
    auto status = run(*body);
    for (auto hidden = frame_.hidden.rbegin(); hidden != frame_.hidden.rend(); ++hidden)
        variables_.set(hidden->first, std::move(hidden->second));
    jump_ = jump_ == Jump::out_of_shell ? jump_ : Jump::none;
    return ignored == ignored_jumps_
               ? status
               : Status{.succeeds = Truth::unknown, .is_likely = status.succeeds != Truth::no};
}

} // namespace ocfkit::config::script
