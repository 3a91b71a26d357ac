#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule stack_order_rule, stack_colocation_rule, duplicate_instance_rule, order_cycle_rule,
    unsafe_clone_rule, clone_options_rule, host_local_data_rule, unit_dependency_rule, unit_autostart_rule,
    invalid_need_rule, half_stack_rule, group_order_rule, stray_address_rule, port_block_rule,
    enqueue_replica_rule, confined_clone_rule;

Rules stack_rules() {
    return {&stack_order_rule,    &stack_colocation_rule, &duplicate_instance_rule, &order_cycle_rule,
            &unsafe_clone_rule,   &clone_options_rule,    &host_local_data_rule,    &unit_dependency_rule,
            &unit_autostart_rule, &invalid_need_rule,     &half_stack_rule,         &group_order_rule,
            &stray_address_rule,  &port_block_rule,       &enqueue_replica_rule,    &confined_clone_rule};
}

} // namespace ocfkit::lint
