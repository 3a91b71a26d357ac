#pragma once

#include "host/inbox.hpp"
#include "host/worker.hpp"
#include "telemetry/log.hpp"

namespace ocfkit::ha {

/// Finds the faults of fence agents before the day on which one is needed. No call waits. It lives until the
/// process ends.
class FenceAgentChecks {
public:
    FenceAgentChecks(std::string node, Inbox& inbox, Log& log)
        : node_(std::move(node)), inbox_(inbox), log_(log) {}

    /// For the engine's thread, with each view's.
    void follow(const std::shared_ptr<const Configuration>& configuration);
    /// Looks again at the agents that could not be run, since they may have been installed.
    void retry();

private:
    void check();

    std::string node_;
    Inbox& inbox_;
    Log& log_;
    std::shared_ptr<const Configuration> followed_;
    // The worker's own:
    std::shared_ptr<const Deployment> deployment_;
    ByName<std::string> faults_;
    bool may_mend_ = false;
    Worker worker_{"fence-check"};
};

} // namespace ocfkit::ha
