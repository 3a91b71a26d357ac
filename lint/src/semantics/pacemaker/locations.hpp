#pragma once

#include "model/instances.hpp"

namespace ocfkit::lint {

/// What location constraints alone allow one leaf.
struct AllowedNodes {
    NodeSet runs;
    NodeSet promoted;
    NodeSet probed;
    Span doubt; ///< a rule that could not be evaluated
};

/// By resource. Assuming the worst gives all nodes that a leaf may be allowed, and the best only those that
/// it surely is.
std::vector<AllowedNodes> locate(const Structure& structure, const Instances& instances,
                                 Assumption assumption);

} // namespace ocfkit::lint
