#include "btrfs.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <endian.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/btrfs.h>
#include <linux/btrfs_tree.h>
#include <sys/ioctl.h>

namespace ocfkit::mount {
namespace {

bool has_option(const Mount& mount, const std::string& option) {
    return ("," + mount.filesystem_options + ",").find("," + option + ",") != npos;
}

bool has_subvolume_id(const Mount& mount, std::uint64_t id) {
    return has_option(mount, fmt::format("subvolid={}", id == 0 ? BTRFS_FS_TREE_OBJECTID : id));
}

/// The tree of roots has one folder, and its one entry, "default", leads to that subvolume. 0 for the top.
std::uint64_t default_subvolume_id(const std::string& folder) {
    btrfs_ioctl_search_args search{};
    auto& key = search.key;
    key.tree_id = BTRFS_ROOT_TREE_OBJECTID;
    key.min_objectid = key.max_objectid = BTRFS_ROOT_TREE_DIR_OBJECTID;
    key.min_type = key.max_type = BTRFS_DIR_ITEM_KEY;
    key.max_offset = key.max_transid = UINT64_MAX;
    key.nr_items = 1;
    const Descriptor root(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!root || ::ioctl(root.get(), BTRFS_IOC_TREE_SEARCH, &search) != 0)
        throw Failure(
            OcfCode::err_generic,
            fmt::format("cannot tell whether {} holds the default subvolume: {}", folder, error_text(errno)));
    btrfs_dir_item entry{};
    if (key.nr_items > 0)
        std::memcpy(&entry, &search.buf[sizeof(btrfs_ioctl_search_header)], sizeof entry);
    return le64toh(entry.location.objectid);
}

} // namespace

bool shows_named_subvolume(const Mount& mount, const Parameters& parameters) {
    if (const auto path = parameters.option("subvol"))
        return split(*path, "/") == split(mount.root.path, "/");
    if (!has_option(mount, "subvol=" + mount.root.path)) // a bind of a folder inside it
        return false;
    const auto id = parameters.option("subvolid");
    return !id || has_subvolume_id(mount, static_cast<std::uint64_t>(parse_integer(*id).value_or(-1)));
}

bool wants_default_subvolume(const Parameters& parameters) {
    return !parameters.is_bind() && !parameters.option("subvol") && !parameters.option("subvolid");
}

bool shows_default_subvolume(const Mount& mount, const Table& table) {
    // One that is hidden cannot be asked. To take it for ours makes every action fail, and say why.
    return !table.is_visible(mount) || has_subvolume_id(mount, default_subvolume_id(mount.target));
}

std::string wanted_subvolume(const Parameters& parameters) {
    for (const char* option : {"subvol", "subvolid"})
        if (const auto name = parameters.option(option))
            return "subvolume " + *name;
    return "the default subvolume";
}

} // namespace ocfkit::mount
