#pragma once

#include "agents/compat_links.hpp"
#include "host/inbox.hpp"
#include "host/signals.hpp"
#include "host/systemd.hpp"
#include "host/watchdog.hpp"
#include "startup/boot_record.hpp"
#include "startup/identity.hpp"
#include "startup/seeding.hpp"
#include "startup/state_folder.hpp"
#include "store/applied_configurations.hpp"
#include "store/pinned_store.hpp"
#include "telemetry/http_server.hpp"

#include <ocfkit/executor.hpp>
#include <ocfkit/ha/peer_socket.hpp>

namespace ocfkit::ha {

/// All that can make a start fail. It runs no action, and leaves no watchdog armed that was not. Once a
/// daemon has run in the state folder, the next does without whatever it can.
class Startup {
public:
    /// Throws std::invalid_argument for a faulty setting, and std::runtime_error.
    Startup(const DaemonSettings& given, const StoreOpener& open, const Validator& checker, Log& into);

    /// The best guess until the store is read: that of the file, or else the one last applied here.
    [[nodiscard]] const Deployment& deployment() const;

    const DaemonSettings& settings;
    const Validator& validator;
    Log& log;
    std::shared_ptr<const Configuration> file; ///< none if it cannot be used
    std::vector<Problem> problems;             ///< what it does without
    Signals signals;
    Systemd systemd;
    Identity identity;
    std::string token;
    Inbox inbox;
    std::optional<StateFolder> state;
    std::optional<BootRecord> boot;
    std::optional<AppliedConfigurations> applied;
    Configurations remembered; ///< what `applied` held
    std::optional<CompatLinks> links;
    std::unique_ptr<Watchdog> watchdog;    ///< none without the flag
    std::optional<HttpServer> http_server; ///< none without the flag
    std::optional<PeerSocket> peer_socket; ///< likewise
    std::optional<Executor> executor;
    std::unique_ptr<Store> store;
    PinnedStore* pinned = nullptr; ///< the same, if it is an etcd
    bool has_read_store = false;   ///< or else a signal ended the wait for it, and is still to be taken
    Store::Snapshot snapshot;      ///< it can be decoded, and has a configuration

private:
    void read_file(bool is_restart);
    void name_node(const std::string& earlier);
    void serve_metrics(bool is_restart);
    void open_peer_socket(bool is_restart);
    void warn(const std::string& why, std::string remedy);
    void check_fencing();
    void examine_watchdog();
    void open_store(const StoreOpener& open, const LastStart& last);
    void join_cluster(const StoreOpener& open, Arrival arrival);
    [[nodiscard]] bool can_use_store();
    bool try_to_seed(Seeding& seeding);
    void read_store();
    void wait_for_store(const Problem& problem);
    void wait_for_nodes(const Problem& problem);

    std::string host_;
    std::string file_fault_;
    Problem last_complaint_;
    Milliseconds request_time_{0};
    Instant next_complaint_{0};
};

} // namespace ocfkit::ha
