#pragma once

#include "model/model.hpp"

#include <ocfkit/config/service_file.hpp>
#include <ocfkit/deployment/affinity.hpp>

namespace ocfkit::lint {

/// What ocf-ha guarantees. It takes the place of Guarantees for a configuration in its format.
class Services {
public:
    Services(const config::ServiceFile& service_file, const Structure& structure, const Instances& instances);

    const config::ServiceFile& file;
    Affinities affinities;

    [[nodiscard]] bool share_a_service(ResourceId left, ResourceId right) const {
        return file.memberships[left].service == file.memberships[right].service;
    }
    /// Whether `lower` is in the service of `upper`, or in one that a chain of needs leads to.
    [[nodiscard]] bool keeps_inside(ResourceId upper, InRole lower) const;
    [[nodiscard]] bool keeps_with(ResourceId upper, InRole lower) const;
    /// Adds to a guess what the needed services offer, which may be written too far away to be in it.
    void widen_guess(const Demand& demand, Supply& supply) const;
    /// The nodes that strict rules leave to a service, or to its promoted copy, and to all that it needs.
    [[nodiscard]] const NodeSet& nodes(std::size_t service, bool promoted = false) const {
        return nodes_[needs_.component(vertex(service, promoted))];
    }

    [[nodiscard]] bool is_promotable(ResourceId id) const;
    [[nodiscard]] bool wants_notifications(ResourceId id) const;
    /// What is written, and what agents expect to be told of their clone.
    [[nodiscard]] std::map<std::string, std::string> meta(ResourceId id) const;

private:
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

/// `then` starts only after `first`. They are two resources, or two whole services.
struct StartLink {
    ResourceId first = 0;
    bool promoted = false;
    ResourceId then = 0;
    Span span;
};

/// The whole start order: what the profiles imply, `after` and `needs`. Empty for any other format.
std::vector<StartLink> start_links(const Model& model);

} // namespace ocfkit::lint
