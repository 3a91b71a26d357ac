#pragma once

#include <ocfkit/base/duration.hpp>

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace ocfkit::ha::sim {

/// SplitMix64. The standard library's distributions differ between platforms, and a seed must not.
/// Draw at most once in an expression: the order of its operands is the compiler's choice.
class Random {
public:
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

    std::uint64_t next();
    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(next() % limit); }
    int between(int least, int most);
    Milliseconds between(Milliseconds least, Milliseconds most);
    bool chance(std::size_t percent) { return below(100) < percent; }

    template <class Range>
    auto pick(const Range& range) {
        return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(below(std::size(range))));
    }
    template <class Value>
    Value one_of(std::initializer_list<Value> values) {
        return pick(values);
    }

private:
    std::uint64_t state_;
};

} // namespace ocfkit::ha::sim
