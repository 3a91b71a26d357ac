#pragma once

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

/// `head` is the report but for its services and their failures.
Report report_of(Report head, const Lrm& lrm);

/// Keeps the node's stored report up to date, with one write at a time and none while nothing changes.
class Reporter {
public:
    explicit Reporter(std::string node) : key_{Key::Kind::report, std::move(node)} {}

    void observe(const View& view);
    void finish(const CommitDone& done, Instant now);
    void act(const Report& head, const Lrm& lrm, const Timing& timing, Instant now,
             std::vector<Effect>& effects);

    /// In place of `act`.
    void hold_back() {
        wake_ = never;
        has_failed_ = true;
    }

    /// Nothing is left to write, or the store does not take it.
    [[nodiscard]] bool has_done_all_it_can() const { return !is_committing_ && (!is_stale_ || has_failed_); }
    [[nodiscard]] Instant next_wake() const { return wake_; }

private:
    Key key_;
    Revision revision_ = 0;
    Report head_;
    std::uint64_t services_version_ = 0;
    bool is_stale_ = true;
    bool is_committing_ = false;
    bool has_failed_ = false;
    Milliseconds patience_{0};
    Instant next_try_ = Instant::min();
    Instant wake_ = never;
};

} // namespace ocfkit::ha
