#pragma once

#include "host_files.hpp"
#include "source.hpp"

namespace ocfkit::mount {

/// What is mounted at the directory now, and whose it is. Every action decides from one of these.
class MountState {
public:
    explicit MountState(const Parameters& parameters);
    MountState(const MountState&) = delete;
    MountState& operator=(const MountState&) = delete;
    ~MountState() = default;

    /// Whether a mount beneath ours came with the bind, or was propagated from its source.
    [[nodiscard]] bool came_along(const Mount& submount) const;
    [[nodiscard]] bool is_healthy() const { return ours != nullptr && !fault; }

    Table table;
    std::string directory; ///< resolved
    Record record;
    Source source;                    ///< looked up only if something is mounted there
    const Mount* ours = nullptr;      ///< the visible one, if there are several
    std::optional<std::string> fault; ///< why ours is unfit, or that a stranger's is in its place

private:
    bool is_bind_;
};

/// "tmpfs scratch" or "ext4 /dev/sda1[/share]".
std::string describe(const Mount& mount);

} // namespace ocfkit::mount
