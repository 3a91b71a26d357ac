#pragma once

#include "fix/fix_finder.hpp"

namespace ocfkit::lint {

/// Pacemaker, whether it is configured by a CIB, crm text or a script.
class Pacemaker : public Semantics {
public:
    using Semantics::Semantics;

    [[nodiscard]] Truth is_ordered(const Stacking& stacking) const override;
    [[nodiscard]] Truth is_colocated(const Stacking& stacking) const override;
    [[nodiscard]] bool has_cib() const override { return true; }
    [[nodiscard]] bool is_promotable(ResourceId id) const override {
        return model_.structure.is_promotable(id);
    }
    [[nodiscard]] std::map<std::string, std::string> meta(ResourceId id) const override;
    [[nodiscard]] std::string_view meta_attribute_names() const override;
    [[nodiscard]] bool is_misplaced_meta_attribute(std::string_view name) const override;

    void advise_order(const Stacking& stacking, Finding& finding) const override;
    void advise_colocation(const Stacking& stacking, Finding& finding) const override;
    void advise_clone_options(ResourceId id, Finding& finding) const override;
    void advise_host_data(const Demand& demand, Finding& finding) const override;

private:
    // Filled at the first finding:
    mutable std::optional<Mentions> in_orders_;
    mutable std::optional<Mentions> in_colocations_;
    mutable FixFinder fixes_{model_};
};

} // namespace ocfkit::lint
