#include "reader.hpp"
#include "shell.hpp"

#include <algorithm>
#include <fnmatch.h>

namespace ocfkit::config::script {

Status Shell::run_condition(const Statement& condition) {
    const Replaced conditional(circumstances_.is_conditional, true);
    auto status = run(condition.parts[0]);
    if (jump_ != Jump::none)
        return status;
    if (status.succeeds != Truth::unknown) {
        pass_over(condition.parts[status.succeeds == Truth::yes ? 2 : 1], condition.parts[0].range);
        return run(condition.parts[status.succeeds == Truth::yes ? 1 : 2]);
    }
    const auto taken =
        explore({arm(condition.parts[1]), arm(condition.parts[2])}, status, span(condition.range));
    if (taken)
        assume(status, *taken == 0);
    return taken ? Status() : Status{Truth::unknown};
}

Status Shell::run_choice(const Statement& choice) {
    const auto questions = questions_;
    const auto subject = expand_whole(written(choice.words[0]), span(choice.words[0]));
    const Replaced conditional(circumstances_.is_conditional, true);
    const auto pass_over_all_but = [&](const Statement* taken) {
        for (const auto& part : choice.parts)
            if (&part != taken)
                pass_over(part, choice.words[0]);
    };
    std::vector<std::function<Status()>> arms;
    for (const auto& part : choice.parts) {
        auto fits = Truth::no;
        for (const auto word : part.words) {
            const auto pattern = expand_whole(written(word), span(word), true);
            if (pattern != "*" && (has_unknown(subject) || has_unknown(pattern)))
                fits = std::max(fits, Truth::unknown);
            else if (fnmatch(pattern.c_str(), subject.c_str(), 0) == 0)
                fits = Truth::yes;
        }
        if (fits == Truth::yes && arms.empty()) {
            pass_over_all_but(&part);
            return run(part);
        }
        if (fits != Truth::no)
            arms.push_back(arm(part));
        if (fits == Truth::yes)
            break;
    }
    if (arms.empty())
        pass_over_all_but(nullptr);
    const Status unknown{.succeeds = Truth::unknown, .is_answer = questions != questions_};
    return arms.empty() || explore(arms, unknown, span(choice.range)) ? Status() : unknown;
}

std::function<Status()> Shell::arm(const Statement& statement) {
    return [this, &statement] { return run(statement); };
}

bool Shell::adds_to_cluster(std::string_view text) const {
    bool adds = false;
    for (const auto word : split(text, " \t\r\n;&|()`\"'")) {
        if (const auto found = functions_.find(word);
            found != functions_.end() && found->second.adds_to_cluster)
            return true;
        adds = adds || is_one_of(word, "create primitive add order colocation");
    }
    return adds && holds_change(text);
}

bool Shell::adds_later(Span statement) const {
    const auto body = frame_.body;
    return body && statement.offset >= body.offset && statement.end() <= body.end() &&
           adds_to_cluster(body.text().substr(statement.end() - body.offset));
}

void Shell::pass_over(const Statement& branch, Range test) {
    if (!has_used_default_ || circumstances_.is_left_out || written(test).find('$') == npos ||
        mentions_tool(written(test)))
        return;
    spend(written(branch.range).size(), span(test));
    if (adds_to_cluster(written(branch.range)))
        tools_.note_default(span(test));
}

void Shell::assume(const Status& status, bool succeeds) {
    if (!status.question.empty() && !status.is_answer && !circumstances_.is_left_out)
        assumed_[status.question] = succeeds != status.is_reversed;
}

/// An array keeps what it has, since a branch mostly adds to one.
void Shell::make_unknown(const std::string& name) {
    const auto* old = variables_.find(name);
    auto variable = old != nullptr && old->is_array ? *old : Variable();
    auto value = variables_.given_or_unknown(name);
    if (variable.values.empty() || variable.values.back() != value)
        variable.push(std::move(value));
    variables_.set(name, std::move(variable));
}

std::optional<std::size_t> Shell::explore(const std::vector<std::function<Status()>>& arms,
                                          const Status& reason, Span where) {
    std::optional<std::size_t> taken;
    auto jump = Jump::none;
    Status status;
    std::vector<std::string> touched;
    bool leaves_out = false;
    bool prints = false;
    for (std::size_t at = 0; at < arms.size(); ++at) {
        const auto mark = variables_.mark();
        const auto changes = tools_.changes();
        auto doubtful = circumstances_;
        doubtful.is_left_out = doubtful.is_left_out || taken;
        doubtful.may_repeat = doubtful.may_repeat || reason.is_answer || has_assumed_;
        doubtful.changes_before_doubt = changes;
        doubtful.is_conditional = true;
        const auto frame = frame_;
        Text printed;
        {
            const Replaced in_doubt(circumstances_, std::move(doubtful));
            const Replaced own_output(output_, output_ != nullptr ? &printed : nullptr);
            arms[at]();
        }
        const auto ended = std::exchange(jump_, Jump::none);
        prints = prints || !printed.empty();
        if (changes != tools_.changes() && !taken) {
            std::tie(taken, jump, status) = std::tuple(at, ended, status_);
            variables_.keep();
            continue;
        }
        leaves_out = leaves_out || changes != tools_.changes();
        ignored_jumps_ += ended != Jump::none ? 1 : 0;
        frame_ = frame;
        if (const auto names = variables_.undo(mark); ended != Jump::out_of_shell)
            touched.insert(touched.end(), names.begin(), names.end());
    }
    if (prints)
        print(unknown_output("if", std::to_string(where.offset)) + "\n", where);
    if (!taken) {
        for (const auto& name : touched)
            make_unknown(name);
        return taken;
    }
    std::tie(jump_, status_) = std::tuple(jump, status);
    // The cluster's answer is no guess, unless it would also decide about other changes.
    leaves_out = leaves_out || (reason.is_answer && jump == Jump::out_of_function && adds_later(where));
    if ((!reason.is_answer || leaves_out) && !circumstances_.is_left_out) {
        has_assumed_ = true;
        tools_.note_assumption(where, leaves_out);
    }
    return taken;
}

} // namespace ocfkit::config::script
