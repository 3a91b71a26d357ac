#include "reporter.hpp"

#include <ocfkit/base/assert.hpp>

namespace ocfkit::ha {

Report report_of(Report head, const Lrm& lrm) {
    head.services = lrm.reports();
    head.failures = lrm.failures();
    return head;
}

void Reporter::observe(const View& view) {
    if (view.revision >= revision_)
        revision_ = entry_of(view.reports, key_.name).revision;
}

void Reporter::finish(const CommitDone& done, Instant now) {
    OCFKIT_ASSERT(is_committing_, "an answer on the report's lane is to a commit that is under way");
    is_committing_ = false;
    has_failed_ = done.outcome == CommitOutcome::unknown;
    if (done.outcome == CommitOutcome::committed) {
        revision_ = std::max(revision_, done.revision);
        return;
    }
    is_stale_ = true;
    next_try_ = now + (has_failed_ ? patience_ : patience_ / 10);
}

void Reporter::act(const Report& head, const Lrm& lrm, const Timing& timing, Instant now,
                   std::vector<Effect>& effects) {
    if (head != head_ || lrm.reports_version() != services_version_) {
        head_ = head;
        services_version_ = lrm.reports_version();
        is_stale_ = true;
    }
    patience_ = timing.heartbeat();
    wake_ = never;
    if (!is_stale_ || is_committing_)
        return;
    if (now < next_try_) {
        wake_ = next_try_;
        return;
    }
    const auto report = std::make_shared<const Report>(report_of(head, lrm));
    // Every node reads each report, so a large one is written less often.
    const Milliseconds weight(report->services.size());
    next_try_ = now + weight / 4;
    is_stale_ = false;
    is_committing_ = true;
    // The precondition keeps a write that was given up from landing on a later one.
    effects.emplace_back(
        Commit{Lane::report, {{{key_, revision_}}, {{key_, report}}}, timing.request() + weight});
}

} // namespace ocfkit::ha
