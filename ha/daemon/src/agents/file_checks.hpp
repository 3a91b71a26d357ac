#pragma once

#include "host/worker.hpp"
#include "telemetry/log.hpp"

#include <functional>

namespace ocfkit::ha {

/// Finds the secrets and alert programs that this node lacks, before the day on which one is needed. No call
/// waits. It lives until the process ends.
class FileChecks {
public:
    using Show = std::function<void(std::vector<Problem>)>;

    FileChecks(std::string node, Log& log, Show show)
        : node_(std::move(node)), log_(log), show_(std::move(show)) {}

    /// For the engine's thread, with each view's.
    void follow(const std::shared_ptr<const Configuration>& configuration);
    void check_again();

private:
    void check();

    std::string node_;
    Log& log_;
    Show show_;
    std::shared_ptr<const Configuration> followed_;
    // The worker's own:
    std::shared_ptr<const Deployment> deployment_;
    std::vector<Problem> problems_;
    Worker worker_{"file-check"};
};

} // namespace ocfkit::ha
