#pragma once

#include "agents/compat_links.hpp"
#include "host/inbox.hpp"
#include "host/signals.hpp"
#include "host/systemd.hpp"
#include "host/watchdog.hpp"
#include "startup/identity.hpp"
#include "startup/seeding.hpp"
#include "startup/state_folder.hpp"
#include "store/applied_configurations.hpp"
#include "telemetry/http_server.hpp"

#include <ocfkit/executor.hpp>

namespace ocfkit::ha {

/// All that can make a start fail. It runs no action, and leaves the watchdog as it was.
class Startup {
public:
    /// Throws std::invalid_argument for a faulty setting, and std::runtime_error.
    Startup(const DaemonSettings& given, const StoreOpener& open, const Validator& checker,
            std::shared_ptr<const Configuration> validated, Log& into);

    const DaemonSettings& settings;
    const Validator& validator;
    Log& log;
    std::shared_ptr<const Configuration> file;
    Signals signals;
    Systemd systemd;
    Identity identity;
    std::string token;
    Inbox inbox;
    std::optional<StateFolder> state;
    std::optional<CompatLinks> links;
    std::unique_ptr<Watchdog> watchdog;    ///< none without the flag
    std::optional<HttpServer> http_server; ///< none without the flag
    std::optional<Executor> executor;
    std::unique_ptr<Store> store;
    bool has_read_store = false; ///< or else a signal ended the wait for it, and is still to be taken
    Store::Snapshot snapshot;    ///< it can be decoded, and has a configuration

private:
    void name_node(const std::string& earlier);
    void check_fencing();
    void examine_watchdog();
    void settle_configuration(const LastStart& last);
    bool try_to_seed(Seeding& seeding);
    void read_store();
    void wait_for_store(const std::string& why);

    Milliseconds request_time_{0};
    Instant next_complaint_{0};
};

} // namespace ocfkit::ha
