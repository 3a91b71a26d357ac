#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule missing_parameter_rule, invalid_parameter_rule, unknown_parameter_rule,
    unknown_reference_rule, invalid_role_rule, short_timeout_rule, unknown_agent_rule,
    deprecated_parameter_rule, hazardous_setting_rule, no_monitor_rule, unmonitored_role_rule,
    duplicate_operation_rule, invalid_clone_rule;

Rules resource_rules() {
    return {&missing_parameter_rule, &invalid_parameter_rule,    &unknown_parameter_rule,
            &unknown_reference_rule, &invalid_role_rule,         &short_timeout_rule,
            &unknown_agent_rule,     &deprecated_parameter_rule, &hazardous_setting_rule,
            &no_monitor_rule,        &unmonitored_role_rule,     &duplicate_operation_rule,
            &invalid_clone_rule};
}

} // namespace ocfkit::lint
