#pragma once

// How instances bear on each other, from their profiles alone.

#include "stack_guard/record.hpp"

namespace ocfkit::runtime {

/// What an action does to an instance's life.
enum class Change : std::uint8_t { none, start, promote, demote, stop };

Change change_of(std::string_view action);

Footprint footprint_of(const profiles::Agent& agent, const Request& request,
                       const profiles::Instance& instance, const profiles::Resolver& resolve);

/// Keys that keep a change of an instance apart from changes of all that it could live on or under.
std::vector<profiles::LockKey> stack_keys(const Footprint& footprint);

/// Keeps `keys` sorted, and each once. True if any was new.
bool add_keys(std::vector<profiles::LockKey>& keys, const std::vector<profiles::LockKey>& more);

struct Comparison {
    enum class Kind : std::uint8_t {
        unrelated,
        same,
        unsure,   ///< they share an identity, and one sets a defining value that the other leaves open
        different ///< they share an identity, and a defining value differs
    };

    Kind kind = Kind::unrelated;
    std::string identity;
    std::string ours; ///< the values that differ; one is empty if `unsure`
    std::string theirs;
};

Comparison compare_instances(const Footprint& ours, const Footprint& theirs);

/// Whether `upper` needs something that `lower` provides.
bool lives_on(const Footprint& upper, const Footprint& lower);

} // namespace ocfkit::runtime
