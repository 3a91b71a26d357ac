#pragma once

// Each throws a Failure unless it succeeds.

#include "parameters.hpp"

namespace ocfkit::mount {

void start(const Parameters& parameters);
void stop(const Parameters& parameters);
/// Success, or not running.
OcfCode monitor(const Parameters& parameters);
void validate(const Parameters& parameters);

} // namespace ocfkit::mount
