// The checks that a new configuration must pass, and its way into the store.

#include "apply.hpp"

#include "changes.hpp"
#include "masking.hpp"
#include "new_keys.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/client_events.hpp>
#include <ocfkit/ha/fence_faults.hpp>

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

/// The master refuses maintenance for a node that is away, and while the cluster is disarmed.
std::string way_to_empty(const ClusterSnapshot& snapshot, const std::string& node) {
    return fmt::format(
        "first {}stop or move what is there, as 'ocf-ha maintenance on {}' does. If {} is off, "
        "'ocf-ha confirm-down {}' frees its services",
        snapshot.manager_status().disarm ? "run 'ocf-ha arm', and " : "", node, node, node);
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
            return Refusal{Refusal::Kind::node_in_use,
                           fmt::format("it drops the node {}, which still has {}", node, enumerate(services)),
                           way_to_empty(snapshot, node)};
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
    for (const auto& fault : fence_faults(next))
        if (fault.is_unsafe)
            return Refusal{Refusal::Kind::unsafe, fmt::format("node {}: {}", fault.node, fault.text),
                           "use a fence agent that cuts the power, or only a watchdog"};
    return std::nullopt;
}

/// The output of `config show` would set each password to the mask.
std::optional<Refusal> check_masks(const ClusterSnapshot& snapshot, const Source& source,
                                   const lint::Context& context) {
    if (source.text().find(secret_mask) == npos || snapshot.stored.version == 0)
        return std::nullopt;
    const auto lines = mask_configuration(source, context).masked_before;
    if (lines.empty() ||
        !mask_configuration(Source("the stored configuration", snapshot.stored.text), context)
             .masked_before.empty())
        return std::nullopt;
    return Refusal{Refusal::Kind::masked_secret,
                   fmt::format("line {} has {} in place of a secret, as 'ocf-ha config show' prints it",
                               std::ranges::min(lines), secret_mask),
                   "write the secret there, or use 'ocf-ha config edit'"};
}

std::vector<Change> changes_to(const ClusterSnapshot& snapshot, const Deployment& next,
                               const ManagerStatus& next_status) {
    if (!snapshot.view.configuration_fault.empty())
        return {};
    const Deployment none;
    const auto& before = snapshot.deployment() != nullptr ? *snapshot.deployment() : none;
    auto changes = resource_changes(before, snapshot.manager_status(), next, next_status);
    std::ranges::move(setting_changes(before, next), std::back_inserter(changes));
    return changes;
}

/// Takes a configuration that is safe in itself into the store. It fills in the result as far as it gets.
class Applier {
public:
    Applier(Connection& connection, const Application& application, const Configuration& validated,
            ApplyResult& result)
        : connection_(connection), snapshot_(connection.snapshot()), application_(application),
          text_(validated.text), next_(*validated.deployment.get()), result_(result) {}

    std::optional<Refusal> run() {
        const auto& options = application_.options;
        if (application_.makes_store && !options.is_dry_run)
            connection_.create();
        connection_.read();
        const auto& stored = snapshot_.stored;
        const auto extras = restoration();
        is_new_text_ = stored.version == 0 || stored.text != text_;
        result_.was_stored_before = !is_new_text_ && extras.change.writes.empty();
        result_.version =
            is_new_text_ ? std::max(stored.version + 1, application_.least_version) : stored.version;
        result_.notes = extras.notes;
        if (result_.was_stored_before)
            return std::nullopt;
        if (auto refusal = check())
            return refusal;
        result_.configuration_fault = snapshot_.view.configuration_fault;
        result_.changes = changes_to(snapshot_, next_, extras.manager_status);
        if (options.on_progress)
            options.on_progress(ApplyStage::planned, result_);
        return options.is_dry_run ? std::nullopt : store();
    }

private:
    [[nodiscard]] Restoration restoration() const {
        return application_.restoration ? application_.restoration(next_)
                                        : Restoration{.manager_status = snapshot_.manager_status()};
    }

    [[nodiscard]] Refusal overtaken(std::uint64_t basis) const {
        return {Refusal::Kind::conflict, "another configuration was applied meanwhile",
                basis == 0 ? ""
                           : fmt::format("see 'ocf-ha config diff {} {}'", basis, snapshot_.stored.version)};
    }

    [[nodiscard]] std::optional<Refusal> check() const {
        const auto& context = connection_.validator().context();
        if (const auto basis = application_.options.replaces; basis && *basis != snapshot_.stored.version)
            return overtaken(*basis);
        if (auto refusal = check_masks(snapshot_, application_.source, context))
            return refusal;
        if (auto refusal = check_nodes(snapshot_, next_))
            return refusal;
        if (auto refusal = check_new_keys(snapshot_, application_.source))
            return refusal;
        if (auto refusal = check_agents(snapshot_, next_, context))
            return refusal;
        return check_fence_agents(next_);
    }

    [[nodiscard]] Store::Change change() const {
        const auto& origin =
            application_.options.origin.empty() ? application_.source.name() : application_.options.origin;
        auto [whole, status, notes, versions, events] = restoration();
        const auto key = stored_key({Key::Kind::configuration});
        whole.preconditions[key] = snapshot_.stored.revision;
        versions.push_back(new_version(result_.version, text_, origin));
        if (is_new_text_)
            whole.add(put_in_force(connection_.entries(), versions));
        events.push_back(client_event(is_new_text_
                                          ? fmt::format("configuration {} is applied", result_.version)
                                          : "requests are restored",
                                      origin));
        whole.add(record_events(connection_.entries(), events));
        // A node that was found empty must still be so.
        if (!dropped_nodes(snapshot_, next_).empty())
            whole.preconditions[stored_key({Key::Kind::manager_status})] =
                snapshot_.view.manager_status.revision;
        return whole;
    }

    /// Throws StoreError if it is not known whether it was stored.
    std::optional<Refusal> store() {
        const auto basis = snapshot_.stored.revision;
        const auto replaced = snapshot_.stored.version;
        std::string error;
        for (int tries = 0; tries < most_commits; ++tries) {
            const auto receipt = connection_.commit(change());
            if (receipt.outcome == CommitOutcome::committed)
                return std::nullopt;
            if (receipt.outcome == CommitOutcome::unknown)
                error = receipt.error;
            try {
                connection_.read();
            } catch (const StoreError& unread) {
                throw StoreError(fmt::format("it is not known whether it was stored: {}", unread.what()));
            }
            if (snapshot_.stored.text == text_ && restoration().change.writes.empty())
                return std::nullopt;
            if (snapshot_.stored.revision != basis)
                return overtaken(replaced);
            if (auto refusal = check_nodes(snapshot_, next_))
                return refusal;
        }
        if (!error.empty())
            throw StoreError("the configuration is not stored so far: " + error);
        return Refusal{Refusal::Kind::conflict, "the cluster is too busy", "try again"};
    }

    Connection& connection_;
    const ClusterSnapshot& snapshot_;
    const Application& application_;
    const std::string& text_;
    const Deployment& next_;
    ApplyResult& result_;
    bool is_new_text_ = true;
};

} // namespace

ApplyResult apply_configuration(Connection& connection, const Application& application) {
    const auto& source = application.source;
    const auto& options = application.options;
    auto validation = connection.validator().validate(source, 0, options.colours_findings);
    ApplyResult result{.findings = std::move(validation.findings)};
    if (options.on_progress)
        options.on_progress(ApplyStage::validated, result);
    if (!validation.configuration) {
        result.refusal = Refusal{Refusal::Kind::unsafe, source.name() + " is unsafe"};
        return result;
    }
    result.refusal = Applier(connection, application, *validation.configuration, result).run();
    if (result.refusal)
        result.refusal->text.insert(0, source.name() + ": ");
    else if (connection.snapshot().is_alone && !connection.snapshot().has_local_daemon)
        result.delay = Refusal{Refusal::Kind::no_daemon, "no daemon runs, so nothing happens until one does"};
    return result;
}

ApplyResult Client::apply(const Source& source, const ApplyOptions& options) {
    return apply_configuration(*connection_, {source, options});
}

} // namespace ocfkit::ha::client
