#pragma once

#include "draft.hpp"

namespace ocfkit::config::corosync {

bool is_corosync_file(const Source& source);

void read(const Source& source, Draft& draft);

/// Gives the cluster Corosync's nodes, unless the configuration or the facts list their own.
void name_nodes(Draft& draft);

} // namespace ocfkit::config::corosync
