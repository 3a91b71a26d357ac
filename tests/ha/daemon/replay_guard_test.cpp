#include "ha/daemon/src/peers/replay_guard.hpp"

#include <doctest/doctest.h>

TEST_CASE("each letter passes once, in any order, unless it is far behind") {
    ocfkit::ha::ReplayGuard guard;
    for (const bool is_first : {true, false})
        for (const std::uint64_t number : {3U, 1U, 200U, 2U})
            CHECK(guard.admits("a", number) == is_first);
    CHECK(guard.admits("b", 3));
    CHECK(guard.admits("a", 1'000'000));
    CHECK(!guard.admits("a", 200));
    CHECK(!guard.admits("a", 4));
    CHECK(guard.admits("a", 999'999));
}
