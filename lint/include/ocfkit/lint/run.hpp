#pragma once

// A whole run of the linter, from the names of files and folders to its output.

#include <ocfkit/lint/policy.hpp>
#include <ocfkit/lint/report.hpp>

namespace ocfkit::lint {

struct Task {
    enum class Kind : std::uint8_t { report, fix, diff, draw, write_baseline };

    Kind kind = Kind::report;
    std::vector<std::string> inputs;    ///< files, folders, or "-" for standard input
    bool one_cluster = false;           ///< all inputs together are one cluster
    bool sifts = false;                 ///< a named file is treated as one that was found in a folder
    bool is_strict = false;             ///< each gap in the coverage gets a note
    std::unique_ptr<Reporter> reporter; ///< null to print no findings
    Drawing::Language language = Drawing::Language::dot;
    std::string new_baseline_file;
};

struct Output {
    std::function<void(std::string_view)> print; ///< the next stretch of the report, diff or graph
    std::function<void(std::string_view)> note;  ///< one line about what was fixed, skipped or not read
};

struct Totals {
    std::size_t files = 0;
    std::size_t unread = 0; ///< inputs that could not be read, and so were not checked
    std::size_t errors = 0;
    std::size_t warnings = 0;
    std::size_t waived = 0;
    std::size_t in_baseline = 0;
    Coverage coverage;

    /// A line such as "2 files checked: 1 error, 0 warnings", and a line for the coverage.
    [[nodiscard]] std::string text() const;
};

/// Does the task for one cluster after another. One that cannot be read does not stop the rest.
Totals run(Task task, const Context& context, Policy policy, const Output& output);

/// A cluster's files, and the result that points into them.
struct CheckedFiles {
    std::vector<config::Loaded> files;
    LintResult result;
};

/// Checks the files as one cluster, and applies the waivers in their own text. Throws InputError.
CheckedFiles check_files(std::span<const std::string> paths, const Context& context);

} // namespace ocfkit::lint
