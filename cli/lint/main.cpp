#include "common/options.hpp"
#include "common/terminal.hpp"
#include "lint/session.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/runtime/host.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <malloc.h>

namespace ocfkit::cli {
namespace {

constexpr std::string_view usage = R"(Rejects unsafe cluster configurations, and fixes them.

Usage:
  ocf-lint [OPTIONS] FILE|DIR|- ...
  cibadmin --query | ocf-lint -
)";

constexpr std::string_view epilogue = "Exit status: 0 no errors, though perhaps warnings; 1 errors; 2 an "
                                      "input could not be read, or wrong usage.\n";

constexpr const char* usual_settings = ".ocf-lint.toml";

struct Choices {
    std::string format;
    std::vector<Task::Kind> tasks;
    std::string graph;
    std::string settings_file;
    std::string facts_file;
    std::string baseline_file;
    std::string new_baseline_file;
    std::optional<std::string> rule;
    bool one_cluster = false;
    Settings host;
};

std::vector<Option> options_for(Choices& chosen) {
    using Value = const std::string&;
    const auto into = [](std::string& choice) { return [&choice](Value text) { choice = text; }; };
    const auto task = [&](Task::Kind kind, std::string* choice = nullptr) {
        return [&chosen, kind, choice](Value text) {
            chosen.tasks.push_back(kind);
            if (choice != nullptr)
                *choice = text;
        };
    };
    return {
        {"format", "FORMAT", "text (the default), json, sarif or github", into(chosen.format)},
        {"fix", "", "fix stack errors in place, then report what is left", task(Task::Kind::fix)},
        {"diff", "", "print what --fix would change", task(Task::Kind::diff)},
        {"graph", "dot|mermaid", "draw the stacks, with what is missing in red",
         task(Task::Kind::draw, &chosen.graph)},
        {"one-cluster", "", "read all inputs, in order, as one cluster",
         [&](Value) { chosen.one_cluster = true; }},
        {"facts", "FILE", "read the nodes, devices and host names from here", into(chosen.facts_file)},
        {"settings", "FILE", "severities and waivers (default: .ocf-lint.toml)", into(chosen.settings_file)},
        {"baseline", "FILE", "report only the findings that are not in it", into(chosen.baseline_file)},
        {"write-baseline", "FILE", "record the present findings",
         task(Task::Kind::write_baseline, &chosen.new_baseline_file)},
        {"profiles", "DIR", "read site overlays from this folder",
         [&](Value text) { chosen.host.profile_folders.push_back(text); }},
        {"explain", "RULE|all", "print a rule's page", [&](Value text) { chosen.rule = text; }}};
}

std::string explain(const std::string& wanted) {
    std::string text;
    std::vector<std::string> names;
    for (const auto& page : lint::rule_pages()) {
        names.emplace_back(page.name);
        if (wanted == page.name || wanted == "all")
            text += fmt::format("{}## {}\n\n{}.\n{}", text.empty() ? "" : "\n", page.name, page.summary,
                                page.text);
    }
    if (!text.empty())
        return text;
    const auto hint = did_you_mean(wanted, names);
    throw UsageError(fmt::format("there is no rule '{}'{}", wanted,
                                 hint.empty() ? "; there are " + join(names, ", ") : hint));
}

std::unique_ptr<lint::Reporter> reporter_for(const std::string& format) {
    if (format.empty() || format == "text")
        return lint::text_reporter(wants_colour());
    if (format == "json")
        return lint::json_reporter();
    if (format == "sarif")
        return lint::sarif_reporter(OCFKIT_VERSION);
    if (format == "github")
        return lint::github_reporter();
    throw UsageError(fmt::format("there is no format '{}'; use text, json, sarif or github", format));
}

Task task_for(const Choices& chosen, const std::vector<std::string>& operands) {
    if (chosen.tasks.size() > 1)
        throw UsageError("choose one of --fix, --diff, --graph and --write-baseline");
    Task task{chosen.tasks.empty() ? Task::Kind::report : chosen.tasks[0], reporter_for(chosen.format),
              chosen.format.empty() || chosen.format == "text",
              chosen.graph == "dot" ? lint::Drawing::Language::dot : lint::Drawing::Language::mermaid,
              chosen.new_baseline_file};
    if (task.kind == Task::Kind::draw && !is_one_of(chosen.graph, "dot mermaid"))
        throw UsageError("--graph takes dot or mermaid");
    if (task.kind == Task::Kind::fix && std::ranges::find(operands, "-") != operands.end())
        throw UsageError("--fix cannot change standard input; use --diff");
    if (task.kind == Task::Kind::diff || task.kind == Task::Kind::draw) {
        if (!task.with_summary)
            throw UsageError("--diff and --graph print no findings, so they take no --format");
        task.reporter.reset();
        task.with_summary = false;
    }
    return task;
}

std::unique_ptr<const Source> source_at(const std::string& path) {
    return std::make_unique<Source>(path, read_file(path, config::largest_input));
}

/// The command line beats the settings file.
lint::Policy policy_for(const Choices& chosen) {
    const auto file = chosen.settings_file.empty() && !real_path(usual_settings).empty()
                          ? usual_settings
                          : chosen.settings_file;
    auto policy = file.empty() ? lint::Policy() : lint::read_policy(source_at(file));
    if (!chosen.facts_file.empty())
        policy.facts_file = chosen.facts_file;
    if (!chosen.baseline_file.empty())
        policy.baseline_file = chosen.baseline_file;
    if (!policy.baseline_file.empty() && chosen.new_baseline_file.empty())
        policy.baseline.emplace(policy.baseline_file).read(*source_at(policy.baseline_file));
    return policy;
}

int run(std::span<char*> words) {
    Choices chosen;
    const auto operands = parse_command_line(words, options_for(chosen), usage, epilogue);
    if (!operands)
        return 0;
    auto task = task_for(chosen, *operands);
    if (chosen.rule && !operands->empty())
        throw UsageError("--explain takes no input");
    if (chosen.rule)
        return print(explain(*chosen.rule)) ? 0 : exit_unread;
    if (operands->empty())
        throw UsageError("name a file, a folder, or - for standard input");

    auto policy = policy_for(chosen);
    const auto clusters = policy.clusters;
    runtime::Host host(chosen.host);
    lint::Context context{[&](const std::string& agent) { return host.learn_any(agent); },
                          [&] {
                              auto names = profiles::catalogued_agents();
                              std::ranges::move(host.installed_agents(), std::back_inserter(names));
                              return names;
                          },
                          policy.facts_file.empty() ? lint::Facts()
                                                    : lint::read_facts(*source_at(policy.facts_file))};
    Session session(std::move(task), std::move(context), std::move(policy));
    Gatherer gatherer({[&](Unit unit) { session.lint(std::move(unit)); },
                       [&](const InputError& error) { session.note_unread(error); }},
                      clusters, chosen.one_cluster);
    for (const auto& operand : *operands)
        gatherer.add(operand);
    gatherer.finish();
    return session.finish();
}

} // namespace
} // namespace ocfkit::cli

int main(int argc, char** argv) {
    using namespace ocfkit::cli;
    prepare_process();
    // Memory that goes back to the system between two phases only has to be faulted in again.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
    try {
        return run({argv, static_cast<std::size_t>(argc)});
    } catch (const UsageError& error) {
        complain(program, error.what());
        complain(program, "see 'ocf-lint --help'");
    } catch (const std::exception& error) {
        complain(program, error.what());
    }
    return exit_unread;
}
