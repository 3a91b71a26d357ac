#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule unsafe_fence_agent_rule, fencing_disabled_rule, no_fence_device_rule, unfenceable_node_rule,
    fence_race_rule, fence_method_cycle_rule, quorum_policy_rule, unknown_option_rule, invalid_option_rule,
    deprecated_option_rule, set_twice_rule;

Rules cluster_rules() {
    return {&unsafe_fence_agent_rule, &fencing_disabled_rule,   &no_fence_device_rule, &unfenceable_node_rule,
            &fence_race_rule,         &fence_method_cycle_rule, &quorum_policy_rule,   &unknown_option_rule,
            &invalid_option_rule,     &deprecated_option_rule,  &set_twice_rule};
}

} // namespace ocfkit::lint
