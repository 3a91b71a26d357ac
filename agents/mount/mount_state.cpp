#include "mount_state.hpp"

#include "btrfs.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::mount {
namespace {

std::string describe_wanted(const Parameters& parameters, const Mount& found) {
    const bool is_btrfs = (parameters.fstype.empty() ? found.fstype : parameters.fstype) == "btrfs";
    return is_btrfs && !parameters.is_bind() ? wanted_subvolume(parameters) + " of " + parameters.device
                                             : parameters.device;
}

} // namespace

std::string describe(const Mount& mount) {
    return fmt::format("{} {}{}", mount.fstype, mount.source,
                       mount.root.path == "/" ? "" : "[" + mount.root.path + "]");
}

MountState::MountState(const Parameters& parameters)
    : directory(table.resolve(parameters.directory)), record(parameters, directory),
      is_bind_(parameters.is_bind()) {
    if (directory == "/")
        throw Failure(OcfCode::err_configured, "directory must not be the root directory");
    if (std::ranges::find(table.mounts(), directory, &Mount::target) == table.mounts().end())
        return;
    source = find_source(parameters, table);
    const auto* visible = table.holding(directory);
    bool current = false;
    for (const auto& mount : table.mounts()) {
        if (mount.target != directory || (ours != nullptr && ours == visible))
            continue;
        // The record spares a monitor the question to the disk, and a mount outlasts a change of the default.
        const bool matches = shows(mount, source, parameters, table) &&
                             (mount.fstype != "btrfs" || !wants_default_subvolume(parameters) ||
                              record.lists(table, mount) || shows_default_subvolume(mount, table));
        const bool recorded = !matches && record.lists(table, mount);
        if (!matches && !recorded && !showed(mount, source, table))
            continue;
        ours = &mount;
        // A helper may give the kernel another name than it was given.
        const bool renamed = recorded && record.origin() == source.origin() &&
                             (source.kind == Source::Kind::name || source.kind == Source::Kind::disk);
        current = matches || renamed;
    }
    if (ours == nullptr && visible != nullptr && visible->target == directory)
        fault = fmt::format("{} holds {}, and not {}", directory, describe(*visible),
                            describe_wanted(parameters, *visible));
    else if (ours != nullptr && ours != visible && visible != nullptr)
        fault = fmt::format("the mount at {} is hidden by {} at {}", directory, describe(*visible),
                            visible->target);
    else if (ours != nullptr && !current)
        fault = fmt::format("the mount at {} is stale: it shows {}, and {} no longer leads there", directory,
                            describe(*ours), parameters.device);
}

bool MountState::came_along(const Mount& submount) const {
    const auto is_original = [&](const Mount& other) {
        return other.order < submount.order && other.root == submount.root &&
               table.share_mount_point(other, submount);
    };
    return is_bind_ && (std::ranges::any_of(table.mounts(), is_original) || record.lists(table, submount));
}

} // namespace ocfkit::mount
