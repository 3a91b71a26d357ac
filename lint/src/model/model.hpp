#pragma once

#include "semantics/pacemaker/ordering.hpp"
#include "semantics/semantics.hpp"

namespace ocfkit::lint {

/// What groups, clones and constraints give under one assumption. Every reader writes its resources in these
/// terms, which are Pacemaker's.
struct Guarantees {
    Guarantees(const Structure& structure, const Instances& instances, Assumption assumption)
        : placement(structure, instances, assumption), ordering(structure, placement, assumption) {}

    Placement placement;
    Ordering ordering;
};

/// Built once for each configuration. Rules only read it.
class Model {
public:
    Model(const config::Cluster& cluster, const Context& context);

    Structure structure;
    Instances instances;
    Providers providers;
    Guarantees sure;
    std::vector<std::unique_ptr<const Semantics>> managers;
    std::vector<Stacking> stackings;         ///< one for each pair
    std::vector<Demand> unprovided;          ///< needs that no managed resource meets
    std::vector<Stacking> on_shared_storage; ///< needs for private storage that all nodes share

    [[nodiscard]] const Semantics& semantics() const { return *managers.front(); }
    /// What holds if every rule that cannot be evaluated turns out well.
    [[nodiscard]] const Guarantees& hoped() const;

private:
    [[nodiscard]] Stacking judge(const Demand& demand, const Offer& offer) const;
    [[nodiscard]] Stacking best_of(const Demand& demand, const Supply& supply) const;
    void find_stackings(ResourceId id);

    mutable std::unique_ptr<Guarantees> hoped_;
};

} // namespace ocfkit::lint
