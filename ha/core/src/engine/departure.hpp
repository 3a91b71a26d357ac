#pragma once

// How a node leaves when it is asked to.

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha {

struct Departure {
    Mode mode = Mode::restart;
    bool stops_services = false;
    bool waits_for_master = true; ///< to freeze its services, or to move them
    std::string_view words;
};

Departure departure_for(ExitRequested::Kind kind, ShutdownPolicy policy, bool is_alone);

/// Whether the master expects anything more of the node.
bool has_busy_services(const ManagerStatus& manager_status, std::string_view node);

} // namespace ocfkit::ha
