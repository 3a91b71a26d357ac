#pragma once

#include "declared_needs.hpp"
#include "semantics/pacemaker/ordering.hpp"
#include "semantics/pacemaker/written.hpp"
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

class Evidence;

/// Built once for each configuration. Rules only read it.
class Model {
public:
    Model(const config::Cluster& cluster, const Context& context);

    Structure structure;
    Instances instances;
    Providers providers;
    DeclaredNeeds declared;
    Guarantees sure;
    std::vector<std::unique_ptr<const Semantics>> managers;
    std::vector<Stacking> stackings;         ///< one for each pair, by upper
    std::vector<Demand> unprovided;          ///< needs that no managed resource meets
    std::vector<Stacking> on_shared_storage; ///< needs for private storage that all nodes share

    [[nodiscard]] const Semantics& semantics() const { return *managers.front(); }
    /// What holds if every rule that cannot be evaluated turns out well.
    [[nodiscard]] const Guarantees& hoped() const;
    [[nodiscard]] const Written& written() const;
    /// Not to be asked for while the stackings are being found.
    [[nodiscard]] const Evidence& evidence() const;

private:
    [[nodiscard]] Stacking judge(const Demand& demand, const Offer& offer) const;
    [[nodiscard]] Stacking best_of(const Demand& demand, const Supply& supply) const;
    void find_stackings(ResourceId id);
    void drop_unlikely_guesses();
    void add_declared_stackings();

    mutable std::unique_ptr<Guarantees> hoped_;
    mutable std::unique_ptr<Written> written_;
    mutable std::shared_ptr<const Evidence> evidence_;
};

} // namespace ocfkit::lint
