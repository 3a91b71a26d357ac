#pragma once

#include "draft.hpp"

namespace ocfkit::config::drbd {

/// Whether it is a drbd.conf, or a file that one includes.
bool is_drbd_file(const Source& source);

std::vector<Inclusion> inclusions(const Source& source);

/// Reads all such files of one cluster, since `common` may be in any.
void read(std::span<const Source* const> sources, Draft& draft);

} // namespace ocfkit::config::drbd
