#pragma once

// The documents of `ocf-ha status --json` and `ocf-ha events --json`. Their keys are a contract.

#include <ocfkit/ha/client/status.hpp>

namespace ocfkit::ha::client {

std::string status_as_json(const ClusterStatus& status);
std::string events_as_json(std::span<const HistoryEvent> history);

} // namespace ocfkit::ha::client
