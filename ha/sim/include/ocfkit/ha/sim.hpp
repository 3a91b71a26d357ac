#pragma once

// The simulator: the production engine on each node of a made-up world, watched by invariants.

#include <ocfkit/deployment/deployment.hpp>
#include <ocfkit/lint/lint.hpp>

namespace ocfkit::ha {

/// What a scenario's `plant` line puts between the engine and its world, to show that the invariants can
/// fail.
enum class PlantedBug : std::uint8_t {
    none,
    recovery_without_fencing,
    wrong_stop_order,
    wait_ignores_promises,
    unlisted_node_judges,
    lapsed_lease_revives,
    only_old_list,
    only_new_list,
    lease_from_answer,
    one_promise_suffices,
    promises_are_dropped,
};

/// Why the judge lets a settled cluster pass although a service is not as requested.
enum class Excuse : std::uint8_t {
    disarmed,            ///< nothing is managed
    awaits_confirmation, ///< a node is off, and only an operator can confirm that
    blocked,             ///< a resource that failed to stop, or is ignored, is in the way
    given_up,            ///< it is in `error` after a fault
    failed_copy,         ///< a fault has struck this clone, or what it needs
    frozen,              ///< it waits for its node to return
    may_run_unseen,      ///< it was ignored, and a node that could run it is off
    no_node,             ///< rules, maintenance or missing needs leave it none
    early,               ///< a service that it starts after does not run
    only_reported,       ///< a resource has failed whose `on_fail` is `report`
};

/// How often each was used. An excuse can hide a stall, so a test watches these.
using Excuses = std::map<Excuse, std::uint64_t>;

struct SimResult {
    bool passed = false;
    std::string text; ///< to be printed as it is
    Excuses excuses;
};

/// The text is the timeline, or the validator's findings for an unsafe configuration. Throws InputError.
SimResult run_scenario(const Source& source, const lint::Context& context);

/// Ends at the first schedule that fails. The text is then a minimal scenario that fails in the same way.
/// Otherwise it counts the excuses.
SimResult run_random(std::uint64_t count, std::uint64_t seed, const lint::Context& context,
                     PlantedBug bug = PlantedBug::none);

} // namespace ocfkit::ha
