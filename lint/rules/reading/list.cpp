#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule not_followed_rule, unknown_value_rule, refused_command_rule, broken_continuation_rule,
    unapplied_change_rule;

Rules reading_rules() {
    return {&not_followed_rule, &unknown_value_rule, &refused_command_rule, &broken_continuation_rule,
            &unapplied_change_rule};
}

} // namespace ocfkit::lint
