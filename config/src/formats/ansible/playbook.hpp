#pragma once

#include "formats/script/reader.hpp"
#include "variables.hpp"

namespace ocfkit::config::ansible {

/// Follows plays and tasks as far as one file tells what they do.
class Playbook {
public:
    Playbook(const Source& source, Draft& draft)
        : draft_(draft), variables_(draft, {&source}), session_(draft) {}

    /// A list of plays or of tasks, a table of variables, or an inventory.
    void read_document(const Tree& document);
    /// False if the file configures no cluster.
    bool finish();

private:
    /// A task's module, and its value.
    struct Action {
        std::string module;
        Tree call;
    };

    void read_inventory(const Tree& group);
    void read_play(const Tree& play);
    void read_tasks(const Tree* tasks, bool is_doubtful);
    void read_task(const Tree& task, bool is_doubtful);
    static std::optional<Action> action_of(const Tree& task);
    /// The items of the task's loop. A text stands for a list that is not known.
    std::optional<Tree> items_of(const Tree& task);
    void act(const Tree& task, const Action& action, const Value& item, bool is_doubtful);
    void run_command(const Tree& task, const Action& action, const Value& item, bool is_doubtful);
    void set_facts(const Tree& facts, bool is_doubtful);
    void use_role(const Tree& name, const Tree* parameters);
    void apply_role();
    void pass_over(std::string message, Span where, std::string advice);

    Draft& draft_;
    Variables variables_;
    script::Session session_;
    std::vector<Span> includes_;
    bool has_plays_ = false;
    bool has_role_ = false; ///< its variables have been read
    bool has_commands_ = false;
};

} // namespace ocfkit::config::ansible
