#pragma once

// What the two stack rules say alike.

#include "rule.hpp"

namespace ocfkit::lint {

/// A finding with both resources shown, and why they are linked. `guarantee` is the one that fails.
Finding stack_finding(const Model& model, const Stacking& stacking, Truth guarantee, std::string message);

} // namespace ocfkit::lint
