#pragma once

#include "failure_detector.hpp"

namespace ocfkit::ha {

/// Two hosts under one name would each take the other's services for their own. So the second waits until the
/// first is surely down. The first may run on by promises for as long as its session lists vouchers.
class NameWatch {
public:
    NameWatch(const EngineSettings& settings, const FailureDetector& detector)
        : settings_(settings), detector_(detector) {}

    /// `session` is the one under this node's name, or null.
    void check(const Session* session, const View& view, Instant now, std::vector<Effect>& effects);
    [[nodiscard]] bool is_taken() const { return is_taken_; }

private:
    [[nodiscard]] bool may_be_in_use_elsewhere(const Session& session, const View& view, Instant now) const;

    const EngineSettings& settings_;
    const FailureDetector& detector_;
    bool is_taken_ = false;
};

} // namespace ocfkit::ha
