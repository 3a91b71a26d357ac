#pragma once

// What the rules say of ocf-ha's format, where that differs. Each asks for a model that has services.

#include "rule.hpp"

namespace ocfkit::lint {

/// Gives a finding of either stack rule its severity, and the `needs` line that fixes it.
void advise_need(const Model& model, const Stacking& stacking, Finding& finding);
void report_host_data(const Model& model, const Demand& demand, Finding finding, Findings& findings);
void report_unpromotable_services(const Model& model, Findings& findings);
/// Beyond the rules that are at odds with each other.
void report_unplaceable_services(const Model& model, Findings& findings);

} // namespace ocfkit::lint
