#pragma once

#include <ocfkit/base/duration.hpp>

namespace ocfkit::ha::sim {

class Node;
class World;

/// While all members hear each other, a loss of the store must cost none of them its right to work.
class OutageJudge {
public:
    explicit OutageJudge(const World& world) : world_(world) {}

    /// The store is about to lose its quorum.
    void begin();
    /// The store is about to regain it.
    void end();
    /// Something else has struck a node, its links or the cluster.
    void disturb();
    /// After each step of the node's engine. Throws Failure.
    void check(const Node& node);

private:
    [[nodiscard]] bool has_failed_stop() const;

    const World& world_;
    Milliseconds disturbed_at_{0};
    bool applies_ = false;
};

} // namespace ocfkit::ha::sim
