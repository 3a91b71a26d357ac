#include "semantics.hpp"

#include "kubernetes/kubernetes.hpp"
#include "proxmox.hpp"
#include "reactor.hpp"
#include "rgmanager.hpp"
#include "services/services.hpp"

namespace ocfkit::lint {

std::vector<std::unique_ptr<const Semantics>> managers_of(const Model& model) {
    const auto& cluster = model.structure.cluster;
    std::vector<std::unique_ptr<const Semantics>> managers;
    if (cluster.service_file) {
        managers.push_back(std::make_unique<Services>(model, *cluster.service_file));
        return managers;
    }
    if (cluster.has_promoters)
        managers.push_back(std::make_unique<Reactor>(model));
    else if (cluster.has_service_trees)
        managers.push_back(std::make_unique<Rgmanager>(model));
    else
        managers.push_back(std::make_unique<Pacemaker>(model));
    // With --one-cluster, these can stand beside any other format.
    if (!cluster.affinity_rules.empty())
        managers.push_back(std::make_unique<Proxmox>(model));
    if (!cluster.workloads.empty())
        managers.push_back(std::make_unique<Kubernetes>(model));
    return managers;
}

} // namespace ocfkit::lint
