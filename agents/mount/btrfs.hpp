#pragma once

#include "parameters.hpp"
#include "table.hpp"

namespace ocfkit::mount {

/// Whether the mount shows a whole subvolume, and the one that `options` names, if it names any.
bool shows_named_subvolume(const Mount& mount, const Parameters& parameters);

/// Whether a start would mount whichever subvolume is the default.
bool wants_default_subvolume(const Parameters& parameters);

/// Whether it shows the subvolume that is mounted if none is named. This asks the file system, so it needs
/// root, and may wait for the disk. Throws a Failure.
bool shows_default_subvolume(const Mount& mount, const Table& table);

/// "subvolume /home", "subvolume 257" or "the default subvolume".
std::string wanted_subvolume(const Parameters& parameters);

} // namespace ocfkit::mount
