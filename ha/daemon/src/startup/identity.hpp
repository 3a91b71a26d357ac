#pragma once

// Which node of a configuration this daemon is.

#include "startup/state_folder.hpp"
#include "telemetry/log.hpp"

#include <ocfkit/ha/daemon.hpp>

namespace ocfkit::ha {

struct Identity {
    std::string node;
    bool is_alone = false;

    [[nodiscard]] bool is_listed_in(const Deployment& deployment) const;
    /// Why this daemon cannot be started with the deployment, and what to do.
    [[nodiscard]] std::optional<std::string> mismatch(const Deployment& deployment) const;
};

/// `earlier` is the name that the last daemon in this state folder had, if any.
Identity identify(const DaemonSettings& settings, const Deployment& deployment, const std::string& earlier);

/// The first part of a token. Only daemons that exclude each other by the folder's lock share it.
std::string host_id(const StateFolder& state, Log& log);

} // namespace ocfkit::ha
