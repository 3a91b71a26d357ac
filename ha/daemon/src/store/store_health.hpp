#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/engine.hpp>

#include <map>
#include <set>

namespace ocfkit::ha {

/// Logs one error when the store begins to fail, whoever meets it, and one line at the end. A cause that
/// needs the operator is logged even if the outage began otherwise. For any thread.
class StoreHealth {
public:
    /// A lane, or else the reader.
    using User = std::optional<Lane>;

    StoreHealth(bool is_alone, Log& log) : is_alone_(is_alone), log_(log) {}

    void note_failure(User user, const Problem& problem);
    void note_success(User user);
    /// The latest of this outage, unless only an earlier one has a remedy. Empty while the store works.
    [[nodiscard]] Problem fault();

private:
    bool is_alone_;
    Log& log_;
    std::mutex mutex_;
    std::set<std::string> remedies_; ///< of the errors logged in this outage
    std::map<User, Instant> failing_;
    Problem fault_;
    Instant fault_at_{0};
};

} // namespace ocfkit::ha
