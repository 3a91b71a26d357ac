#include "source.hpp"

#include "btrfs.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <fmt/core.h>
#include <libmount/libmount.h>
#include <memory>
#include <sys/stat.h>
#include <sys/sysmacros.h>

namespace ocfkit::mount {
namespace {

/// mount(8)'s `-U x` and `--label=x`, which Filesystem takes too, as UUID=x and LABEL=x.
std::string as_tag(const std::string& device) {
    for (const auto& [flag, tag] : {std::pair<std::string_view, const char*>{"--uuid", "UUID="},
                                    {"--label", "LABEL="},
                                    {"-U", "UUID="},
                                    {"-L", "LABEL="}})
        if (device.starts_with(flag))
            return tag +
                   device.substr(std::min(device.find_first_not_of("= \t", flag.size()), device.size()));
    return device;
}

/// The pieces of a name, so that spare slashes and their direction do not count.
std::vector<std::string_view> pieces(std::string_view name) {
    return split(name, "/\\");
}

std::string_view family(std::string_view fstype) {
    if (fstype.starts_with("fuse."))
        fstype.remove_prefix(5);
    if (is_one_of(fstype, "nfs4 aznfs efs"))
        return "nfs";
    if (is_one_of(fstype, "smb3 smbfs"))
        return "cifs";
    return fstype == "overlayfs" ? "overlay" : fstype;
}

std::string backing_file(const Mount& mount) {
    struct stat status{};
    if (!mount.source.starts_with("/dev/loop") || ::stat(mount.source.c_str(), &status) != 0)
        return "";
    auto text = first_bytes(
        fmt::format("/sys/dev/block/{}:{}/loop/backing_file", major(status.st_rdev), minor(status.st_rdev)),
        PATH_MAX);
    if (text.ends_with('\n'))
        text.pop_back();
    return text;
}

bool is_on_disk(const Mount& mount, dev_t disk) {
    struct stat status{}; // btrfs and FUSE give their mounts numbers of their own
    return mount.root.filesystem == disk ||
           (major(mount.root.filesystem) == 0 && mount.source.starts_with("/dev/") &&
            ::stat(mount.source.c_str(), &status) == 0 && S_ISBLK(status.st_mode) && status.st_rdev == disk);
}

/// False for a bind of a part of the file system, and for another subvolume.
bool has_wanted_root(const Mount& mount, const Parameters& parameters) {
    if (mount.fstype == "btrfs")
        return shows_named_subvolume(mount, parameters);
    return mount.root.path == "/" || parameters.is_network();
}

} // namespace

std::string Source::origin() const {
    return digest(kind == Kind::disk ? std::to_string(disk) : path);
}

Source find_source(const Parameters& parameters, const Table& table) {
    if (parameters.is_bind()) {
        try {
            return {Source::Kind::bind, table.resolve(parameters.device)};
        } catch (const Failure& failure) {
            say(failure.what());
            return {};
        }
    }
    if (parameters.has_no_disk())
        return {Source::Kind::name, parameters.device};
    const std::unique_ptr<char, void (*)(void*)> path(
        ::mnt_resolve_spec(as_tag(parameters.device).c_str(), nullptr), std::free);
    struct stat status{};
    if (path && *path == '/' && ::stat(path.get(), &status) == 0) {
        if (S_ISBLK(status.st_mode))
            return {Source::Kind::disk, path.get(), status.st_rdev};
        return {S_ISREG(status.st_mode) ? Source::Kind::image : Source::Kind::name, path.get()};
    }
    // A type that we do not know may have its own way to name things.
    const bool names_a_disk =
        parameters.device.starts_with('/') || ::mnt_tag_is_valid(as_tag(parameters.device).c_str()) != 0;
    return names_a_disk ? Source{} : Source{Source::Kind::name, parameters.device};
}

bool shows(const Mount& mount, const Source& source, const Parameters& parameters, const Table& table) {
    switch (source.kind) {
    case Source::Kind::bind: {
        const auto* holder = table.holding(source.path, &mount); // a bind may cover its own source
        return holder != nullptr && holder->place_of(source.path) == mount.root;
    }
    case Source::Kind::disk: return is_on_disk(mount, source.disk) && has_wanted_root(mount, parameters);
    case Source::Kind::image: return backing_file(mount) == source.path && has_wanted_root(mount, parameters);
    case Source::Kind::name:
        return family(mount.fstype) == family(parameters.fstype) &&
               pieces(mount.source) == pieces(source.path) && has_wanted_root(mount, parameters);
    case Source::Kind::missing: break;
    }
    return false;
}

bool showed(const Mount& mount, const Source& source, const Table& table) {
    if (source.kind == Source::Kind::image)
        return mount.root.path == "/" && backing_file(mount) == source.path + " (deleted)";
    return source.kind == Source::Kind::bind && std::ranges::any_of(table.mounts(), [&](const Mount& holder) {
               if (&holder == &mount || holder.root.filesystem != mount.root.filesystem ||
                   !is_within(source.path, holder.target))
                   return false;
               const auto path = holder.place_of(source.path).path;
               return mount.root.path == path || mount.root.path == path + "//deleted";
           });
}

} // namespace ocfkit::mount
