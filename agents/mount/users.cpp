#include "users.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <fcntl.h>
#include <linux/kcmp.h>
#include <set>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

namespace ocfkit::mount {
namespace {

Descriptor open_folder(int parent, const std::string& name) {
    return Descriptor(::openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

std::vector<std::string> entries(const Descriptor& folder) {
    return folder ? names_in(folder.get()).value_or(std::vector<std::string>()) : std::vector<std::string>();
}

std::string start_of(int folder, const std::string& name) {
    const Descriptor file(::openat(folder, name.c_str(), O_RDONLY | O_CLOEXEC));
    return read_all(file.get(), 1024).value_or("");
}

std::string link_in(int folder, const std::string& name) {
    std::array<char, PATH_MAX> text{};
    const auto size = ::readlinkat(folder, name.c_str(), text.data(), text.size());
    return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

int as_number(std::string_view text) {
    return static_cast<int>(parse_integer(text).value_or(-1));
}

/// The number after a label in one of /proc's files, or -1.
int field(std::string_view text, std::string_view label) {
    const auto at = text.find(label);
    if (at == std::string_view::npos)
        return -1;
    text.remove_prefix(at + label.size());
    return as_number(trim(text.substr(0, text.find('\n'))));
}

/// From /proc, since statx would ask a file system that may be dead.
int mount_id_of(const Descriptor& file) {
    return field(start_of(AT_FDCWD, "/proc/self/fdinfo/" + std::to_string(file.get())), "\nmnt_id:");
}

std::set<int> vital_processes() {
    std::set<int> vital{1};
    for (int pid = as_number(link_in(AT_FDCWD, "/proc/self")); pid > 0 && vital.insert(pid).second;)
        pid = field(start_of(AT_FDCWD, "/proc/" + std::to_string(pid) + "/status"), "\nPPid:");
    return vital;
}

class Search {
public:
    Search(const Table& table, const std::vector<const Mount*>& mounts)
        : table_(table), top_(mounts.front()->target), namespace_(link_in(AT_FDCWD, "/proc/self/ns/mnt")) {
        for (const auto* mount : mounts) {
            // While we hold a mount, its id cannot pass to another one.
            Descriptor pin(::open(mount->target.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
            const bool gone = table.is_visible(*mount) && pin && mount_id_of(pin) != mount->id;
            if (!gone)
                ids_.insert(mount->id);
            if (pins_.size() < most_pins)
                pins_.push_back(std::move(pin));
        }
    }

    /// Threads may have directories and descriptors of their own, and may outlive the first one.
    [[nodiscard]] bool finds(const Descriptor& process) const {
        const auto threads = open_folder(process.get(), "task");
        if (!threads)
            return false;
        int files_seen_in = 0;
        bool memory_seen = false;
        for (const auto& name : entries(threads)) {
            const auto thread = open_folder(threads.get(), name);
            if (!thread) // it has ended
                continue;
            const int id = as_number(name);
            if (leads_here(thread, thread, "cwd") || leads_here(thread, thread, "root"))
                return true;
            if (::syscall(SYS_kcmp, files_seen_in, id, KCMP_FILES, 0, 0) != 0 && has_open_file(thread))
                return true;
            files_seen_in = id;
            if (memory_seen || link_in(thread.get(), "exe").empty())
                continue;
            memory_seen = true;
            if (leads_here(thread, thread, "exe") || has_mapping(thread, name))
                return true;
        }
        return false;
    }

private:
    static constexpr std::size_t most_pins = 256;

    [[nodiscard]] bool has_open_file(const Descriptor& thread) const {
        const auto folder = open_folder(thread.get(), "fdinfo");
        return std::ranges::any_of(entries(folder), [&](const std::string& name) {
            return ids_.contains(field(start_of(folder.get(), name), "\nmnt_id:"));
        });
    }

    [[nodiscard]] bool has_mapping(const Descriptor& thread, const std::string& id) const {
        const auto folder = open_folder(AT_FDCWD, "/proc/" + id + "/map_files");
        return std::ranges::any_of(entries(folder),
                                   [&](const std::string& name) { return leads_here(thread, folder, name); });
    }

    [[nodiscard]] bool leads_here(const Descriptor& thread, const Descriptor& folder,
                                  const std::string& link) const {
        // The text comes first, so that we follow no link into an unrelated mount that hangs.
        const auto path = link_in(folder.get(), link);
        if (path.empty() ? errno != ENAMETOOLONG : !is_within(path, top_))
            return false;
        const Descriptor file(::openat(folder.get(), link.c_str(), O_PATH | O_CLOEXEC));
        if (file)
            return ids_.contains(mount_id_of(file));
        // A stale network file cannot be opened, nor can a mapping from inside a user namespace.
        const int error = errno;
        if (error != ESTALE && error != EIO && error != EPERM)
            return false;
        const auto* holder = table_.holding(path);
        return holder != nullptr && ids_.contains(holder->id) &&
               link_in(thread.get(), "ns/mnt") == namespace_ &&
               (error != EPERM || maps_from(thread, link, *holder));
    }

    /// Tells a mapping from one of a file that the mount has covered since.
    static bool maps_from(const Descriptor& thread, const std::string& range, const Mount& mount) {
        const Descriptor file(::openat(thread.get(), "maps", O_RDONLY | O_CLOEXEC));
        const auto maps = read_all(file.get(), 64U << 20U).value_or("");
        const auto hex = [](std::string_view text) {
            return std::strtoull(std::string(text).c_str(), nullptr, 16);
        };
        return std::ranges::any_of(split(maps, "\n"), [&](std::string_view line) {
            const auto words = split(line, " :");
            return words.size() > 4 && hex(words[0]) == hex(range) &&
                   makedev(static_cast<unsigned>(hex(words[3])), static_cast<unsigned>(hex(words[4]))) ==
                       mount.root.filesystem;
        });
    }

    const Table& table_;
    std::string top_;
    std::string namespace_;
    std::set<int> ids_;
    std::vector<Descriptor> pins_;
};

} // namespace

void User::signal(int number) const {
    ::syscall(SYS_pidfd_send_signal, handle, number, nullptr, 0);
}

void for_each_user(const Table& table, const std::vector<const Mount*>& mounts,
                   const std::function<void(const User&)>& visit) {
    const Search search(table, mounts);
    const auto vital = vital_processes();
    const auto self = link_in(AT_FDCWD, "/proc/self");
    for (const auto& name : names_in("/proc")) {
        const int pid = as_number(name);
        if (pid <= 0 || name == self)
            continue;
        // The folder is itself a pidfd: what we read through it and whom we signal are one process.
        const auto process = open_folder(AT_FDCWD, "/proc/" + name);
        if (process && search.finds(process))
            visit({pid, process.get(), std::string(trim(start_of(process.get(), "comm"))),
                   vital.contains(pid)});
    }
}

} // namespace ocfkit::mount
