#pragma once

#include "model/stacking.hpp"

#include <map>

namespace ocfkit::lint {

/// `then` starts only after `first`. They are two resources, or two whole services.
struct StartLink {
    ResourceId first = 0;
    bool promoted = false;
    ResourceId then = 0;
    Span span;
    bool on_any_node = false; ///< it only orders, and `then` does not live inside `first`
};

/// How one cluster manager treats a configuration. Rules ask this, and never which format they judge.
///
/// The defaults describe a manager that guarantees nothing and has nothing to add. So a new one overrides
/// only what it knows, and a question that it forgets gives a finding, and not silence.
class Semantics {
public:
    explicit Semantics(const Model& model) : model_(model) {}
    Semantics(const Semantics&) = delete;
    Semantics& operator=(const Semantics&) = delete;
    virtual ~Semantics() = default;

    // What the manager guarantees. The first three are asked while Model::stackings is being filled.

    /// Whether the upper starts after the lower, stops before it, and restarts with it.
    [[nodiscard]] virtual Truth is_ordered(const Stacking&) const { return Truth::no; }
    /// Whether the upper runs only on a node where the lower is up.
    [[nodiscard]] virtual Truth is_colocated(const Stacking&) const { return Truth::no; }
    /// Adds the providers that the configuration points to, where the profiles can only guess.
    virtual void widen_guess(const Demand&, Supply&) const {}
    /// The start order that no group or order constraint states.
    [[nodiscard]] virtual std::vector<StartLink> start_links() const { return {}; }
    /// Whether Pacemaker runs the resources, so that its properties, fence devices, operations and scores
    /// apply.
    [[nodiscard]] virtual bool has_cib() const { return false; }
    /// Whether the manager would try to promote this leaf.
    [[nodiscard]] virtual bool is_promotable(ResourceId) const { return false; }
    /// Whether it does no harm that each node has its own copy of this leaf's data.
    [[nodiscard]] virtual bool may_keep_host_data(ResourceId) const { return false; }
    /// The meta-attributes that an agent is told.
    [[nodiscard]] virtual std::map<std::string, std::string> meta(ResourceId) const { return {}; }
    /// The names of the meta-attributes, separated by spaces. Empty if the reader has checked them.
    [[nodiscard]] virtual std::string_view meta_attribute_names() const { return ""; }
    /// Whether a parameter of this name was probably meant as a meta-attribute.
    [[nodiscard]] virtual bool is_misplaced_meta_attribute(std::string_view) const { return false; }

    // Each of these completes a rule's finding with advice in the format's own terms, and with any fixes.

    virtual void advise_order(const Stacking&, Finding&) const {}
    virtual void advise_colocation(const Stacking&, Finding&) const {}
    virtual void advise_clone_options(ResourceId, Finding&) const {}
    virtual void advise_host_data(const Demand&, Finding&) const {}

    // Each of these adds a rule's findings about what only this format can say.

    virtual void report_affinity_conflicts(Findings&) const {}
    virtual void report_invalid_roles(Findings&) const {}
    virtual void report_host_data(Findings&) const {}
    virtual void report_unsafe_fence_agents(Findings&) const {}
    virtual void report_unit_dependencies(Findings&) const {}

protected:
    const Model& model_;
};

/// One for each manager that the inputs configure. The first is the one that runs the OCF resources.
std::vector<std::unique_ptr<const Semantics>> managers_of(const Model& model);

} // namespace ocfkit::lint
