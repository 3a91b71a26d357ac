#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/state_file.hpp>

namespace ocfkit::ha {

/// The calls of Pacemaker's tools that got no answer on this node. Safe to use from any thread.
class UnansweredCalls {
public:
    using Show = std::function<void(std::vector<Problem>)>;

    UnansweredCalls(std::string node, Log& log) : node_(std::move(node)), log_(log) {}

    /// It must not wait.
    void show_with(Show show);
    /// The words of a ToolRequest.
    void note(const Fields& words);
    /// Forgets those of a service that is removed or cleaned up.
    void follow(const View& view);

private:
    struct Entry {
        std::string service;
        Problem problem;
    };

    void show();

    std::string node_;
    Log& log_;
    std::mutex mutex_;
    Show show_;
    ByName<Entry> entries_; ///< by agent and call
};

} // namespace ocfkit::ha
