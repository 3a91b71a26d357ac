#pragma once

#include "manager.hpp"

namespace ocfkit::systemd {

// Each throws a Failure.
OcfCode monitor(Manager& manager);
void start(Manager& manager);
void stop(Manager& manager);
void validate(Manager& manager);

/// Gives the exit reason.
void explain(const std::string& reason);

} // namespace ocfkit::systemd
