#pragma once

// One node's side of the peers' channel: whom it lists as vouchers, what it says, and when it promises.

#include "failure_detector.hpp"
#include "membership.hpp"

namespace ocfkit::ha {

class PeerTalk {
public:
    PeerTalk(const EngineSettings& settings, FailureDetector& detector, Membership& membership)
        : settings_(settings), detector_(detector), membership_(membership) {}

    // Each view has a configuration.

    void hear(const PeerMessage& message, const View& view, Instant now, std::vector<Effect>& effects);
    /// It is due after each update of the failure detector.
    void choose_vouchers(const View& view);
    /// After the membership's turn.
    void act(const View& view, bool may_ask, Instant now, std::vector<Effect>& effects);

    [[nodiscard]] const ByName<std::string>& wanted_vouchers() const { return wanted_vouchers_; }
    [[nodiscard]] PeerStatus status(Instant now) const;
    [[nodiscard]] Instant next_wake() const { return wake_; }

private:
    [[nodiscard]] PeerMessage greeting() const;
    void answer(const PeerMessage& request, const View& view, Instant now, std::vector<Effect>& effects);

    const EngineSettings& settings_;
    FailureDetector& detector_;
    Membership& membership_;
    ByName<std::string> wanted_vouchers_;
    std::vector<std::string> without_address_;
    Instant sent_at_ = Instant::min();
    Instant wake_ = never;
};

} // namespace ocfkit::ha
