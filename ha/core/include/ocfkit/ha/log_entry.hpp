#pragma once

#include <ocfkit/deployment/deployment.hpp>

namespace ocfkit::ha {

/// What a log entry means for the timeline of an incident. It is only shown.
struct Milestone {
    enum class Kind : std::uint8_t {
        none, ///< also for a word of a later release

        // Of a node.
        silent,
        fencing,
        fencing_failed,
        fenced,
        joined,

        // Of a service.
        stranded, ///< on a node that is being fenced
        moving,
        left, ///< the source of its move has stopped it
        stopped,
        running,
        held,
        failed,
        repaired, ///< in place, so the master has no part in it
    };

    Kind kind = Kind::none;
    std::string node;        ///< which it is about, if not the one that logs it
    std::string origin;      ///< the node that a service moves from, or is recovered from
    Milliseconds silence{0}; ///< of a node that is silent or to be fenced, since its last heartbeat

    bool operator==(const Milestone&) const = default;
};

/// A decision or an observation, for the log.
struct LogEntry {
    enum class Level : std::uint8_t { info, warning, error };

    Level level = Level::info;
    std::string service; ///< empty if it is about a node or the cluster
    std::string text;    ///< says why, and does not repeat the service's name
    Milestone milestone;
    /// Of the store, as the engine knew it then. It orders the entries of nodes whose clocks differ.
    std::int64_t revision = 0;
};

} // namespace ocfkit::ha
