#include "shell.hpp"

#include "lexer.hpp"
#include "syntax/expression.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

constexpr std::string_view a_condition = "a condition";

/// Tracks which compound commands a simple one stands in.
class Follower {
public:
    Follower(const Source& source, ExpansionBudget& budget, const CommandVisitor& visit)
        : lexer_(source, variables_, budget), visit_(visit) {}

    void run() {
        for (auto joint = Joint::line; joint != Joint::end && !exited_;) {
            joint = lexer_.read(command_);
            strip_keywords();
            if (!read_structure(joint))
                read_command(joint);
        }
        if (!blocks_.empty() && !exited_)
            throw InputError(blocks_.back().span, fmt::format("this has no '{}'", blocks_.back().closer));
    }

private:
    struct Block {
        Span span;
        std::string_view closer;
        std::optional<Obstacle> obstacle;  ///< its own, or an enclosing block's
        std::vector<std::string> assigned; ///< in a subshell, whose variables end with it
    };

    [[nodiscard]] std::optional<Obstacle> obstacle() const {
        return !blocks_.empty() && blocks_.back().obstacle ? blocks_.back().obstacle : pending_;
    }

    void open(Span where, std::string_view closer, std::string_view what = {}) {
        if (blocks_.size() == deepest_nesting)
            throw InputError(where,
                             fmt::format("commands nest deeper than the limit of {}", deepest_nesting));
        auto inherited = obstacle();
        if (!inherited && !what.empty())
            inherited = Obstacle{where, what};
        blocks_.push_back({where, closer, inherited});
        pending_.reset();
    }

    void close(Span where, std::string_view closer) {
        if (blocks_.empty() || blocks_.back().closer != closer)
            throw InputError(where, fmt::format("this '{}' closes nothing", closer));
        for (const auto& name : blocks_.back().assigned)
            variables_.forget(name);
        blocks_.pop_back();
    }

    void strip_keywords() {
        auto& words = command_.words;
        auto next = words.begin();
        is_test_ = false;
        for (; next != words.end() && next->text.size() == next->span.length; ++next) {
            const auto& word = next->text;
            if (word == "if") {
                open(next->span, "fi", a_condition);
            } else if (word == "while" || word == "until") {
                open(next->span, "done", "a loop");
            } else if (word == "for" || word == "select" || word == "case") {
                open(next->span, word == "case" ? "esac" : "done", word == "case" ? a_condition : "a loop");
                if (word != "case" && next + 1 != words.end())
                    variables_.forget(next[1].text);
                next = std::ranges::find_if(words, [](const Word& later) { return later.text == "do"; });
                break;
            } else if (word == "function" && next + 1 != words.end()) {
                pending_ = Obstacle{(++next)->span, "a function"};
            } else if (word == "{") {
                open(next->span, "}");
            } else if (is_one_of(word, "fi done esac }")) {
                close(next->span, word);
            } else if (!is_one_of(word, "then do else elif time !")) {
                break;
            }
            is_test_ = is_test_ || word == "!";
        }
        words.erase(words.begin(), next);
    }

    /// Handles the uses of parentheses. True if the words before one are no command.
    bool read_structure(Joint joint) {
        const bool in_case = !blocks_.empty() && blocks_.back().closer == "esac";
        if (joint == Joint::open) {
            if (!command_.words.empty())
                pending_ = Obstacle{command_.words.front().span, "a function"};
            if (!in_case)
                open(lexer_.joint_span(), ")");
            return true;
        }
        return joint == Joint::close && in_case;
    }

    void read_command(Joint joint) {
        command_.obstacle = obstacle();
        const bool is_empty = !command_.span || (command_.words.empty() && command_.substitutions.empty());
        apply_assignments();
        if (std::exchange(piped_, joint == Joint::pipe)) {
            command_.input = std::exchange(carried_, std::nullopt);
            command_.has_other_input = !command_.input;
        }
        const std::string_view name = command_.words.empty() ? std::string_view() : command_.words[0].text;
        if (piped_ && name == "cat" && command_.words.size() == 1)
            carried_ = command_.input;
        if (!is_empty)
            visit_(command_, variables_);
        exited_ = name == "exit" && !command_.obstacle && blocks_.empty() && !chained_;

        if (joint == Joint::close) {
            // The empty pair after a function's name leaves the body still to come.
            const auto declared =
                !blocks_.empty() && blocks_.back().span.end() >= lexer_.joint_span().offset - 1
                    ? blocks_.back().obstacle
                    : std::nullopt;
            close(lexer_.joint_span(), ")");
            pending_ = declared;
        } else if (joint == Joint::or_else || (joint == Joint::and_then &&
                                               (is_test_ || is_one_of(name, "[ [[ test grep egrep false")))) {
            pending_ = Obstacle{command_.span ? command_.span : lexer_.joint_span(), a_condition};
        } else if (joint != Joint::and_then && joint != Joint::pipe && !is_empty) {
            pending_.reset();
        }
        chained_ = joint == Joint::and_then || (chained_ && is_empty);
    }

    void apply_assignments() {
        auto& words = command_.words;
        const auto assigns = [](const Word& word) { return is_assignment(word.span.text()); };
        const auto first = std::ranges::find_if_not(words, assigns);
        const bool declares =
            first != words.end() && is_one_of(first->text, "export readonly declare local typeset");
        const bool overwrites =
            first != words.end() && is_one_of(first->text, "read unset mapfile readarray getopts");
        if (first == words.end() || declares || overwrites) {
            for (const auto& word : words)
                if (overwrites || (assigns(word) && command_.obstacle))
                    variables_.forget(word.name().substr(0, word.name().find('+')));
                else if (assigns(word))
                    assign(word);
        }
        words.erase(words.begin(), declares ? words.end() : first);
    }

    void assign(const Word& word) {
        variables_.assign(word);
        const auto subshell = std::ranges::find(blocks_, ")", &Block::closer);
        if (subshell != blocks_.end())
            subshell->assigned.emplace_back(word.name().substr(0, word.name().find('+')));
    }

    Variables variables_;
    Lexer lexer_;
    const CommandVisitor& visit_;
    Command command_;
    std::vector<Block> blocks_;
    std::optional<Obstacle> pending_; ///< for the command or block that comes next
    std::optional<HereDocument> carried_;
    bool piped_ = false;
    bool chained_ = false;
    bool is_test_ = false;
    bool exited_ = false;
};

} // namespace

void follow(const Source& source, ExpansionBudget& budget, const CommandVisitor& visit) {
    Follower(source, budget, visit).run();
}

} // namespace ocfkit::config::script
