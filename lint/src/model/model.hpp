#pragma once

#include "providers.hpp"
#include "semantics/pacemaker/ordering.hpp"

namespace ocfkit::lint {

class Services;

/// What Pacemaker guarantees under one assumption.
struct Guarantees {
    Guarantees(const Structure& structure, const Instances& instances, Assumption assumption)
        : placement(structure, instances, assumption), ordering(structure, placement, assumption) {}

    Placement placement;
    Ordering ordering;
};

/// One need of one resource.
struct Demand {
    ResourceId id = 0;
    const Variant* variant = nullptr;
    const profiles::Need* need = nullptr;
};

/// An upper resource that needs what a lower one provides, and whether the configuration honours that.
struct Stacking {
    Demand upper;
    Offer lower;
    bool promoted = false; ///< the lower provides it only while promoted
    bool soft = false;
    bool guessed = false;
    bool one_of_several = false; ///< a guess that other resources fit as well
    Truth ordered = Truth::yes;
    Truth placed = Truth::yes;

    [[nodiscard]] InRole lower_in_role() const { return {lower.id, promoted}; }
};

/// Built once for each configuration. Rules only read it.
class Model {
public:
    Model(const config::Cluster& cluster, const Context& context);

    Structure structure;
    Instances instances;
    Providers providers;
    Guarantees sure;
    std::shared_ptr<const Services> services; ///< null unless the format is ocf-ha's
    std::vector<Stacking> stackings;          ///< one for each pair
    std::vector<Demand> unprovided;           ///< needs that no managed resource meets
    std::vector<Stacking> on_shared_storage;  ///< needs for private storage that all nodes share

    /// What holds if every rule that cannot be evaluated turns out well.
    [[nodiscard]] const Guarantees& hoped() const;

private:
    [[nodiscard]] Stacking judge(const Demand& demand, const Offer& offer) const;
    [[nodiscard]] Stacking best_of(const Demand& demand, const Supply& supply) const;
    void find_stackings(ResourceId id);

    mutable std::unique_ptr<Guarantees> hoped_;
};

} // namespace ocfkit::lint
