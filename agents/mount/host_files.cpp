#include "host_files.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>
#include <map>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::mount {
namespace {

constexpr std::size_t largest_record = 16U << 20U;
constexpr std::string_view unknown = "-";

bool is_private(const std::string& folder) {
    struct stat status{};
    return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// Each path has one byte of the lock file.
off_t byte_of(const std::string& path) {
    return static_cast<off_t>(std::stoll(digest(path).substr(1), nullptr, 16));
}

/// The bytes to lock, and whether exclusively. All take them in the map's order, so none deadlocks.
std::map<off_t, bool> bytes_for(const Parameters& parameters) {
    const Table table;
    const auto directory = table.resolve(parameters.directory);
    std::map<off_t, bool> bytes{{byte_of(directory), true}};
    const auto share = [&](std::string path) {
        for (; path.size() > 1; path.resize(path.rfind('/')))
            bytes.emplace(byte_of(path), false);
    };
    share(directory);
    try {
        if (parameters.is_bind())
            share(table.resolve(parameters.device));
    } catch (const Failure& failure) { // a broken source must not keep a stop from its work
        say(failure.what());
    }
    return bytes;
}

/// Without the root's path, which changes when a bind's source is renamed or removed.
std::string signature(const Mount& mount) {
    return digest(fmt::format("{} {} {} {} {}", mount.id, mount.root.filesystem, mount.fstype, mount.source,
                              mount.target));
}

/// Mount ids are used again. Since Linux 6.8 there is one that is not; before, the root's inode has to do.
std::string fingerprint(const Table& table, const Mount& mount) {
    constexpr unsigned unique_mount_id = 0x4000;
    struct statx status{};
    if (!table.is_visible(mount) ||
        ::statx(AT_FDCWD, mount.target.c_str(), AT_STATX_DONT_SYNC | AT_NO_AUTOMOUNT | AT_SYMLINK_NOFOLLOW,
                STATX_INO | unique_mount_id, &status) != 0)
        return std::string(unknown);
    return std::to_string((status.stx_mask & unique_mount_id) != 0 ? status.stx_mnt_id : status.stx_ino);
}

} // namespace

Descriptor open_locks(const Parameters& parameters) {
    const auto& folder = parameters.state_folder;
    ::mkdir(folder.substr(0, folder.rfind('/')).c_str(), 0755);
    if (const int error = ::mkdir(folder.c_str(), S_IRWXU) == 0 ? 0 : errno; error != 0 && error != EEXIST)
        fail_with(error, "cannot make " + folder);
    if (!is_private(folder))
        throw Failure(OcfCode::err_perm, folder + " must be a folder that only this user can write to");
    const auto path = folder + "/locks";
    Descriptor locks(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR));
    if (const int error = errno; !locks)
        fail_with(error, "cannot open " + path);
    return locks;
}

void take_locks(const Descriptor& locks, const Parameters& parameters) {
    // Whoever we waited for may have changed what the paths mean.
    for (std::map<off_t, bool> held, wanted; (wanted = bytes_for(parameters)) != held; held = wanted) {
        struct flock all{.l_type = F_UNLCK};
        ::fcntl(locks.get(), F_OFD_SETLK, &all);
        for (const auto& [byte, exclusive] : wanted) {
            struct flock range{
                .l_type = static_cast<short>(exclusive ? F_WRLCK : F_RDLCK), .l_start = byte, .l_len = 1};
            while (::fcntl(locks.get(), F_OFD_SETLK, &range) != 0) {
                if (const int error = errno; error != EAGAIN && error != EACCES)
                    fail_with(error, "cannot lock " + parameters.directory);
                if (Clock::now() >= parameters.give_up_at)
                    throw Failure(OcfCode::err_generic, "another start or stop at, above or beneath " +
                                                            parameters.directory + " does not end");
                std::this_thread::sleep_for(std::chrono::milliseconds(5));
            }
        }
    }
}

Record::Record(const Parameters& parameters, const std::string& directory) {
    struct stat space{};
    ::stat("/proc/self/ns/mnt", &space);
    path_ = parameters.state_folder + "/" +
            digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", space.st_ino, directory, parameters.device,
                               parameters.is_bind() ? "bind" : parameters.fstype,
                               parameters.option("subvol").value_or(""),
                               parameters.option("subvolid").value_or("")));
    if (!is_private(parameters.state_folder))
        return;
    const Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    const auto text = read_all(file.get(), largest_record).value_or("");
    const auto words = split(text);
    if (!words.empty())
        origin_ = words[0];
    for (std::size_t at = 1; at + 1 < words.size(); at += 2)
        fingerprints_.emplace(words[at], words[at + 1]);
}

bool Record::lists(const Table& table, const Mount& mount) const {
    const auto found = fingerprints_.find(signature(mount));
    if (found == fingerprints_.end())
        return false;
    const auto now = fingerprint(table, mount);
    return now == found->second || now == unknown || found->second == unknown;
}

bool Record::write(const Table& table, const std::string& origin,
                   const std::vector<const Mount*>& mounts) const {
    auto text = origin + "\n";
    for (const auto* mount : mounts)
        text += fmt::format("{} {}\n", signature(*mount), fingerprint(table, *mount));
    try { // no mount outlasts a loss of power, so its record need not
        replace_file(path_, text, {.mode = S_IRUSR | S_IWUSR, .is_durable = false});
        return true;
    } catch (const InputError&) {
        return false;
    }
}

void Record::remove() const {
    ::unlink(path_.c_str());
}

} // namespace ocfkit::mount
