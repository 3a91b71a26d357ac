#pragma once

// The channel between the daemons, which does not pass through the store.

#include "random/random.hpp"
#include "scenario/scenario.hpp"
#include "world/agenda.hpp"

namespace ocfkit::ha::sim {

class PeerNetwork {
public:
    using Listener = std::function<void(const std::string& node, PeerMessage message)>;

    PeerNetwork(Agenda& agenda, Random random, Listener listener)
        : agenda_(agenda), random_(random), listener_(std::move(listener)) {}

    void send(SendToPeer sent);
    /// False if the phrase is not about this network.
    bool take(const Phrase& phrase);
    void end_faults() { faults_.clear(); }
    [[nodiscard]] bool has_faults() const { return !faults_.empty(); }

private:
    struct Faults {
        bool is_cut = false;
        bool is_flaky = false;
        Milliseconds delay{0};                     ///< of what it receives
        std::set<std::string, std::less<>> misses; ///< the nodes that its messages do not reach
    };

    [[nodiscard]] const Faults& faults_of(std::string_view node) const;

    Agenda& agenda_;
    Random random_;
    Listener listener_;
    ByName<Faults> faults_;
};

} // namespace ocfkit::ha::sim
