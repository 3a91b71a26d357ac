#include "rule.hpp"

#include <array>

namespace ocfkit::lint {

extern const Rule stack_order_rule, stack_colocation_rule, duplicate_instance_rule, order_cycle_rule,
    unsafe_clone_rule, clone_options_rule, missing_parameter_rule, invalid_parameter_rule,
    unknown_parameter_rule, unknown_reference_rule, invalid_role_rule, affinity_conflict_rule,
    host_local_data_rule, short_timeout_rule, unknown_agent_rule, deprecated_parameter_rule,
    hazardous_setting_rule, not_followed_rule, refused_command_rule, unsafe_fence_agent_rule,
    unit_dependency_rule, unit_autostart_rule;

std::span<const Rule* const> all_rules() {
    static constexpr std::array rules{
        &stack_order_rule,          &stack_colocation_rule,   &duplicate_instance_rule,
        &order_cycle_rule,          &unsafe_clone_rule,       &clone_options_rule,
        &missing_parameter_rule,    &invalid_parameter_rule,  &unknown_parameter_rule,
        &unknown_reference_rule,    &invalid_role_rule,       &affinity_conflict_rule,
        &host_local_data_rule,      &short_timeout_rule,      &unknown_agent_rule,
        &deprecated_parameter_rule, &hazardous_setting_rule,  &not_followed_rule,
        &refused_command_rule,      &unsafe_fence_agent_rule, &unit_dependency_rule,
        &unit_autostart_rule};
    return rules;
}

} // namespace ocfkit::lint
