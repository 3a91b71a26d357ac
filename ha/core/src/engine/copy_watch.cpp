#include "copy_watch.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds longest_between_tests{10'000};
/// While a question is open. Until a copy is known to have caught up, nothing can fail over to it.
constexpr Milliseconds longest_between_urgent_tests{2'000};
constexpr std::size_t most_tests_at_once = 8;

const CopyRecord& copy_record_in(const View& view, const std::string& service) {
    static const CopyRecord none;
    if (!view.copies.value)
        return none;
    const auto found = view.copies.value->services.find(service);
    return found == view.copies.value->services.end() ? none : found->second;
}

std::string stored_mark(const View& view, const std::string& node, const std::string& service) {
    const auto& report = entry_of(view.reports, node).value;
    return report ? report->copy_of(service).run : std::string();
}

} // namespace

void CopyWatch::configure(const std::shared_ptr<const Deployment>& deployment) {
    auto before = std::exchange(watched_, {});
    for (const auto& [name, service] : deployment->services) {
        if (service.kind != ServiceKind::promotable && !service.promotes_all)
            continue;
        auto& watched = watched_[name] = std::move(before[name]);
        watched.has_record = !service.promotes_all;
        watched.tested.clear();
        watched.interval = longest_between_tests;
        for (const auto at : service.resources)
            if (const auto& resource = deployment->resources[at];
                resource.is_promotable && resource.sync_test) {
                watched.tested.emplace_back(deployment, &resource);
                if (resource.monitor_interval.count() > 0)
                    watched.interval = std::min(watched.interval, resource.monitor_interval);
            }
        if (watched.tested.empty() != (watched.report.finding.verdict == SyncVerdict::untested))
            forget_tests(watched);
    }
}

void CopyWatch::forget_tests(Watched& watched) {
    watched.report = {.run = std::move(watched.report.run)};
    if (!watched.tested.empty())
        watched.report.finding = {SyncVerdict::unknown, "it has not been tested yet"};
    watched.begun.reset();
    watched.test = 0;
}

/// The master sees only some of a node's reports, so a stop must leave a trace in all later ones. That is the
/// mark, CopyReport::run. Suppose that a copy could start before its new mark was stored:
///
///  1. The copy on n2 stops and starts again while n1 writes. No report of n2 reaches the store.
///  2. n2's daemon restarts, finds the copy running, and reports that.
///  3. n1 fails. The master has never seen the copy away, and promotes it.
///
/// So the start waits for the store (`unannounced`), and the next daemon carries the stored mark on.
void CopyWatch::keep_mark(const std::string& name, Watched& watched, const View& view, const Lrm& lrm) {
    if (watched.report.run.empty())
        watched.report.run = stored_mark(view, settings_.node, name);
    const auto reported = lrm.reports().find(name);
    const bool is_reported = reported != lrm.reports().end();
    if (is_reported && reported->second.copy_runs)
        watched.has_run = true;
    else if (!(is_reported && reported->second.is_probing) && std::exchange(watched.has_run, false))
        watched.report.run = digest(fmt::format("{} {}", settings_.token, ++last_mark_));
}

void CopyWatch::finish(const CopyTested& done, Instant now, std::vector<Effect>& effects) {
    const auto test = under_way_.extract(done.id);
    const auto found = test.empty() ? watched_.end() : watched_.find(test.mapped());
    if (found == watched_.end() || found->second.test != done.id)
        return;
    auto& watched = found->second;
    for (const auto& warning : done.finding.warnings)
        if (std::ranges::count(watched.report.finding.warnings, warning) == 0)
            effects.emplace_back(LogEntry{LogEntry::Level::warning, found->first,
                                          fmt::format("{}. Remedy: {}", warning.text, warning.remedy)});
    watched.report.finding = done.finding;
    watched.report.answers = watched.begun.value_or(Circumstances{}).question;
    watched.test = 0;
    watched.tested_at = now;
}

void CopyWatch::test_if_due(const std::string& name, Watched& watched, Circumstances present, bool is_urgent,
                            Instant now, std::vector<Effect>& effects) {
    if (watched.test != 0 || under_way_.size() >= most_tests_at_once)
        return;
    const auto due = watched.tested_at + (is_urgent ? std::min(watched.interval, longest_between_urgent_tests)
                                                    : watched.interval);
    if (watched.begun == present && now < due) {
        wake_ = std::min(wake_, due);
        return;
    }
    watched.begun = present;
    under_way_[watched.test = ++last_id_] = name;
    effects.emplace_back(TestCopy{watched.test, watched.tested});
}

void CopyWatch::act(const View& view, const Lrm& lrm, Instant now, Report& head,
                    std::vector<Effect>& effects) {
    wake_ = never;
    head.tracks_copies = true;
    std::erase_if(head.copies, [&](const auto& entry) { return !watched_.contains(entry.first); });
    for (auto& [name, watched] : watched_) {
        if (watched.has_record)
            keep_mark(name, watched, view, lrm);
        const auto& record = copy_record_in(view, name);
        const auto reported = lrm.reports().find(name);
        const auto is_open = [](const auto& entry) { return entry.second.asked != 0; };
        if (reported == lrm.reports().end() || !reported->second.copy_runs || reported->second.is_probing)
            forget_tests(watched);
        else if (watched.tested.empty())
            watched.report.answers = record.question;
        else
            test_if_due(name, watched, {record.question, reported->second.is_active},
                        std::ranges::any_of(record.copies, is_open), now, effects);
        head.copies[name] = watched.report;
    }
}

/// The master of an earlier release never names another source, so under it any copy that is not behind will
/// do.
std::set<std::string> CopyWatch::withheld(const View& view) const {
    const auto* masters =
        view.master.value ? entry_of(view.reports, view.master.value->node).value.get() : nullptr;
    const bool is_kept = masters == nullptr || masters->tracks_copies;
    std::set<std::string> services;
    for (const auto& [name, watched] : watched_)
        if (const auto& record = copy_record_in(view, name);
            watched.has_record && (is_kept ? !record.source.empty() && record.source != settings_.node
                                           : record.is_behind(settings_.node)))
            services.insert(name);
    return services;
}

std::set<std::string> CopyWatch::unannounced(const View& view) const {
    std::set<std::string> services;
    for (const auto& [name, watched] : watched_)
        if (!settings_.is_alone && watched.has_record &&
            (watched.has_run || watched.report.run != stored_mark(view, settings_.node, name)))
            services.insert(name);
    return services;
}

} // namespace ocfkit::ha
