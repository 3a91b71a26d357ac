#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule affinity_conflict_rule, leftover_move_rule, single_node_rule,
    stickiness_beats_colocation_rule, not_interleaved_rule, ignored_constraint_rule;

Rules placement_rules() {
    return {&affinity_conflict_rule,           &leftover_move_rule,   &single_node_rule,
            &stickiness_beats_colocation_rule, &not_interleaved_rule, &ignored_constraint_rule};
}

} // namespace ocfkit::lint
