#pragma once

#include "judge/outage.hpp"
#include "world/agents.hpp"
#include "world/node.hpp"
#include "world/peer_network.hpp"
#include "world/replicas.hpp"

namespace ocfkit::ha::sim {

/// The nodes, their store and their operator. Its parts point at each other, so it never moves.
class World {
public:
    explicit World(const Scenario& scenario);
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    /// Lets the next thing happen. If none is due by `limit`, time goes there, and the result is false.
    bool advance(Milliseconds limit);
    void perform(const Phrase& phrase);

    Node& node(std::string_view name);
    [[nodiscard]] const Node& node(std::string_view name) const;
    /// Other than nodes that are off.
    [[nodiscard]] bool has_faults() const;
    [[nodiscard]] PlantedBug planted_bug() const { return scenario_.bug; }

    Agenda agenda;
    Truth truth;
    Store store{agenda};
    Agents agents;
    PeerNetwork peers;
    Replicas replicas{*this};
    OutageJudge outage{*this};
    std::deque<Node> nodes; ///< in the order of the hosts

private:
    struct Awaited {
        std::string id;
        Node* unplugged = nullptr;
    };

    void perform_on(Node& node, const Phrase& phrase);
    void end_faults();
    bool reaches_store();
    void apply(std::string_view name);
    void try_apply(std::string_view name);
    void give(Command command, Node* unplugged = nullptr);
    void await_confirmation(const Command& command);
    void collect_answers();

    const Scenario& scenario_;
    std::size_t commands_ = 0;
    std::vector<Awaited> awaited_;
};

} // namespace ocfkit::ha::sim
