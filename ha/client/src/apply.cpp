#include "changes.hpp"
#include "common/terminal.hpp"
#include "ha/subcommands.hpp"
#include "ha/text.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/read.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

constexpr int most_commits = 5;

int refuse(std::string_view reason) {
    complain(program, fmt::format("{}; nothing is changed", reason));
    return exit_refused;
}

std::vector<std::string> dropped_nodes(const ClusterSnapshot& snapshot, const Deployment& next) {
    auto names = snapshot.node_names();
    std::erase_if(names, [&](const std::string& name) {
        return next.nodes.empty() ||
               std::ranges::find(next.nodes, name, &NodeSettings::name) != next.nodes.end();
    });
    return names;
}

/// Why this cluster cannot take a configuration that is safe in itself. Empty if it can.
std::string objection(const ClusterSnapshot& snapshot, const Deployment& next) {
    if (snapshot.is_alone && next.nodes.size() > 1)
        return fmt::format("it lists {} nodes, but this store serves one; several need --etcd",
                           next.nodes.size());
    if (!snapshot.is_alone && next.nodes.empty())
        return "it lists no nodes, which a cluster on etcd needs in [cluster]";
    for (const auto& node : dropped_nodes(snapshot, next))
        if (const auto services = services_on(snapshot, node); !services.empty())
            return fmt::format(
                "it drops the node {0}, which still has {1}; first stop or move what is there, "
                "as 'ocf-ha maintenance on {0}' does",
                node, enumerate(services));
    return "";
}

/// An unknown agent is only a warning. But a slip in a name must not stop a resource that works.
std::string lost_agent(const ClusterSnapshot& snapshot, const Deployment& next,
                       const lint::Context& context) {
    if (snapshot.deployment() == nullptr)
        return "";
    ByName<std::string> agents;
    for (const auto& resource : snapshot.deployment()->resources)
        agents[resource.id] = resource.agent;
    for (const auto& resource : next.resources)
        if (const auto before = agents.find(resource.id); before != agents.end() &&
                                                          context.agents(before->second)->metadata &&
                                                          !context.agents(resource.agent)->metadata)
            return fmt::format("it would stop {} for the agent {}, which is not known on this host",
                               resource.id, resource.agent);
    return "";
}

std::string changes_as_text(const ClusterSnapshot& snapshot, const Deployment& next) {
    if (!snapshot.view.configuration_fault.empty())
        return line("The changes cannot be shown, as the stored configuration is not valid on this host: " +
                    snapshot.view.configuration_fault);
    const Deployment none;
    const auto& before = snapshot.deployment() != nullptr ? *snapshot.deployment() : none;
    auto rows = resource_changes(before, next, snapshot.manager_status());
    std::ranges::move(setting_changes(before, next), std::back_inserter(rows));
    return rows.empty() ? "No resource is touched.\n" : table(rows);
}

/// Empty if it is stored, and else why not. Throws StoreError if that is not known.
std::string store(Connection& connection, const std::shared_ptr<const ha::Configuration>& next) {
    const auto& snapshot = connection.snapshot();
    const auto& deployment = *next->deployment.get();
    const ha::Key key{ha::Key::Kind::configuration};
    const auto basis = snapshot.stored.revision;
    std::string lost;
    for (int tries = 0; tries < most_commits; ++tries) {
        ha::Transaction transaction{{{key, basis}}, {{key, next}}};
        // A node that was found empty must still be so.
        if (!dropped_nodes(snapshot, deployment).empty())
            transaction.preconditions.push_back(
                {{ha::Key::Kind::manager_status}, snapshot.view.manager_status.revision});
        const auto receipt = connection.commit(transaction);
        if (receipt.outcome == ha::CommitOutcome::committed)
            return "";
        if (receipt.outcome == ha::CommitOutcome::unknown)
            lost = receipt.error;
        try {
            connection.read();
        } catch (const ha::StoreError& error) {
            throw ha::StoreError(fmt::format("it is not known whether it was stored: {}", error.what()));
        }
        if (snapshot.stored.revision != basis)
            return snapshot.stored.text == next->text ? "" : "another configuration was applied meanwhile";
        if (auto reason = objection(snapshot, deployment); !reason.empty())
            return reason;
    }
    if (!lost.empty())
        throw ha::StoreError("the configuration is not stored so far: " + lost);
    return "the cluster is too busy to drop a node; try again";
}

int finish(Connection& connection, bool waits) {
    if (connection.snapshot().is_alone && !connection.snapshot().is_locked) {
        complain(program, "no daemon runs, so nothing happens until one does");
        return waits ? exit_refused : 0;
    }
    if (!waits)
        return 0;
    const bool is_done =
        await_configuration(connection) && await_services(connection, connection.snapshot().service_names());
    return is_done ? 0 : exit_refused;
}

} // namespace

int apply(const Arguments& arguments) {
    const auto& file = arguments.operands[0];
    const Source source(file, file == "-" ? read_stream(STDIN_FILENO, file, config::largest_input)
                                          : read_file(file, config::largest_input));
    const ha::Validator validator(arguments.settings.profile_folders);
    const auto validation = validator.validate(source, 0, wants_colour());
    show(validation.findings);
    if (!validation.configuration)
        return refuse(file + " is unsafe");

    Connection connection(arguments.settings);
    const auto& snapshot = connection.read();
    if (snapshot.stored.version != 0 && snapshot.stored.text == source.text()) {
        show(fmt::format("That is configuration {} already.\n", snapshot.stored.version));
        return arguments.waits ? finish(connection, true) : 0;
    }
    const auto next = std::make_shared<const ha::Configuration>(
        ha::Configuration{snapshot.stored.version + 1, source.text(), validation.configuration->deployment});
    if (const auto reason = objection(snapshot, *next->deployment.get()); !reason.empty())
        return refuse(fmt::format("{}: {}", file, reason));
    if (const auto reason = lost_agent(snapshot, *next->deployment.get(), validator.context());
        !reason.empty())
        return refuse(fmt::format("{}: {}", file, reason));
    show(changes_as_text(snapshot, *next->deployment.get()));
    if (arguments.dry_run) {
        show("Nothing is changed: this is a dry run.\n");
        return 0;
    }
    if (const auto reason = store(connection, next); !reason.empty())
        return refuse(fmt::format("{}: {}", file, reason));
    show(fmt::format("Configuration {} is stored.\n", next->version));
    return finish(connection, arguments.waits);
}

} // namespace ocfkit::cli
