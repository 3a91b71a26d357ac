#pragma once

#include "model/model.hpp"

#include <ocfkit/config/service_file.hpp>
#include <ocfkit/deployment/affinity.hpp>

namespace ocfkit::lint {

/// ocf-ha. It derives the order inside a service, and `needs` orders and colocates services.
class Services final : public Semantics {
public:
    Services(const Model& model, const config::ServiceFile& service_file);

    const config::ServiceFile& file;
    Affinities affinities; ///< without `apart`

    [[nodiscard]] Truth is_ordered(const Stacking& stacking) const override;
    [[nodiscard]] Truth is_colocated(const Stacking& stacking) const override;
    /// Adds what the needed services offer, which may be written too far away to be in the guess.
    void widen_guess(const Demand& demand, Supply& supply) const override;
    /// What the profiles imply, `after`, the default order and `needs`.
    [[nodiscard]] std::vector<StartLink> start_links() const override;
    [[nodiscard]] bool is_promotable(ResourceId id) const override;
    [[nodiscard]] bool may_keep_host_data(ResourceId id) const override;
    [[nodiscard]] std::map<std::string, std::string> meta(ResourceId id) const override;

    void advise_order(const Stacking& stacking, Finding& finding) const override {
        advise_need(stacking, finding);
    }
    void advise_colocation(const Stacking& stacking, Finding& finding) const override {
        advise_need(stacking, finding);
    }
    void advise_clone_options(ResourceId id, Finding& finding) const override;
    void advise_host_data(const Demand& demand, Finding& finding) const override;

    void report_affinity_conflicts(Findings& findings) const override;
    void report_invalid_roles(Findings& findings) const override;
    void report_unsafe_fence_agents(Findings& findings) const override;
    void report_unit_dependencies(Findings& findings) const override;

    [[nodiscard]] bool share_a_service(ResourceId left, ResourceId right) const {
        return file.memberships[left].service == file.memberships[right].service;
    }
    [[nodiscard]] bool wants_notifications(ResourceId id) const;

private:
    /// Whether `lower` is in the service of `upper`, or in one that a chain of needs leads to.
    [[nodiscard]] bool keeps_inside(ResourceId upper, InRole lower) const;
    [[nodiscard]] bool keeps_with(ResourceId upper, InRole lower) const;
    /// The nodes that strict rules leave to a service, or to its promoted copy, and to all that it needs.
    [[nodiscard]] const NodeSet& nodes(std::size_t service, bool promoted = false) const {
        return nodes_[needs_.component(vertex(service, promoted))];
    }
    /// Gives a finding of either stack rule its severity, and the `needs` line that fixes it.
    void advise_need(const Stacking& stacking, Finding& finding) const;
    /// Nothing if the deployment honours the need. `order` holds the links within services.
    [[nodiscard]] std::optional<Finding> judge_unit_need(const Demand& demand, const Supply& supply,
                                                         const Graph& order) const;
    void report_related_clones(Findings& findings) const;
    void report_stranded_group(const std::vector<std::string>& group, Findings& findings) const;
    void report_stranded_services(Findings& findings) const;

    static Vertex vertex(std::size_t service, bool promoted) {
        return static_cast<Vertex>((service * 2) + (promoted ? 1 : 0));
    }
    [[nodiscard]] GraphPlan plan_needs() const;
    [[nodiscard]] const Affinities::Service& affinities_of(std::size_t service) const;
    [[nodiscard]] NodeSet allowed_by(const AffinityRule& rule) const;
    void find_nodes();

    const Structure& structure_;
    const Instances& instances_;
    Graph needs_;                ///< a path means "runs only inside that"
    std::vector<NodeSet> nodes_; ///< by component of needs_
};

} // namespace ocfkit::lint
