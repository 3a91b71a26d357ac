#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/engine.hpp>

#include <map>

namespace ocfkit::ha {

/// Logs one error when the store begins to fail, whoever meets it, and one line at the end. For any thread.
class StoreHealth {
public:
    /// A lane, or else the reader.
    using User = std::optional<Lane>;

    StoreHealth(bool is_alone, Log& log) : is_alone_(is_alone), outage_(log) {}

    void note_failure(User user, std::string_view error);
    void note_success(User user);

private:
    bool is_alone_;
    std::mutex mutex_;
    Outage outage_;
    std::map<User, Instant> failing_;
};

} // namespace ocfkit::ha
