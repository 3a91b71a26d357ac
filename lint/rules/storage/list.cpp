#include "rule.hpp"

namespace ocfkit::lint {

extern const Rule drbd_without_fencing_rule, two_primaries_rule, unmanaged_drbd_rule, shared_claim_rule,
    node_bound_guest_rule;

Rules storage_rules() {
    return {&drbd_without_fencing_rule, &two_primaries_rule, &unmanaged_drbd_rule, &shared_claim_rule,
            &node_bound_guest_rule};
}

} // namespace ocfkit::lint
