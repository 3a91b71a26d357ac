#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule unsafe_fence_agent_rule;

Rules cluster_rules() {
    return {&unsafe_fence_agent_rule};
}

} // namespace ocfkit::lint
