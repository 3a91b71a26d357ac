#pragma once

// What a script's commands do to the cluster, and to the files that it writes.

#include "formats/crm/reader.hpp"
#include "formats/pcs/reader.hpp"
#include "text.hpp"

#include <ocfkit/config/settings.hpp>

namespace ocfkit::config::script {

/// How a command comes to run.
struct Circumstances {
    bool may_repeat = false;      ///< it may be meant for a cluster in another state, so a clash is no fault
    bool is_written_once = false; ///< it stands in the input as it runs, so a fix may change it
    bool is_left_out = false;     ///< another branch was taken, and it only counts
    bool is_conditional = false;  ///< some test decides whether it runs, even if the result is known
    /// In a branch that may not run: how many changes were made before that began.
    std::optional<std::size_t> changes_before_doubt;
    Span outermost; ///< the statement after which a fix may add a command
    bool outermost_ends_line = false;
    Span first_word; ///< such as sudo
    std::string output_file;
};

struct Command {
    std::vector<Word> words; ///< from the tool's name on
    Span span;               ///< with its redirections
    const Text* input = nullptr;
    Span stray_blank;
    Circumstances circumstances;
};

inline std::string_view program_of(std::string_view word) {
    return word.substr(word.rfind('/') + 1);
}

bool is_tool(std::string_view program);
/// Whether a command that changes the cluster seems to begin at any of the text's words.
bool holds_change(std::string_view text);

class Tools {
public:
    explicit Tools(Draft& draft) : draft_(draft), pcs_(draft), crm_(draft) {}

    /// Whether it succeeds. That is unknown for most questions, since the cluster may hold more than the
    /// script made.
    Truth run(Command& command);
    /// Statements that are typed at crm's prompt, or that it prints.
    void run_crm(const Text& text, crm::Origin origin);
    /// How many commands have changed the cluster, or would have.
    [[nodiscard]] std::size_t changes() const { return changes_; }
    [[nodiscard]] bool found_change() const { return changes_ > 0 || found_change_; }

    /// Files are known by their last name, since a script changes folders and copies them to other hosts.
    [[nodiscard]] const Text* file(std::string_view name) const;
    void write_file(std::string_view name, const Text& text, bool appends);
    void forget_file(std::string_view name);

    void cannot_follow(Span where, std::string_view what, bool surely_changes);
    void note_assumption(Span where, bool leaves_out);
    void note_default(Span where);
    void note_wrapper(Span where, std::string_view program);
    void note_source(Span where);
    /// Of an exit under a condition, with changes after it. They are read only if none came before.
    void note_exit(Span where);

private:
    Truth run_pcs(Command& command);
    Truth run_crm(Command& command);
    Truth run_pacemaker_tool(Command& command);
    /// Applies a change, unless its circumstances speak against that.
    Truth apply(const Command& command, Effect effect, const std::function<void()>& change);
    void offer(const Command& command, Dialect dialect, const Word& last_of_prefix, const std::string& rest,
               bool is_staged);
    [[nodiscard]] Truth exists(std::span<const Word> names);
    void note_once(ParseIssue issue);

    Draft& draft_;
    pcs::Reader pcs_;
    crm::Reader crm_;
    TextMap<Text> files_;
    std::unordered_set<std::uint32_t> noted_;
    std::unordered_set<std::string> wrappers_;
    std::size_t changes_ = 0;
    bool found_change_ = false;
    bool noted_source_ = false;
};

} // namespace ocfkit::config::script
