#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule affinity_conflict_rule;

Rules placement_rules() {
    return {&affinity_conflict_rule};
}

} // namespace ocfkit::lint
