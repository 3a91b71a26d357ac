// The checks that a new configuration must pass, and its way into the store.

#include "changes.hpp"
#include "connection.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

constexpr int most_commits = 5;

std::vector<std::string> dropped_nodes(const ClusterSnapshot& snapshot, const Deployment& next) {
    auto names = snapshot.node_names();
    std::erase_if(names, [&](const std::string& name) {
        return next.nodes.empty() ||
               std::ranges::find(next.nodes, name, &NodeSettings::name) != next.nodes.end();
    });
    return names;
}

std::optional<Refusal> check_nodes(const ClusterSnapshot& snapshot, const Deployment& next) {
    if (snapshot.is_alone && next.nodes.size() > 1)
        return Refusal{Refusal::Kind::wrong_store,
                       fmt::format("it lists {} nodes, but this store serves one", next.nodes.size()),
                       "several need --etcd"};
    if (!snapshot.is_alone && next.nodes.empty())
        return Refusal{Refusal::Kind::wrong_store,
                       "it lists no nodes, which a cluster on etcd needs in [cluster]"};
    for (const auto& node : dropped_nodes(snapshot, next))
        if (const auto services = services_on(snapshot.view, node); !services.empty())
            return Refusal{
                Refusal::Kind::node_in_use,
                fmt::format("it drops the node {}, which still has {}", node, enumerate(services)),
                fmt::format("first stop or move what is there, as 'ocf-ha maintenance on {}' does", node)};
    return std::nullopt;
}

/// An unknown agent is only a warning. But a misspelt name must not stop a resource that works.
std::optional<Refusal> check_agents(const ClusterSnapshot& snapshot, const Deployment& next,
                                    const lint::Context& context) {
    if (snapshot.deployment() == nullptr)
        return std::nullopt;
    ByName<std::string> agents;
    for (const auto& resource : snapshot.deployment()->resources)
        agents[resource.id] = resource.agent;
    for (const auto& resource : next.resources)
        if (const auto* before = find_in(agents, resource.id); before != nullptr &&
                                                               context.agents(*before)->metadata &&
                                                               !context.agents(resource.agent)->metadata)
            return Refusal{Refusal::Kind::unknown_agent,
                           fmt::format("it would stop {} for the agent {}, which is not known on this host",
                                       resource.id, resource.agent)};
    return std::nullopt;
}

std::optional<Refusal> check_fence_agents(const Deployment& next) {
    for (const auto& fault : fence_agent_faults(next))
        if (fault.is_unsafe)
            return Refusal{Refusal::Kind::unsafe, fmt::format("node {}: {}", fault.node, fault.text),
                           "use a fence agent that cuts the power, or only a watchdog"};
    return std::nullopt;
}

std::vector<Change> changes_to(const ClusterSnapshot& snapshot, const Deployment& next) {
    if (!snapshot.view.configuration_fault.empty())
        return {};
    const Deployment none;
    const auto& before = snapshot.deployment() != nullptr ? *snapshot.deployment() : none;
    auto changes = resource_changes(before, next, snapshot.manager_status());
    std::ranges::move(setting_changes(before, next), std::back_inserter(changes));
    return changes;
}

/// Throws StoreError if it is not known whether it was stored.
std::optional<Refusal> store_configuration(Connection& connection,
                                           const std::shared_ptr<const Configuration>& next) {
    const auto& snapshot = connection.snapshot();
    const auto& deployment = *next->deployment.get();
    const Key key{Key::Kind::configuration};
    const auto basis = snapshot.stored.revision;
    std::string error;
    for (int tries = 0; tries < most_commits; ++tries) {
        Transaction transaction{{{key, basis}}, {{key, next}}};
        // A node that was found empty must still be so.
        if (!dropped_nodes(snapshot, deployment).empty())
            transaction.preconditions.push_back(
                {{Key::Kind::manager_status}, snapshot.view.manager_status.revision});
        const auto receipt = connection.commit(transaction);
        if (receipt.outcome == CommitOutcome::committed)
            return std::nullopt;
        if (receipt.outcome == CommitOutcome::unknown)
            error = receipt.error;
        try {
            connection.read();
        } catch (const StoreError& unread) {
            throw StoreError(fmt::format("it is not known whether it was stored: {}", unread.what()));
        }
        if (snapshot.stored.revision != basis && snapshot.stored.text == next->text)
            return std::nullopt;
        if (snapshot.stored.revision != basis)
            return Refusal{Refusal::Kind::conflict, "another configuration was applied meanwhile"};
        if (auto refusal = check_nodes(snapshot, deployment))
            return refusal;
    }
    if (!error.empty())
        throw StoreError("the configuration is not stored so far: " + error);
    return Refusal{Refusal::Kind::conflict, "the cluster is too busy to drop a node", "try again"};
}

/// For a configuration that is safe in itself. It fills in the result as far as it gets.
std::optional<Refusal> apply_validated(Connection& connection, const Configuration& validated,
                                       const ApplyOptions& options, ApplyResult& result) {
    const auto& snapshot = connection.read();
    result.was_stored_before = snapshot.stored.version != 0 && snapshot.stored.text == validated.text;
    result.version = snapshot.stored.version + (result.was_stored_before ? 0 : 1);
    if (result.was_stored_before)
        return std::nullopt;
    const auto& next = *validated.deployment.get();
    if (auto refusal = check_nodes(snapshot, next))
        return refusal;
    if (auto refusal = check_agents(snapshot, next, connection.validator().context()))
        return refusal;
    if (auto refusal = check_fence_agents(next))
        return refusal;
    result.configuration_fault = snapshot.view.configuration_fault;
    result.changes = changes_to(snapshot, next);
    if (options.on_progress)
        options.on_progress(ApplyStage::planned, result);
    if (options.is_dry_run)
        return std::nullopt;
    return store_configuration(connection, std::make_shared<const Configuration>(Configuration{
                                               result.version, validated.text, validated.deployment}));
}

} // namespace

ApplyResult Client::apply(const Source& source, const ApplyOptions& options) {
    auto validation = connection_->validator().validate(source, 0, options.colours_findings);
    ApplyResult result{.findings = std::move(validation.findings)};
    if (options.on_progress)
        options.on_progress(ApplyStage::validated, result);
    if (!validation.configuration) {
        result.refusal = Refusal{Refusal::Kind::unsafe, source.name() + " is unsafe"};
        return result;
    }
    result.refusal = apply_validated(*connection_, *validation.configuration, options, result);
    if (result.refusal)
        result.refusal->text.insert(0, source.name() + ": ");
    else if (connection_->snapshot().is_alone && !connection_->snapshot().has_local_daemon)
        result.delay = Refusal{Refusal::Kind::no_daemon, "no daemon runs, so nothing happens until one does"};
    return result;
}

} // namespace ocfkit::ha::client
