#pragma once

#include "lint/inputs.hpp"

#include <ocfkit/lint/policy.hpp>
#include <ocfkit/lint/report.hpp>

namespace ocfkit::cli {

inline constexpr std::string_view program = "ocf-lint";
inline constexpr int exit_errors = 1;
inline constexpr int exit_unread = 2;

struct Task {
    enum class Kind : std::uint8_t { report, fix, diff, draw, write_baseline };

    Kind kind = Kind::report;
    std::unique_ptr<lint::Reporter> reporter;
    bool with_summary = false;
    lint::Drawing::Language language = lint::Drawing::Language::dot;
    std::string baseline_file;
};

/// Does the task for one cluster after another. One that cannot be read does not stop the rest.
class Session {
public:
    Session(Task task, lint::Context context, lint::Policy policy);

    /// Throws InputError.
    void lint(Unit unit);
    void note_unread(const InputError& error);
    /// The exit status.
    int finish();

private:
    lint::LintResult judge(std::span<const Source* const> sources);
    void fix(Unit unit);
    void take(const lint::LintResult& result);
    void take(const lint::Finding& finding);
    [[nodiscard]] std::string summary() const;
    void flush();

    Task task_;
    lint::Context context_;
    lint::Policy policy_;
    lint::Drawing drawing_;
    lint::Baseline new_baseline_;
    std::string output_;
    bool delivered_ = true;
    std::vector<InputError> unread_;
    std::size_t files_ = 0;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
    std::size_t waived_ = 0;
    std::size_t in_baseline_ = 0;
};

} // namespace ocfkit::cli
