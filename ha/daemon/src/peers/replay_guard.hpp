#pragma once

#include <ocfkit/ha/records.hpp>

#include <bitset>
#include <utility>

namespace ocfkit::ha {

/// Lets each letter of each daemon pass once. One that many later ones have overtaken counts as a replay.
class ReplayGuard {
public:
    bool admits(const std::string& token, std::uint64_t number) {
        auto& [highest, seen] = senders_[token];
        if (number > highest)
            seen <<= std::min<std::uint64_t>(number - std::exchange(highest, number), seen.size());
        const auto age = highest - number;
        if (age >= seen.size() || seen[age])
            return false;
        seen[age] = true;
        return true;
    }

private:
    struct Window {
        std::uint64_t highest = 0;
        std::bitset<256> seen; ///< by the distance from the highest
    };

    ByName<Window> senders_; ///< it grows only when a peer's daemon restarts
};

} // namespace ocfkit::ha
