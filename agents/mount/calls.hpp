#pragma once

// The calls that change the mount table. They check nothing of whose mount it is.

#include "source.hpp"

namespace ocfkit::mount {

/// Mounts through libmount, and so through the type's helper if there is one. Throws a Failure.
void mount_filesystem(const Parameters& parameters, const Source& source, const std::string& directory);

/// Makes a bind that is a slave of its source, and has its flags from the first moment. Throws a Failure.
void mount_bind(const Parameters& parameters, const Source& source, const std::string& directory);

/// Why it was not unmounted, or nothing. Never lazy, which would leave the file system in use unseen.
std::optional<std::string> unmount(const Parameters& parameters, const Mount& mount, bool force);

/// Keeps what is unmounted beneath it from being unmounted beneath its peers. Throws a Failure.
void make_slave(const Mount& mount);

} // namespace ocfkit::mount
