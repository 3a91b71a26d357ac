#pragma once

// Follows a shell script as far as its text tells what it does. Nothing is ever run.

#include "parser.hpp"
#include "tools.hpp"
#include "variables.hpp"

#include <map>
#include <memory>

namespace ocfkit::config::script {

/// Commands that loops, functions and further shells run, in all.
inline constexpr std::size_t most_repeated_commands = 200'000;
/// In one range, such as {1..9} or `seq 9`, and in one array.
inline constexpr std::size_t most_items = 10'000;

/// What a command's exit status says.
struct Status {
    Truth succeeds = Truth::yes;
    bool is_likely = false;   ///< another program's, which is taken to do its job
    bool is_answer = false;   ///< the cluster's, to a question such as whether a resource is there already
    std::string question;     ///< a test's words, so that the same test is later taken the same way
    bool is_reversed = false; ///< it succeeds if that test fails
};

/// Gives a variable another value for as long as it lives.
template <class Value>
class Replaced {
public:
    Replaced(Value& place, Value value) : place_(place), old_(std::exchange(place, std::move(value))) {}
    Replaced(const Replaced&) = delete;
    Replaced& operator=(const Replaced&) = delete;
    ~Replaced() { place_ = std::move(old_); }

private:
    Value& place_;
    Value old_;
};

class Fields;

class Shell {
public:
    Shell(Draft& draft, Tools& tools) : draft_(draft), tools_(tools), variables_(draft.options().values) {}

    /// Hands each command of pcs or crm to the tools. Throws SyntaxError, or InputError past a limit.
    void run_script(Text text, bool may_repeat);
    /// Runs the functions that nothing called, if they are all there is, or if an unknown command may be one.
    void run_uncalled_functions();
    /// Whether another run, with other values from outside, might use other names.
    [[nodiscard]] bool may_vary() const { return has_used_default_ || !draft_.options().values.empty(); }
    [[nodiscard]] bool has_assumed() const { return has_assumed_; }

private:
    enum class Jump : std::uint8_t { none, next_round, out_of_loop, out_of_function, out_of_shell };
    using Arguments = std::span<const Word>;

    struct Function {
        std::shared_ptr<const Text> text;
        std::shared_ptr<const Statement> body;
        int runs = 0; ///< that have begun and not ended
        bool was_called = false;
        bool adds_to_cluster = false;
    };

    struct Input {
        Text text;
        std::size_t at = 0;
        bool is_harmless = false; ///< the rest is known to hold no change
    };

    struct Frame {
        std::optional<std::vector<std::string>> arguments; ///< the script's own are unknown
        std::size_t shifted = 0;
        std::vector<std::pair<std::string, std::optional<Variable>>> hidden; ///< by its local variables
        Span body; ///< of the function, if it is one's
    };

    // shell.cpp: the flow of control
    Status run(const Statement& statement);
    Status run_redirected(const Statement& statement);
    Status run_plainly(const Statement& statement);
    Status run_block(const Statement& block);
    Status run_chain(const Statement& chain);
    Status run_pipeline(const Statement& pipeline);
    Status run_for(const Statement& loop);
    Status run_counted(const Statement& loop);
    Status run_while(const Statement& loop);
    Status run_text(Text text);
    /// Text that the script made up, as for ssh or eval.
    Status run_nested(Text text);
    Status in_subshell(const std::function<Status()>& action);
    Status call(Function& function, std::optional<std::vector<std::string>> arguments);
    bool loop_goes_on();
    void spend(std::size_t letters, Span where) { draft_.budget.spend(letters / 16, where); }

    // branches.cpp: tests, and what to do if their result is unknown
    Status run_condition(const Statement& condition);
    Status run_choice(const Statement& choice);
    /// Where only a run could tell which arm is taken, takes the first that changes the cluster.
    std::optional<std::size_t> explore(const std::vector<std::function<Status()>>& arms, const Status& reason,
                                       Span where);
    std::function<Status()> arm(const Statement& statement);
    /// Notes a branch that is not taken, if a default may be the reason and it would add to the cluster.
    void pass_over(const Statement& branch, Range test);
    [[nodiscard]] bool adds_to_cluster(std::string_view text) const;
    /// Whether the running function would add to the cluster after this statement.
    [[nodiscard]] bool adds_later(Span statement) const;
    void assume(const Status& status, bool succeeds);
    void make_unknown(const std::string& name);

    // commands.cpp: simple commands, and the programs that run others
    Status run_command(const Statement& command);
    Status run_words(Arguments words);
    Status run_tool(Arguments words);
    Status run_other(Arguments words);
    std::optional<Status> run_named_function(Arguments words);
    bool input_holds_change();
    Status run_joined(Arguments words);
    Status run_shell(Arguments words);
    Status run_remotely(Arguments words);
    Status run_sourced(Arguments words);
    void assign(std::string_view written, Span where);
    void fill_array(Variable& array, std::string_view list, Span where);
    Status declare(const Statement& command, std::size_t first);

    // builtins.cpp
    std::optional<Status> run_builtin(std::string_view name, Arguments words);
    Status jump(std::string_view name, Arguments words);
    Status read_line(Arguments words);
    Status copy_files(std::string_view name, Arguments words);
    Status print_formatted(Arguments words);
    Status print_range(Arguments words);
    Status test(Arguments words, bool has_patterns);
    Status print_unknown(Arguments words);
    void print(std::string_view letters, Span origin);
    void write_file(const std::string& name, const Text& text, bool appends);
    Text take_input(Span where);

    // expansion.cpp
    [[nodiscard]] std::string_view written(Range range) const {
        return text_->letters().substr(range.start, range.end - range.start);
    }
    [[nodiscard]] Span span(Range range) const { return text_->span(range.start, range.end); }
    void expand_word(std::string_view word, Span where, std::vector<Word>& into);
    /// Without splitting it. In a pattern, what was quoted gets a backslash.
    std::string expand_whole(std::string_view word, Span where, bool is_pattern = false);
    Text expand_document(Range body);
    void expand(std::string_view text, Span where, Fields& fields, bool is_quoted);
    /// Expands what begins with '$' or '`', and returns how long it is.
    std::size_t expand_dollar(std::string_view text, Span where, Fields& fields, bool is_quoted);
    std::string substitute(std::string_view commands, Span where);
    std::optional<std::int64_t> expand_arithmetic(std::string_view expression, Span where);

    // parameters.cpp
    void expand_parameter(std::string_view inside, Span where, Fields& fields, bool is_quoted);
    /// Nothing if it is not set.
    std::optional<std::vector<std::string>> values_of(std::string_view name, std::string_view key,
                                                      Span where);
    std::optional<std::vector<std::string>> special_values(std::string_view name);
    std::string transform(const std::string& value, std::string_view operation, Span where);
    void take_slice(std::vector<std::string>& values, bool is_list, std::string_view bounds, Span where);
    [[nodiscard]] std::string separators() const;

    Draft& draft_;
    Tools& tools_;
    Variables variables_;
    std::map<std::string, Function, std::less<>> functions_;
    std::vector<std::string> function_order_;
    TextMap<bool> assumed_; ///< by a test's words
    Frame frame_;
    std::shared_ptr<const Text> text_;
    Input* input_ = nullptr; ///< null for the script's own
    Text* output_ = nullptr; ///< null if nothing reads it
    Circumstances circumstances_;
    const Statement* command_ = nullptr;
    Status status_;
    Jump jump_ = Jump::none;
    std::size_t ignored_jumps_ = 0; ///< in branches that may not run
    std::size_t questions_ = 0;     ///< put to the cluster, and uses of their answers
    std::size_t repeated_ = 0;
    std::string growing_; ///< the variable that a loop assigns to just now
    int depth_ = 0;
    bool is_in_loop_ = false;
    bool has_assumed_ = false;
    bool has_used_default_ = false; ///< for a variable that the caller may set
    bool ran_unknown_command_ = false;
};

} // namespace ocfkit::config::script
