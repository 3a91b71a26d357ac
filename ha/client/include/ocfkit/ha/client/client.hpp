#pragma once

// Asks a cluster, and changes it, through its store. It prints nothing and handles no signal.

#include <ocfkit/ha/client/results.hpp>
#include <ocfkit/ha/validation.hpp>

#include <stop_token>

namespace ocfkit::ha::client {

struct CommandOptions {
    bool is_dry_run = false; ///< gives the answer that the master would give now
    std::stop_token stop;    ///< withdraws the command, unless the master has taken it
    /// Called before the command is stored. A process that dies between this and the result leaves the
    /// command for a later master to carry out.
    std::function<void()> on_submit;
};

enum class ApplyStage : std::uint8_t {
    validated, ///< the findings are known
    planned,   ///< it has passed all checks, and the changes are known
};

struct ApplyOptions {
    bool is_dry_run = false;
    bool colours_findings = false;
    std::function<void(ApplyStage, const ApplyResult&)> on_progress; ///< with the result so far
};

class Connection;

/// A client serves one thread at a time. Any number may share a store and a validator, so a server makes one
/// for each request. All members throw StoreError if the store is unusable, or if it is not known whether a
/// change was stored.
class Client {
public:
    /// The store is opened on first use, and never made. The validator must outlive the client.
    Client(StoreSettings store, const Validator& validator);
    ~Client();

    /// On etcd these two wait for a heartbeat from each node. If that is stopped, the nodes that have sent
    /// none count as not heard.
    ClusterStatus status(const std::stop_token& stop = {});
    std::variant<Explanation, Refusal> explain(const std::string& service, const std::stop_token& stop = {});
    /// Of all nodes, oldest first.
    std::vector<HistoryEvent> events();

    /// Gives the command an id, and waits for the master's answer. Without one in time, it is withdrawn.
    /// A command for maintenance need not name a lone node.
    CommandResult send(Command command, const CommandOptions& options = {});
    /// Stores a configuration, if it is safe in itself and for this cluster. Throws InputError for what
    /// cannot be read as one.
    ApplyResult apply(const Source& source, const ApplyOptions& options = {});

    /// Waits until an accepted command for a service or for maintenance has had its effect, or cannot. There
    /// is no time limit while the cluster has a master. Other commands have their effect once accepted.
    WaitResult wait_for(const Command& command, const std::stop_token& stop = {});
    /// The same, until every daemon uses the stored configuration and every service is settled or held.
    WaitResult wait_for_configuration(const std::stop_token& stop = {});

private:
    std::unique_ptr<Connection> connection_;
};

} // namespace ocfkit::ha::client
