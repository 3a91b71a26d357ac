#pragma once

#include "affinity_conflicts.hpp"
#include "model/model.hpp"

namespace ocfkit::lint {

/// Proxmox's HA manager. Its guests are no OCF resources, so only its affinity rules are judged.
class Proxmox final : public Semantics {
public:
    using Semantics::Semantics;

    void report_affinity_conflicts(Findings& findings) const override {
        report_conflicting_rules(
            model_.structure.cluster,
            {.fate = "is dropped",
             .opponent = "at odds with it, and dropped too",
             .failure = "the HA manager goes on without the whole rule, and says so only in its log"},
            findings);
    }
};

} // namespace ocfkit::lint
