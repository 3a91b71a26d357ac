#pragma once

#include "world/world.hpp"

namespace ocfkit::ha::sim {

/// Follows one expectation through a run.
class Watch {
public:
    explicit Watch(const Expectation& expectation) : expectation_(expectation) {}

    /// Its time begins. Earlier lines of the timeline do not count.
    void open(const World& world);
    /// Due after everything that happens.
    void look(const World& world);
    /// Its time is over. Throws Failure if it was missed.
    void close(const World& world);

private:
    bool holds(const World& world);
    [[noreturn]] void miss(const World& world) const;

    const Expectation& expectation_;
    bool is_open_ = false;
    std::size_t lines_read_ = 0;
    bool was_logged_ = false;
};

} // namespace ocfkit::ha::sim
