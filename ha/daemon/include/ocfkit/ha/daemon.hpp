#pragma once

// `ocf-ha run`: the engine with a real clock, store, watchdog and agents. See docs/reference/ha-daemon.md.

#include <ocfkit/ha/store.hpp>

#include <functional>

namespace ocfkit::ha {

struct DaemonSettings {
    std::string file;
    StoreSettings store;
    std::string node;           ///< empty for the default, which is mostly the host's name
    std::string watchdog;       ///< a device or a socket; empty for none
    std::string metrics;        ///< ADDRESS:PORT; empty for none
    bool stops_on_exit = false; ///< SIGTERM leaves as for a power-off
    std::vector<std::string> profile_folders;
    std::string peer_address; ///< HOST:PORT; empty for none
};

using StoreOpener = std::function<std::unique_ptr<Store>(const StoreSettings&, bool may_create)>;

/// Call it before any thread is started. It reports all faults itself, and returns only if it could not
/// start: with 2 if the file or a setting cannot be read, and else 1. Otherwise it ends the process, so as
/// not to wait for agents: with 0 if all went well, and else 1.
int run_daemon(const DaemonSettings& settings, const StoreOpener& open = open_store);

} // namespace ocfkit::ha
