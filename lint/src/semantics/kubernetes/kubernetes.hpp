#pragma once

#include "semantics/semantics.hpp"

namespace ocfkit::lint {

/// The Piraeus HA controller, which fails pods over when their replicated storage loses its quorum.
class Kubernetes final : public Semantics {
public:
    using Semantics::Semantics;

    /// Reports what keeps each workload from being failed over.
    void report_host_data(Findings& findings) const override;
};

} // namespace ocfkit::lint
