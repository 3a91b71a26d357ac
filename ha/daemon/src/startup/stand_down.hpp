#pragma once

#include "startup/boot_record.hpp"

#include <ocfkit/ha/daemon.hpp>

namespace ocfkit::ha {

/// For a daemon that cannot work, after one that was killed with its watchdog armed. It leaves in that one's
/// name, as for a restart: the session is parked, the services run on frozen, and the node is not reset. It
/// logs what it did, or why it could not. No other daemon may run in the state folder.
void stand_down(const DaemonSettings& settings, const StoreOpener& open, const BootRecord::Daemon& earlier,
                Log& log);

} // namespace ocfkit::ha
