#pragma once

// When the master runs a node's fence agent, and what has come of it.

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

class FenceAttempts {
public:
    struct Outcome {
        std::uint64_t epoch = 0; ///< it speaks of that session alone
        bool is_off = false;
        std::string failure;
    };

    /// For each view that another master may be acting on.
    void watch_others(const View& view, Instant now);
    /// The node's session has ended, in this epoch. Returns when to call again.
    Instant pursue(const NodeSettings& node, std::uint64_t epoch, Instant now, std::vector<Effect>& effects);
    void finish(const FenceAgentDone& done, Instant now, std::vector<Effect>& effects);
    /// Nothing if no run was for that session.
    [[nodiscard]] const Outcome* outcome(std::string_view node, std::uint64_t epoch) const;

private:
    enum class Activity : std::uint8_t { none, asking, fencing };

    struct Attempt {
        Outcome outcome;
        Activity activity = Activity::none;
        std::optional<Instant> unsettled;    ///< when a run that may yet take effect was last possible
        std::optional<Milliseconds> timeout; ///< as the agent last said
    };

    ByName<Attempt> attempts_;
};

} // namespace ocfkit::ha
