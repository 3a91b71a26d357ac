#pragma once

// Which nodes are there, judged by the heartbeats that this node has seen, on its own clock.
//
// `is_member` and `is_overdue` are guesses: a wrong one costs a needless fencing, and no data. `is_down` is a
// proof, because services are started elsewhere on the strength of it.

#include <ocfkit/ha/engine.hpp>

#include <utility>

namespace ocfkit::ha {

class FailureDetector {
public:
    struct NodeLiveness {
        bool is_member = false;
        bool is_overdue = false;
        bool is_down = false;
        Revision session = 0;
        Revision report = 0;

        bool operator==(const NodeLiveness&) const = default;
    };

    explicit FailureDetector(const EngineSettings& settings) : settings_(settings) {}

    /// The view has a configuration. It is due for each new view, and at `next_wake`.
    void update(const View& view, Instant now);

    [[nodiscard]] const NodeLiveness& liveness(std::string_view node) const;
    /// Rises whenever a liveness changes.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    /// When the next deadline will surely have passed.
    [[nodiscard]] Instant next_wake() const { return wake_; }
    /// How long a node has been silent while this one was heard. Time in which this one was cut off, or has
    /// only just returned, is no evidence.
    [[nodiscard]] Milliseconds silence_of(std::string_view node) const;
    [[nodiscard]] Milliseconds unchanged_for(std::string_view node, Instant now) const;
    [[nodiscard]] bool hears_itself(Instant now) const;
    /// The current reports of the other members.
    [[nodiscard]] ByName<std::shared_ptr<const Report>> peers(const View& view) const;

private:
    struct Entry {
        Revision heartbeat = 0;
        Instant seen_at{0};      ///< when that heartbeat was first seen, so not before it was sent
        bool has_beaten = false; ///< the first that is seen may be of any age
        bool was_open = false;
        NodeLiveness liveness;
    };

    void listen(const std::string& node, const View& view, Instant now);
    NodeLiveness judge(const std::string& node, const Entry& entry, const View& view, Instant now);
    [[nodiscard]] bool is_in_grace() const { return heard_at_ - heard_since_ < timing_.grace(); }

    const EngineSettings& settings_;
    ByName<Entry> entries_;
    Timing timing_;
    Instant heard_at_{0};    ///< when it last saw a new heartbeat of its own
    Instant heard_since_{0}; ///< since when it has seen them without a gap
    bool was_heard_ = false;
    Instant wake_ = never;
    std::uint64_t version_ = 0;
};

/// The part of a token that all daemons of one host share.
std::string_view host_of(std::string_view token);
/// Whether the manager status has the node online, or in maintenance.
bool is_listed_as_member(const View& view, std::string_view node);
bool has_current_report(const View& view, std::string_view node);

} // namespace ocfkit::ha
