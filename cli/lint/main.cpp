#include "common/options.hpp"
#include "common/terminal.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/lint/report.hpp>
#include <ocfkit/runtime/host.hpp>

#include <cstdlib>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

constexpr std::string_view program = "ocf-lint";
constexpr int exit_errors = 1;
constexpr int exit_unread = 2;

constexpr std::string_view usage = R"(Rejects unsafe Pacemaker configurations.

Usage:
  ocf-lint [OPTIONS] FILE|DIR|- ...
  cibadmin --query | ocf-lint -
)";

constexpr std::string_view epilogue = "Exit status: 0 no errors, though perhaps warnings; 1 errors; 2 an "
                                      "input could not be read, or wrong usage.\n";

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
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

/// Lints inputs one after another. One that cannot be read does not stop the rest.
class Session {
public:
    Session(const Settings& settings, lint::Reporter& reporter) : host_(settings), reporter_(reporter) {}

    void lint_operand(const std::string& operand) {
        try {
            if (operand != "-" && is_folder(operand))
                lint_folder(operand);
            else
                lint_file(operand);
        } catch (const InputError& error) {
            note_unread(error);
        }
    }

    int finish(bool with_summary) {
        output_ += reporter_.finish(unread_);
        if (with_summary && checked_ > 0)
            output_ += fmt::format("{} checked: {}, {}\n", counted(checked_, "file"),
                                   counted(errors_, "error"), counted(warnings_, "warning"));
        flush();
        if (!delivered_)
            complain(program, "cannot write the report");
        return !unread_.empty() || !delivered_ ? exit_unread : errors_ > 0 ? exit_errors : 0;
    }

private:
    void lint_folder(const std::string& folder) {
        const auto before = checked_ + unread_.size();
        for (const auto& file : files_beneath(folder)) {
            try {
                if (is_worth_reading(file))
                    lint_file(file);
            } catch (const config::OtherKindOfFile& other) {
                if (lower(file).ends_with(".xml"))
                    complain(program, fmt::format("skipped {}", other.what()));
            } catch (const InputError& error) {
                note_unread(error);
            }
        }
        if (checked_ + unread_.size() == before)
            throw InputError(folder, 0, "there is no Pacemaker CIB in this folder");
    }

    /// A folder holds other things too. A file counts if it is named *.xml, or begins like a CIB.
    static bool is_worth_reading(const std::string& file) {
        if (lower(file).ends_with(".xml"))
            return true;
        const auto start = first_bytes(file, 4096);
        const auto root = start.find("<cib");
        return root != std::string::npos && start.find('<') < 8 &&
               blanks.find(start[root + 4]) != std::string_view::npos;
    }

    void lint_file(const std::string& file) {
        const std::string name = file == "-" ? "<stdin>" : file;
        const Source source(name, file == "-" ? read_stream(STDIN_FILENO, name, config::largest_input)
                                              : read_file(file, config::largest_input));
        const auto cluster = config::read_cluster(source);
        for (const auto& finding :
             lint::check(cluster, [this](const std::string& agent) { return host_.learn_any(agent); })) {
            ++(finding.severity == lint::Severity::error ? errors_ : warnings_);
            output_ += reporter_.add(finding);
            if (output_.size() > 1U << 16U)
                flush();
        }
        ++checked_;
    }

    void note_unread(const InputError& error) {
        complain(program, mask_embedded(error.what()));
        unread_.push_back(error);
    }

    void flush() {
        delivered_ = print(output_) && delivered_;
        output_.clear();
    }

    runtime::Host host_;
    lint::Reporter& reporter_;
    std::string output_;
    bool delivered_ = true;
    std::vector<InputError> unread_;
    std::size_t checked_ = 0;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
};

bool wants_colour() {
    const char* refusal = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return ::isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') && terminal != nullptr &&
           std::string_view(terminal) != "dumb";
}

int run(std::span<char*> words) {
    using Value = const std::string&;
    std::string format = "text";
    std::optional<std::string> rule;
    Settings settings;
    const auto operands =
        parse_command_line(words,
                           {{"format", "text|json", "how findings are printed (default: text)",
                             [&](Value text) { format = text; }},
                            {"profiles", "DIR", "read site overlays from this folder",
                             [&](Value text) { settings.profile_folders.push_back(text); }},
                            {"explain", "RULE|all", "print a rule's page", [&](Value text) { rule = text; }}},
                           usage, epilogue);
    if (!operands)
        return 0;
    if (!is_one_of(format, "text json"))
        throw UsageError(fmt::format("there is no format '{}'; use text or json", format));
    if (rule && !operands->empty())
        throw UsageError("--explain takes no input");
    if (rule)
        return print(explain(*rule)) ? 0 : exit_unread;
    if (operands->empty())
        throw UsageError("name a file, a folder, or - for standard input");

    const auto reporter = format == "json" ? lint::json_reporter() : lint::text_reporter(wants_colour());
    Session session(settings, *reporter);
    for (const auto& operand : *operands)
        session.lint_operand(operand);
    return session.finish(format == "text");
}

} // namespace
} // namespace ocfkit::cli

int main(int argc, char** argv) {
    using namespace ocfkit::cli;
    prepare_process();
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
