#pragma once

// The simulator: the production engine on each node of a made-up world, watched by invariants.

#include <ocfkit/deployment/deployment.hpp>
#include <ocfkit/lint/lint.hpp>

namespace ocfkit::ha {

/// What a scenario's `plant` line puts between the engine and its world, to show that the invariants can
/// fail.
enum class PlantedBug : std::uint8_t { none, recovery_without_fencing, wrong_stop_order };

struct SimResult {
    bool passed = false;
    std::string text; ///< to be printed as it is
};

/// The text is the timeline, or the validator's findings for an unsafe configuration. Throws InputError.
SimResult run_scenario(const Source& source, const lint::Context& context);

/// Ends at the first schedule that fails. The text is then a minimal scenario that fails in the same way.
SimResult run_random(std::uint64_t count, std::uint64_t seed, const lint::Context& context,
                     PlantedBug bug = PlantedBug::none);

} // namespace ocfkit::ha
