#pragma once

#include "table.hpp"

#include <functional>

namespace ocfkit::mount {

/// A process that holds a file or directory of a mount.
struct User {
    int pid = 0;
    int handle = -1; ///< a pidfd, so that no signal can reach a later owner of the pid
    std::string name;
    bool is_vital = false; ///< init, or one of those that called us

    void signal(int number) const;
};

/// Calls `visit` for each process whose directory, root, program, open file or mapping was reached through
/// one of these very mounts. The same file through another mount does not count.
void for_each_user(const Table& table, const std::vector<const Mount*>& mounts,
                   const std::function<void(const User&)>& visit);

} // namespace ocfkit::mount
