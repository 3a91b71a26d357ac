#include "random/random.hpp"

namespace ocfkit::ha::sim {

Random::Random(std::uint64_t seed, std::uint64_t stream) : state_(seed) {
    state_ = next() ^ stream;
    state_ = next();
}

std::uint64_t Random::next() {
    auto bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

int Random::between(int least, int most) {
    return least + static_cast<int>(below(static_cast<std::size_t>(most - least) + 1));
}

Milliseconds Random::between(Milliseconds least, Milliseconds most) {
    return least + Milliseconds(below(static_cast<std::size_t>((most - least).count()) + 1));
}

} // namespace ocfkit::ha::sim
