#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule not_followed_rule, refused_command_rule;

Rules reading_rules() {
    return {&not_followed_rule, &refused_command_rule};
}

} // namespace ocfkit::lint
