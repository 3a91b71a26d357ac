#include "random/peer_faults.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::sim {
namespace {

using namespace std::chrono_literals;

class PeerFaults {
public:
    PeerFaults(TimedLines& lines, const std::vector<std::string>& nodes, Milliseconds unit, Random& random)
        : lines_(lines), nodes_(nodes), unit_(unit), random_(random) {}

    void add_episode() {
        const auto anchor = random_.pick(lines_).first;
        const auto offset = near();
        now_ = random_.chance(50) ? anchor + offset : std::max(anchor - offset, 0ms);
        if (random_.chance(20))
            return strike_channel(now_);
        const auto end = now_ + random_.between(0ms, random_.one_of({unit_ / 2, unit_ * 3 / 2, unit_ * 3}));
        if (random_.chance(45))
            lose_quorum(end);
        else
            lose_store_one_by_one(end);
        while (random_.chance(40))
            strike_channel(random_.chance(50) ? random_.between(now_, end) : end);
    }

private:
    Milliseconds near() {
        return random_.between(0ms, random_.one_of({40ms, 600ms, unit_ / 4, unit_ * 3 / 4}));
    }

    void lose_quorum(Milliseconds end) {
        lines_.emplace(now_, "lose-quorum");
        lines_.emplace(end, "regain-quorum");
        if (random_.chance(60))
            return;
        const auto node = random_.pick(nodes_);
        lines_.emplace(random_.between(now_, end), random_.one_of({"partition ", "stall "}) + node);
        lines_.emplace(end + random_.between(0ms, 2 * unit_), "heal " + node);
    }

    /// Some nodes keep the store, or have it back long before the others.
    void lose_store_one_by_one(Milliseconds end) {
        for (const auto& node : nodes_) {
            if (random_.chance(15))
                continue;
            const bool waits = random_.chance(20);
            const std::string fault = waits ? random_.one_of({"partition", "lose-answers"})
                                            : random_.one_of({"partition", "partition", "lose-answers",
                                                              "lose-writes", "stall", "flaky"});
            lines_.emplace(now_ + near(),
                           fmt::format("{} {}{}", fault, node, waits ? " at-session-write" : ""));
            lines_.emplace(end + unit_ * 3 / 4 + random_.between(0ms, random_.one_of({40ms, 2 * unit_})),
                           "heal " + node);
        }
    }

    void strike_channel(Milliseconds time) {
        const auto node = random_.pick(nodes_);
        switch (random_.below(4)) {
        case 0: lines_.emplace(time, "cut-peers " + node); break;
        case 1: lines_.emplace(time, fmt::format("cut-peer {} {}", node, random_.pick(nodes_))); break;
        case 2: lines_.emplace(time, "flaky-peers " + node); break;
        default:
            lines_.emplace(time, fmt::format("delay-peers {} {}", node,
                                             format_duration(random_.between(0ms, unit_ / 2))));
        }
        lines_.emplace(time + random_.between(0ms, 2 * unit_), "heal-peers " + node);
    }

    TimedLines& lines_;
    const std::vector<std::string>& nodes_;
    Milliseconds unit_;
    Random& random_;
    Milliseconds now_{0};
};

} // namespace

std::string add_peer_faults(TimedLines& lines, const std::vector<std::string>& nodes,
                            Milliseconds fence_timeout, Random& random) {
    PeerFaults faults(lines, nodes, fence_timeout, random);
    for (int left = random.between(0, 2); left > 0; --left)
        faults.add_episode();
    return "peer-channel\n" + (random.chance(10) ? "no-peer-channel " + random.pick(nodes) + "\n" : "");
}

} // namespace ocfkit::ha::sim
