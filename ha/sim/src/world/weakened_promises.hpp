#pragma once

// Ways to weaken the promises between peers. Like all planted bugs, they lie outside the engine:
// each forges or withholds events, so that the sound engine acts as the weakened one would.

#include <ocfkit/ha/engine.hpp>
#include <ocfkit/ha/sim.hpp>

namespace ocfkit::ha::sim {

class Node;
class World;

class WeakenedPromises {
public:
    WeakenedPromises(World& world, Node& node) : world_(world), node_(node) {}

    /// It may change the event, and returns those that are to follow it.
    std::vector<Event> on_event(Event& event);
    void on_commit(const Commit& commit);
    /// A promise that stands in for the message, which is then not sent.
    std::optional<Event> in_place_of(const SendToPeer& sent);

private:
    [[nodiscard]] const ByName<std::string>& stored_vouchers() const;
    [[nodiscard]] Event forged_promise(const std::string& voucher, const PeerMessage::Promise& promise) const;
    void promise_without_noting(PeerMessage& request);
    std::vector<Event> on_message(PeerMessage& message);
    void revive(CommitDone& done);

    World& world_;
    Node& node_;
    Milliseconds promises_until_{0};
    ByName<std::string> written_vouchers_;
    std::set<std::string> heard_; ///< while there was no store, and since the last revival
};

} // namespace ocfkit::ha::sim
