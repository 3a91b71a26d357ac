#include "common/options.hpp"
#include "common/terminal.hpp"

#include <ocfkit/base/suggest.hpp>
#include <ocfkit/lint/run.hpp>
#include <ocfkit/runtime/host.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

using lint::Task;

constexpr std::string_view program = "ocf-lint";
constexpr int exit_errors = 1;
constexpr int exit_unread = 2;

constexpr std::string_view usage = R"(Rejects unsafe cluster configurations, and fixes them.

Usage:
  ocf-lint [OPTIONS] FILE|DIR|- ...
  cibadmin --query | ocf-lint -
)";

constexpr std::string_view epilogue =
    "Exit status: 0 no errors, though perhaps warnings; 1 errors, or a gap under --strict;\n2 an "
    "input could not be read, or wrong usage.\n";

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
    bool sifts = false;
    bool is_strict = false;
    std::vector<std::pair<std::string, std::string>> values, versions;
    Settings host;

    [[nodiscard]] bool wants_text() const { return format.empty() || format == "text"; }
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
    const auto pair = [](auto& pairs) {
        return [&pairs](Value text) {
            const auto equals = text.find('=');
            if (equals == 0 || equals == npos)
                throw UsageError("--set and --for take a name, '=' and a value");
            pairs.emplace_back(text.substr(0, equals), text.substr(equals + 1));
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
        {"ignore-others", "", "pass over named files that are no cluster's configuration",
         [&](Value) { chosen.sifts = true; }},
        {"strict", "", "fail if a resource, command or file went unchecked",
         [&](Value) { chosen.is_strict = true; }},
        {"facts", "FILE", "read the nodes, devices and host names from here", into(chosen.facts_file)},
        {"set", "NAME=VALUE", "give a script's or a playbook's variable this value", pair(chosen.values)},
        {"for", "TOOL=VERSION", "assume this version of pcs, crmsh or pacemaker", pair(chosen.versions)},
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

std::unique_ptr<lint::Reporter> reporter_for(const Choices& chosen) {
    const auto& format = chosen.format;
    if (chosen.wants_text())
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
    Task task{.kind = chosen.tasks.empty() ? Task::Kind::report : chosen.tasks[0],
              .inputs = operands,
              .one_cluster = chosen.one_cluster,
              .sifts = chosen.sifts,
              .is_strict = chosen.is_strict,
              .reporter = reporter_for(chosen),
              .language =
                  chosen.graph == "dot" ? lint::Drawing::Language::dot : lint::Drawing::Language::mermaid,
              .new_baseline_file = chosen.new_baseline_file};
    if (task.kind == Task::Kind::draw && !is_one_of(chosen.graph, "dot mermaid"))
        throw UsageError("--graph takes dot or mermaid");
    if (task.kind == Task::Kind::fix && std::ranges::find(operands, "-") != operands.end())
        throw UsageError("--fix cannot change standard input; use --diff");
    if (task.kind == Task::Kind::diff || task.kind == Task::Kind::draw) {
        if (!chosen.wants_text())
            throw UsageError("--diff and --graph print no findings, so they take no --format");
        task.reporter.reset();
    }
    return task;
}

/// The command line beats the settings file.
lint::Policy policy_for(const Choices& chosen) {
    auto policy = lint::load_policy(chosen.settings_file);
    if (!chosen.facts_file.empty())
        policy.facts_file = chosen.facts_file;
    if (!chosen.baseline_file.empty())
        policy.baseline_file = chosen.baseline_file;
    if (chosen.new_baseline_file.empty())
        policy.load_baseline();
    return policy;
}

int perform(Task task, const Choices& chosen) {
    auto policy = policy_for(chosen);
    runtime::Host host(chosen.host);
    auto context = lint::context_of(host);
    context.facts = policy.load_facts();
    for (const auto& [name, value] : chosen.values)
        context.facts.values[name] = value;
    for (const auto& [tool, version] : chosen.versions)
        context.facts.versions.set(tool, version);
    bool delivered = true;
    const lint::Output output{[&](std::string_view text) { delivered = print(text) && delivered; },
                              [](std::string_view message) { complain(program, message); }};
    const bool wants_totals = task.reporter && chosen.wants_text();
    const auto totals = lint::run(std::move(task), context, std::move(policy), output);
    const bool has_totals = totals.files > 0 || totals.coverage.gaps() > 0;
    if (wants_totals && has_totals)
        output.print(totals.text());
    else if (has_totals && !is_one_of(chosen.format, "json sarif"))
        output.note(totals.coverage.text());
    if (!delivered)
        complain(program, "cannot write the report");
    if (totals.unread > 0 || !delivered)
        return exit_unread;
    return totals.errors > 0 || (chosen.is_strict && totals.coverage.gaps() > 0) ? exit_errors : 0;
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
    return perform(std::move(task), chosen);
}

/// Page faults took an eighth of a run. So no memory goes back to the system between two phases, and the heap
/// grows once, by a stretch that may have huge pages.
void prepare_heap() {
    constexpr int stretch = 128 << 20;
    ::mallopt(M_MMAP_THRESHOLD, stretch / 4);
    ::mallopt(M_TRIM_THRESHOLD, stretch * 2);
    ::mallopt(M_TOP_PAD, stretch);
    auto* start = static_cast<char*>(::sbrk(0));
    void* volatile block = ::operator new(1U << 20U);
    ::operator delete(block);
    ::madvise(start, static_cast<std::size_t>(static_cast<char*>(::sbrk(0)) - start), MADV_HUGEPAGE);
}

} // namespace
} // namespace ocfkit::cli

int main(int argc, char** argv) {
    using namespace ocfkit::cli;
    prepare_process();
    prepare_heap();
    const std::span words(argv, static_cast<std::size_t>(argc));
    try {
        return run(words);
    } catch (const UsageError& error) {
        complain(program, without_secrets(error.what(), words));
        complain(program, "see 'ocf-lint --help'");
    } catch (const std::exception& error) {
        complain(program, without_secrets(error.what(), words));
    }
    return exit_unread;
}
