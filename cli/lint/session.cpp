#include "lint/session.hpp"

#include "common/terminal.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/lint/fix.hpp>

#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

using Kind = Task::Kind;

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<const Source*> sources_of(const Unit& unit) {
    std::vector<const Source*> sources;
    for (const auto& loaded : unit)
        sources.push_back(loaded.source.get());
    return sources;
}

} // namespace

Session::Session(Task task, lint::Context context, lint::Policy policy)
    : task_(std::move(task)), context_(std::move(context)), policy_(std::move(policy)),
      drawing_(task_.language), new_baseline_(task_.baseline_file) {}

lint::LintResult Session::judge(std::span<const Source* const> sources) {
    auto result = lint::check(sources, context_);
    policy_.apply(result);
    return result;
}

void Session::lint(Unit unit) {
    if (task_.kind == Kind::fix || task_.kind == Kind::diff)
        fix(std::move(unit));
    else
        take(judge(sources_of(unit)));
}

void Session::fix(Unit unit) {
    const bool only_shows = task_.kind == Kind::diff;
    const auto before = only_shows ? judge(sources_of(unit)) : lint::LintResult();
    std::vector<std::shared_ptr<const Source>> originals;
    for (auto& loaded : unit)
        originals.push_back(std::move(loaded.source));
    const auto fixed = lint::apply_fixes(
        originals, [this](auto sources) { return judge(sources); },
        [&](std::size_t at) { return only_shows || unit[at].is_editable; });
    for (std::size_t at = 0; at < originals.size(); ++at) {
        const auto& original = *originals[at];
        if (fixed.sources[at] == originals[at])
            continue;
        if (only_shows)
            output_ += lint::unified_diff(original, *fixed.sources[at], before);
        else if (read_file(original.name(), config::largest_input) != original.bytes())
            throw InputError(original.name(), 0, "it changed while it was being fixed, and is left as it is");
        else
            replace_file(original.name(), fixed.sources[at]->bytes());
    }
    const auto& name = originals.front()->name();
    for (const auto& change : only_shows ? std::vector<std::string>() : fixed.done)
        complain(program, mask_embedded(fmt::format("{}: fixed {}", name, change)));
    for (const auto& reason : fixed.left)
        complain(program, mask_embedded(fmt::format("{}: no fix for {}", name, reason)));
    if (!only_shows && !fixed.left.empty() && !unit.front().is_editable)
        complain(program,
                 fmt::format("{}: a compressed file is never changed; --diff shows the fixes", name));
    take(only_shows ? before : fixed.result);
}

void Session::take(const lint::LintResult& result) {
    files_ += result.cluster->sources.size();
    for (const auto& finding : result.findings)
        take(finding);
    if (task_.kind == Kind::draw)
        drawing_.add(result);
}

void Session::take(const lint::Finding& finding) {
    if (!finding.is_open()) {
        ++(finding.suppression == lint::Finding::Suppression::waiver ? waived_ : in_baseline_);
    } else if (task_.kind == Kind::write_baseline) {
        new_baseline_.add(finding);
        ++in_baseline_;
    } else {
        ++(finding.severity == lint::Severity::error ? errors_ : warnings_);
        if (task_.reporter)
            output_ += task_.reporter->add(finding);
    }
    if (output_.size() > 1U << 16U)
        flush();
}

void Session::note_unread(const InputError& error) {
    complain(program, mask_embedded(error.what()));
    unread_.push_back(error);
}

std::string Session::summary() const {
    return fmt::format("{} checked: {}, {}{}{}\n", counted(files_, "file"), counted(errors_, "error"),
                       counted(warnings_, "warning"), waived_ > 0 ? fmt::format(", {} waived", waived_) : "",
                       in_baseline_ > 0 ? fmt::format(", {} in the baseline", in_baseline_) : "");
}

int Session::finish() {
    // What could not be read might have used a waiver, and belongs in a baseline.
    if (unread_.empty() && task_.kind == Kind::write_baseline)
        replace_file(task_.baseline_file, new_baseline_.text());
    else if (unread_.empty())
        for (const auto& finding : policy_.unused_waivers())
            take(finding);
    if (task_.reporter)
        output_ += task_.reporter->finish(unread_);
    if (task_.kind == Kind::draw)
        output_ += drawing_.text();
    if (task_.with_summary && files_ > 0)
        output_ += summary();
    flush();
    if (!delivered_)
        complain(program, "cannot write the report");
    return !unread_.empty() || !delivered_ ? exit_unread : errors_ > 0 ? exit_errors : 0;
}

void Session::flush() {
    delivered_ = print(output_) && delivered_;
    output_.clear();
}

} // namespace ocfkit::cli
