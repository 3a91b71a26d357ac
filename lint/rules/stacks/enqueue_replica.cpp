#include "model/evidence.hpp"
#include "rule.hpp"

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace enqueue_replica {

constexpr std::string_view page = R"(
An SAP system keeps its lock table in the memory of its central services (ASCS), and a copy in that of its
enqueue replication server (ERS). The copy survives a fail-over only if two constraints hold:

- The ERS avoids the node of the ASCS, with a negative score. In a cluster of two nodes that score must be
  finite, because the ASCS has to start beside the ERS to take the table over.
- The ERS then leaves that node only after the ASCS has started.

This is a warning.

Wrong:

    colocation apart -5000: g-ers g-ascs
    order handover Optional: g-ascs:start g-ers:start symmetrical=false

Right:

    colocation apart -5000: g-ers g-ascs
    order handover Optional: g-ascs:start g-ers:stop symmetrical=false
)";

/// A system has one enqueue server for ABAP and one for Java. More than this are duplicates.
constexpr std::size_t most_servers = 4;

class Ties {
public:
    explicit Ties(const Model& model) : model_(model) {
        for (const auto& order : model.written().orders)
            if (order.first_action == config::Action::start && order.then_action == config::Action::stop)
                handovers_.insert(key(order.then, order.first));
        for (const auto& colocation : model.written().colocations)
            if (colocation.score < 0)
                (colocation.score > -config::infinity ? avoidances_ : bans_)
                    .insert(key(colocation.dependent, colocation.primary));
    }

    /// The constraints that the two lack, in words.
    [[nodiscard]] std::vector<std::string> lacking(ResourceId replica, ResourceId server) const {
        const auto& ers = model_.structure[replica].id;
        const auto& ascs = model_.structure[server].id;
        const auto pair = key(replica, server);
        std::vector<std::string> wanted;
        if (!avoidances_.contains(pair) &&
            (!bans_.contains(pair) || model_.instances.fewest_nodes().size() <= 2))
            wanted.push_back(fmt::format("a colocation of {} with {} at a finite negative score", ers, ascs));
        if (!handovers_.contains(pair))
            wanted.push_back(fmt::format("an order that starts {} before {} stops", ascs, ers));
        return wanted;
    }

private:
    using Key = std::pair<const Evidence::Company*, const Evidence::Company*>;

    [[nodiscard]] Key key(ResourceId replica, ResourceId server) const {
        return {model_.evidence().company_of(replica), model_.evidence().company_of(server)};
    }

    const Model& model_;
    std::set<Key> handovers_;
    std::set<Key> avoidances_;
    std::set<Key> bans_;
};

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib() || !model.evidence().is_whole())
        return;
    const auto& evidence = model.evidence();
    TextMap<std::vector<ResourceId>> servers; // by system
    for (const auto id : structure.leaves())
        if (const auto* system = evidence.provision(id, "enqueue-server"))
            if (auto& known = servers[system->value.text]; known.size() < most_servers)
                known.push_back(id);
    if (servers.empty())
        return;
    const Ties ties(model);
    for (const auto replica : structure.leaves()) {
        const auto* system = evidence.provision(replica, "enqueue-replica");
        const auto found = system != nullptr ? servers.find(system->value.text) : servers.end();
        if (found == servers.end())
            continue;
        const auto server =
            std::ranges::min(found->second, {}, [&](auto id) { return ties.lacking(replica, id).size(); });
        const auto wanted = ties.lacking(replica, server);
        if (!wanted.empty())
            findings.push_back(
                {.severity = Severity::warning,
                 .resources = {structure[replica].id, structure[server].id},
                 .message = fmt::format("the lock table that {} replicates can be lost when {} fails over",
                                        structure[replica].id, structure[server].id),
                 .labels = {{structure[replica].span, "the replication server"},
                            {structure[server].span, "the enqueue server"}},
                 .failure = "every open transaction of the system loses its locks, and is rolled back",
                 .advice = "add " + join(wanted, ", and ")});
    }
}

} // namespace enqueue_replica
} // namespace

extern const Rule enqueue_replica_rule{
    {"enqueue-replica", "An SAP system's lock table does not survive a fail-over", enqueue_replica::page},
    enqueue_replica::check};

} // namespace ocfkit::lint
