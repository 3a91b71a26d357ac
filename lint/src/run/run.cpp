#include <ocfkit/lint/run.hpp>

#include "inputs.hpp"
#include "report/wording.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/secrets.hpp>
#include <ocfkit/lint/fix.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <fmt/core.h>
#include <utility>

namespace ocfkit::lint {
namespace {

using Kind = Task::Kind;

constexpr std::size_t most_buffered = 64U << 10U;

/// A fix can span files, so all are written, or none.
void write_back(std::span<const std::shared_ptr<const Source>> originals, const FixResult& fixed) {
    std::vector<const Source*> written;
    try {
        for (std::size_t at = 0; at < originals.size(); ++at) {
            const auto& original = *originals[at];
            if (fixed.sources[at] == originals[at])
                continue;
            if (read_file(original.name(), config::largest_input) != schema::encode(original))
                throw InputError(original.name(), 0,
                                 "it changed while it was being fixed, and is left as it is");
            replace_file(original.name(), schema::encode(*fixed.sources[at]));
            written.push_back(&original);
        }
    } catch (const std::exception&) {
        for (const auto* original : written)
            replace_file(original->name(), schema::encode(*original));
        throw;
    }
}

class Session {
public:
    Session(Task task, const Context& context, Policy policy, const Output& output)
        : task_(std::move(task)), context_(context), policy_(std::move(policy)), output_(output),
          drawing_(task_.language), new_baseline_(task_.new_baseline_file) {}

    Totals run() {
        InputCollector collector({[this](ClusterFiles files) { lint_cluster(std::move(files)); },
                                  [this](const InputError& error) { note_unread(error); },
                                  [this](const InputError& error) { note_skipped(error); }},
                                 policy_.clusters, task_.one_cluster, task_.sifts);
        for (const auto& input : task_.inputs)
            collector.add(input);
        collector.finish();
        finish();
        return totals_;
    }

private:
    LintResult check_with_policy(std::span<const Source* const> sources) {
        auto result = check(sources, context_);
        policy_.apply(result);
        return result;
    }

    void lint_cluster(ClusterFiles files) {
        if (task_.kind == Kind::fix || task_.kind == Kind::diff)
            fix_cluster(std::move(files));
        else
            report(check_with_policy(sources_of(files)));
    }

    void fix_cluster(ClusterFiles files) {
        const bool only_shows = task_.kind == Kind::diff;
        const auto before = only_shows ? check_with_policy(sources_of(files)) : LintResult();
        std::vector<std::shared_ptr<const Source>> originals;
        for (auto& loaded : files)
            originals.push_back(std::move(loaded.source));
        const auto fixed = apply_fixes(
            originals, [this](auto sources) { return check_with_policy(sources); },
            [&](std::size_t at) { return only_shows || files[at].is_editable; });
        if (!only_shows)
            write_back(originals, fixed);
        for (std::size_t at = 0; at < originals.size(); ++at)
            if (only_shows && fixed.sources[at] != originals[at])
                buffer_ += unified_diff(*originals[at], *fixed.sources[at], before);
        const auto& name = originals.front()->name();
        if (!only_shows)
            for (const auto& change : fixed.done)
                note(fmt::format("{}: fixed {}", name, change));
        for (const auto& reason : fixed.left)
            note(fmt::format("{}: no fix for {}", name, reason));
        if (!only_shows && !fixed.left.empty() && !files.front().is_editable)
            note(fmt::format("{}: a compressed file is never changed; --diff shows the fixes", name));
        report(only_shows ? before : fixed.result);
    }

    void report(const LintResult& result) {
        // Several clusters may share the files that lie beside them.
        const auto& sources = result.cluster->sources;
        for (const auto* source : sources)
            if (source == sources.front() || shared_.insert(source->name()).second)
                ++totals_.files;
        totals_.coverage.add(result);
        if (policy_.baseline)
            policy_.baseline->note_checked(result);
        for (const auto& finding : result.findings)
            if (const auto place = finding.place();
                place.source == sources.front() ||
                shared_.insert(fmt::format("{}:{}: {}", place.source->name(), place.offset, finding.message))
                    .second)
                report(finding);
        if (task_.kind == Kind::draw)
            drawing_.add(result);
    }

    void report(const Finding& finding) {
        if (!finding.is_open()) {
            ++(finding.suppression == Finding::Suppression::waiver ? totals_.waived : totals_.in_baseline);
        } else if (task_.kind == Kind::write_baseline) {
            new_baseline_.add(finding);
            ++totals_.in_baseline;
        } else {
            ++(finding.severity == Severity::error ? totals_.errors : totals_.warnings);
            if (task_.reporter)
                buffer_ += task_.reporter->add(finding);
        }
        if (buffer_.size() > most_buffered)
            output_.print(std::exchange(buffer_, {}));
    }

    void note(const std::string& message) const { output_.note(mask_embedded(message)); }

    void note_unread(const InputError& error) {
        note(error.what());
        unread_.push_back(error);
        ++totals_.unread;
    }

    void note_skipped(const InputError& why) {
        note(fmt::format("skipped {}", why.what()));
        totals_.coverage.add_skipped(why);
    }

    void finish() {
        const auto& coverage = totals_.coverage;
        if (task_.is_strict)
            for (const auto* gaps : {&coverage.without_profile, &coverage.not_followed})
                for (const auto& gap : *gaps)
                    note(fmt::format("{}:{}: not checked: {}", gap.file, gap.line, gap.reason));
        // What could not be read might have used a waiver, and belongs in a baseline.
        if (unread_.empty() && task_.kind == Kind::write_baseline)
            replace_file(task_.new_baseline_file, new_baseline_.text());
        else if (unread_.empty())
            for (const auto& finding : policy_.unused_waivers())
                report(finding);
        if (task_.reporter)
            buffer_ += task_.reporter->finish(unread_, coverage);
        if (task_.kind == Kind::draw)
            buffer_ += drawing_.text();
        output_.print(buffer_);
    }

    Task task_;
    const Context& context_;
    Policy policy_;
    const Output& output_;
    Drawing drawing_;
    Baseline new_baseline_;
    std::string buffer_;
    std::vector<InputError> unread_;
    std::set<std::string> shared_; ///< such files, and the findings in them, once they are reported
    Totals totals_;
};

} // namespace

std::string Totals::text() const {
    return fmt::format("{} checked: {}, {}{}{}\n{}\n", counted(files, "file"), counted(errors, "error"),
                       counted(warnings, "warning"), waived > 0 ? fmt::format(", {} waived", waived) : "",
                       in_baseline > 0 ? fmt::format(", {} in the baseline", in_baseline) : "",
                       coverage.text());
}

Totals run(Task task, const Context& context, Policy policy, const Output& output) {
    return Session(std::move(task), context, std::move(policy), output).run();
}

CheckedFiles check_files(std::span<const std::string> paths, const Context& context) {
    auto files = load_all(paths);
    auto result = check(sources_of(files), context);
    Policy().apply(result);
    return {std::move(files), std::move(result)};
}

} // namespace ocfkit::lint
