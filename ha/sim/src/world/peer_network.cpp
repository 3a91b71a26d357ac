#include "world/peer_network.hpp"

namespace ocfkit::ha::sim {

using namespace std::chrono_literals;

const PeerNetwork::Faults& PeerNetwork::faults_of(std::string_view node) const {
    static const Faults none;
    const auto found = faults_.find(node);
    return found == faults_.end() ? none : found->second;
}

void PeerNetwork::send(SendToPeer sent) {
    const auto& from = faults_of(sent.message.node);
    const auto& to = faults_of(sent.node);
    if (from.is_cut || to.is_cut || from.misses.contains(sent.node))
        return;
    const auto pass = [&](SendToPeer copy, Milliseconds longest) {
        agenda_.after(to.delay + random_.between(1ms, longest), [this, copy = std::move(copy)]() mutable {
            listener_(copy.node, std::move(copy.message));
        });
    };
    if (from.is_flaky || to.is_flaky) {
        if (random_.chance(20))
            pass(sent, random_.one_of<Milliseconds>({2s, 40s}));
        if (random_.chance(30))
            return;
    }
    pass(std::move(sent), 4ms);
}

bool PeerNetwork::take(const Phrase& phrase) {
    switch (phrase.verb) {
    case Verb::cut_peers: faults_[phrase.node].is_cut = true; return true;
    case Verb::cut_peer: faults_[phrase.node].misses.insert(phrase.word); return true;
    case Verb::delay_peers: faults_[phrase.node].delay = phrase.duration; return true;
    case Verb::flaky_peers: faults_[phrase.node].is_flaky = true; return true;
    case Verb::heal_peers: faults_.erase(phrase.node); return true;
    default: return false;
    }
}

} // namespace ocfkit::ha::sim
