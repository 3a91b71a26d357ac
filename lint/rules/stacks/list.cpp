#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule stack_order_rule, stack_colocation_rule, duplicate_instance_rule, order_cycle_rule,
    unsafe_clone_rule, clone_options_rule, host_local_data_rule, unit_dependency_rule, unit_autostart_rule;

Rules stack_rules() {
    return {&stack_order_rule,     &stack_colocation_rule, &duplicate_instance_rule,
            &order_cycle_rule,     &unsafe_clone_rule,     &clone_options_rule,
            &host_local_data_rule, &unit_dependency_rule,  &unit_autostart_rule};
}

} // namespace ocfkit::lint
