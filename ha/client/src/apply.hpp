#pragma once

#include "connection.hpp"

#include <ocfkit/ha/backup.hpp>

namespace ocfkit::ha::client {

/// What a restore adds to an `apply`.
struct Restoration {
    Store::Change change;
    ManagerStatus manager_status; ///< as it will be
    std::vector<std::string> notes;
    std::vector<KeptConfiguration> earlier;
    std::vector<HistoryEvent> events;
};

struct Application {
    const Source& source;
    const ApplyOptions& options;
    std::uint64_t least_version = 0;
    /// It is called for each read on which a commit is based.
    std::function<Restoration(const Deployment&)> restoration;
    bool makes_store = false; ///< once the configuration has been found safe
};

ApplyResult apply_configuration(Connection& connection, const Application& application);

} // namespace ocfkit::ha::client
