#include "playbook.hpp"

#include "jinja.hpp"
#include "modules.hpp"
#include "role.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <unordered_set>

namespace ocfkit::config::ansible {
namespace {

constexpr std::string_view includes = "include include_tasks import_tasks import_playbook script";

std::string_view without_collection(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

bool bears_on_cluster(std::string_view module) {
    return runs_commands(module) || configures_cluster(module) || is_one_of(module, includes) ||
           is_one_of(module, "set_fact include_role import_role");
}

bool only_removes(std::string_view command) {
    const auto words = split(command);
    const auto has = [&](std::string_view verbs) {
        return std::ranges::any_of(words, [&](std::string_view word) { return is_one_of(word, verbs); });
    };
    return has("delete remove destroy erase ungroup unclone") &&
           has("resource stonith constraint configure cluster") && !has("create add primitive node");
}

} // namespace

void Playbook::read_document(const Tree& document) {
    if (document.kind == Tree::Kind::table)
        return read_inventory(document);
    const auto first_issue = std::ssize(draft_.cluster.parse_issues);
    for (const auto& entry : document.children)
        if (entry.find("hosts") != nullptr)
            read_play(entry);
        else
            read_task(entry, false);
    if (has_plays_)
        return;
    apply_role();
    // The other files of its role may make what these tasks name.
    auto& issues = draft_.cluster.parse_issues;
    auto added = std::vector(issues.begin() + first_issue, issues.end());
    issues.erase(issues.begin() + first_issue, issues.end());
    std::unordered_set<std::string> missing;
    for (auto& issue : added) {
        if (issue.kind == ParseIssue::Kind::reference) {
            issue.is_certain = false;
            issue.advice = "if another file of tasks makes it, lint both with --one-cluster";
        }
        if (issue.kind != ParseIssue::Kind::reference || missing.insert(issue.message).second)
            issues.push_back(std::move(issue));
    }
}

/// A file of variables is the simplest kind of it.
void Playbook::read_inventory(const Tree& group) {
    const Variables::Scope scope(variables_, group.find("vars") != nullptr ? group.find("vars") : &group);
    const auto& own = group.find("vars") != nullptr ? group.find("vars")->children : group.children;
    if (std::ranges::any_of(own, [](const Tree& entry) { return entry.key.starts_with("ha_cluster_"); }))
        return apply_role();
    for (const auto& child : group.children)
        if (child.kind == Tree::Kind::table && child.key != "vars")
            read_inventory(child);
}

void Playbook::read_play(const Tree& play) {
    has_plays_ = true;
    const Variables::Scope scope(variables_, play.find("vars"));
    const bool had_role = has_role_;
    read_tasks(play.find("pre_tasks"), false);
    if (const auto* roles = play.find("roles"))
        for (const auto& role : roles->children) {
            const auto* name = role.find("role") != nullptr ? role.find("role") : role.find("name");
            const Variables::Scope inner(variables_, role.find("vars"));
            use_role(name != nullptr ? *name : role, &role);
        }
    read_tasks(play.find("tasks"), false);
    read_tasks(play.find("post_tasks"), false);
    read_tasks(play.find("handlers"), true);
    // Another role may call it.
    if (!had_role && !has_role_)
        apply_role();
    if (const auto* files = play.find("vars_files"); files != nullptr && has_role_)
        includes_.push_back(files->key_span);
}

void Playbook::read_tasks(const Tree* tasks, bool is_doubtful) {
    if (tasks != nullptr)
        for (const auto& task : tasks->children)
            read_task(task, is_doubtful);
}

std::optional<Playbook::Action> Playbook::action_of(const Tree& task) {
    for (const auto& entry : task.children) {
        Action action{std::string(without_collection(entry.key))};
        const bool is_indirect = is_one_of(entry.key, "action local_action");
        const auto* named = is_indirect && entry.find("module") != nullptr ? entry.find("module") : &entry;
        const auto first = named->text.substr(0, named->text.find_first_of(blanks));
        if (is_indirect)
            action.module = without_collection(first);
        if (!bears_on_cluster(action.module))
            continue;
        action.call = entry;
        if (is_indirect && named == &entry)
            action.call.text.erase(0, first.size());
        return action;
    }
    return std::nullopt;
}

std::optional<Tree> Playbook::items_of(const Tree& task) {
    const auto loop = std::ranges::find_if(task.children, [](const Tree& entry) {
        return entry.key == "loop" || entry.key.starts_with("with_");
    });
    if (loop == task.children.end())
        return std::nullopt;
    auto items = variables_.resolve(*loop);
    if (loop->key == "with_dict" && !is_scalar(items))
        return apply_filter("dict2items", items, {}, variables_);
    if (!is_one_of(loop->key, "loop with_list with_items with_flattened with_dict"))
        return text_value(fmt::format("{{{{ {}_on_line_{} }}}}", loop->key, loop->key_span.line()));
    if (is_scalar(items) && !has_placeholder(items.text))
        return Tree{.kind = Tree::Kind::list, .children = {std::move(items)}};
    const bool flattens = items.kind == Tree::Kind::list && is_one_of(loop->key, "with_items with_flattened");
    return flattens ? apply_filter("flatten", items, {}, variables_) : items;
}

void Playbook::read_task(const Tree& task, bool is_doubtful) {
    const Variables::Scope scope(variables_, task.find("vars"));
    const auto* condition = task.find("when");
    const auto holds = [&] { return condition != nullptr ? variables_.holds(*condition) : Truth::yes; };
    if (const auto* block = task.find("block")) {
        const auto truth = holds();
        if (truth == Truth::no)
            return;
        read_tasks(block, is_doubtful || truth == Truth::unknown);
        read_tasks(task.find("rescue"), true);
        read_tasks(task.find("always"), is_doubtful || truth == Truth::unknown);
    } else if (const auto action = action_of(task)) {
        const auto items = items_of(task);
        const auto* control = task.find("loop_control");
        const auto option = [&](std::string_view key, const char* otherwise) {
            return control != nullptr && control->find(key) != nullptr ? control->find(key)->text : otherwise;
        };
        const auto name = option("loop_var", "item");
        const bool is_listed = items && !is_scalar(*items);
        for (std::size_t round = 0; round < (is_listed ? items->children.size() : 1); ++round) {
            variables_.spend(action->call);
            Variables::Scope inner(variables_, nullptr);
            const auto item = is_listed ? Value(items->children[round]) : Value();
            if (is_listed) {
                inner.bind(name, item, fmt::format("{}_{}", name, round + 1));
                inner.bind(option("index_var", ""), text_value(std::to_string(round)), "");
            } else if (items) {
                const auto words = split(items->text, "{} |");
                inner.bind(name, {}, fmt::format("{}[]", words.empty() ? name : words[0]));
            }
            if (const auto truth = holds(); truth != Truth::no)
                act(task, *action, item, is_doubtful || truth == Truth::unknown || (items && !is_listed));
        }
    }
    if (const auto* result = task.find("register"))
        variables_.set_fact(result->text, {});
}

void Playbook::act(const Tree& task, const Action& action, const Value& item, bool is_doubtful) {
    if (action.module == "set_fact") {
        set_facts(arguments_of(variables_.resolve(action.call)), is_doubtful);
    } else if (is_one_of(action.module, includes)) {
        includes_.push_back(action.call.key_span);
        draft_.cluster.gaps.may_lack_ties =
            draft_.cluster.gaps.may_lack_ties || draft_.cluster.sources.size() == 1;
    } else if (action.module.ends_with("_role")) {
        if (const auto arguments = arguments_of(action.call);
            arguments.find("name") != nullptr && arguments.find("tasks_from") == nullptr)
            use_role(*arguments.find("name"), nullptr);
    } else {
        run_command(task, action, item, is_doubtful);
    }
}

void Playbook::run_command(const Tree& task, const Action& action, const Value& item, bool is_doubtful) {
    const auto* more = task.find("args");
    auto command = command_of(action.module, variables_.resolve(action.call),
                              more != nullptr ? variables_.resolve(*more) : Tree());
    if (command.text.empty() && !runs_commands(action.module)) {
        has_commands_ = true;
        return pass_over(fmt::format("cannot follow this use of the module {}", action.module),
                         action.call.key_span, "lint the output of 'pcs config' as well");
    }
    if (const auto text = trim(command.text); !script::mentions_tool(text)) {
        const bool has_unknown_program = text.starts_with("{{") || text.starts_with("${");
        if (has_unknown_program && (text.find('}') + 2 >= text.size() || text.find(" resource ") != npos ||
                                    text.find(" constraint ") != npos || text.find(" configure ") != npos))
            pass_over("cannot tell which program this task runs", action.call.key_span,
                      "give its variable with --set");
        return;
    }
    if (is_doubtful && only_removes(command.text)) {
        // Before anything is made, it could remove nothing that is checked.
        if (!draft_.cluster.resources.empty())
            pass_over("cannot tell whether this task runs, so what it removes is taken to stay",
                      action.call.key_span, "give the variables of its condition with --set");
        return;
    }
    if (item && item->span && item->text.size() * 2 > command.text.size())
        command.span = item->span; // the list holds the commands
    const auto* lenient = task.find("ignore_errors");
    const bool may_fail = (lenient != nullptr && truth_of(*lenient) != Truth::no) ||
                          task.find("failed_when") != nullptr || !runs_commands(action.module);
    has_commands_ = session_.run(command.text, command.span, is_doubtful || may_fail) || has_commands_;
    if (const auto child = command.child.empty() ? std::nullopt : draft_.find(command.child);
        child && draft_[*child].parent && !draft_.find(command.clone))
        draft_.rename(*draft_[*child].parent, command.clone, command.span);
}

void Playbook::set_facts(const Tree& facts, bool is_doubtful) {
    for (const auto& fact : facts.children) {
        const bool may_differ = is_doubtful && variables_.is_defined(fact.key);
        variables_.set_fact(fact.key, may_differ ? Value() : fact);
    }
}

void Playbook::use_role(const Tree& name, const Tree* parameters) {
    const Variables::Scope scope(variables_, parameters);
    if (name.text.ends_with("ha_cluster"))
        apply_role();
    else if (name.span)
        includes_.push_back(name.span);
}

void Playbook::apply_role() {
    const auto settings = role_variables(variables_, draft_);
    if (settings.children.empty() || truth_of(variables_.find("ha_cluster_cluster_present")) == Truth::no)
        return;
    if (std::exchange(has_role_, true))
        pass_over("only the first use of the ha_cluster role in a file is checked",
                  settings.children[0].key_span, "give each cluster's variables a file of their own");
    else
        read_role(settings, draft_);
}

void Playbook::pass_over(std::string message, Span where, std::string advice) {
    draft_.note({ParseIssue::Kind::unfollowed, std::move(message), {}, where, "", std::move(advice), false});
}

bool Playbook::finish() {
    if (!has_commands_ && !has_role_)
        return false;
    if (!includes_.empty())
        pass_over(includes_.size() == 1
                      ? "cannot follow this into another file"
                      : fmt::format("cannot follow this into another file, nor {} more like it",
                                    includes_.size() - 1),
                  includes_.front(), "if that configures the cluster, lint both with --one-cluster");
    return true;
}

} // namespace ocfkit::config::ansible
