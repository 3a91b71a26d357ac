#include "run_folder.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/folders.hpp>
#include <ocfkit/runtime/host.hpp>

#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

/// Who we are outside our user namespace.
std::int64_t outer_user() {
    const std::int64_t user = ::geteuid();
    const Descriptor map(::open("/proc/self/uid_map", O_RDONLY | O_CLOEXEC));
    const auto text = read_all(map.get(), 1U << 16U).value_or("");
    const auto fields = split(text);
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
        const auto offset = user - parse_integer(fields[at]).value_or(0);
        if (offset >= 0 && offset < parse_integer(fields[at + 2]).value_or(0))
            return parse_integer(fields[at + 1]).value_or(0) + offset;
    }
    return user;
}

[[noreturn]] void refuse(const std::string& folder, const std::string& why) {
    throw Refusal(Status::invalid, fmt::format("the lock folder {} cannot be used: {}. Mend that, or set "
                                               "OCF_RUN_DIR to a folder of your own",
                                               folder, why));
}

bool is_trusted_owner(uid_t owner) {
    constexpr uid_t unmapped = 65534; // how a user namespace shows the host's root
    return owner == 0 || owner == ::geteuid() || (owner == unmapped && outer_user() != ::geteuid());
}

/// Checks that no other user can replace a step of `path`. With `create`, makes the missing ones.
/// True if a step is a link.
bool check_steps(const std::string& folder, const std::string& path, bool create) {
    bool has_link = false;
    for (auto end = path.find('/', 1);; end = path.find('/', end + 1)) {
        const auto step = path.substr(0, end);
        struct stat status{};
        if (::lstat(step.c_str(), &status) != 0 &&
            (!create || (::mkdir(step.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
             ::lstat(step.c_str(), &status) != 0))
            refuse(folder, fmt::format("{}: {}", step, error_text(errno)));
        if (!is_trusted_owner(status.st_uid))
            refuse(folder, fmt::format("{} belongs to another user ({})", step, status.st_uid));
        const bool open_to_others = (status.st_mode & S_IWOTH) != 0 ||
                                    ((status.st_mode & S_IWGRP) != 0 && status.st_gid != ::getegid());
        if (S_ISDIR(status.st_mode) && open_to_others && (status.st_mode & S_ISVTX) == 0)
            refuse(folder, fmt::format("{} is writable by other users", step));
        has_link = has_link || S_ISLNK(status.st_mode);
        if (end == std::string::npos)
            return has_link;
    }
}

Descriptor open_own(const std::string& folder, int parent, const std::string& name) {
    Descriptor opened(::openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    if (!opened || ::fstat(opened.get(), &status) != 0)
        refuse(folder, fmt::format("{}: {}", name, error_text(errno)));
    if (status.st_uid != ::geteuid())
        refuse(folder, fmt::format("{} belongs to another user ({})", name, status.st_uid));
    if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        refuse(folder, fmt::format("{} is writable by other users", name));
    return opened;
}

} // namespace

bool is_host_root() {
    static const bool root = ::geteuid() == 0 && outer_user() == 0;
    return root;
}

std::string default_run_folder() {
    if (const auto chosen = environment_variable("OCF_RUN_DIR"))
        return *chosen;
    // Not $XDG_RUNTIME_DIR: cron jobs lack it, and one user's callers must all meet in one place.
    return is_host_root() ? "/run/ocfkit" : fmt::format("/tmp/ocfkit-{}", outer_user());
}

Descriptor open_private_folder(const std::string& run_folder, const char* subfolder) {
    const auto resolved = check_steps(run_folder, run_folder, true) ? real_path(run_folder) : run_folder;
    if (resolved != run_folder)
        check_steps(run_folder, resolved, false);
    const auto folder = open_own(run_folder, AT_FDCWD, resolved);
    if (::mkdirat(folder.get(), subfolder, S_IRWXU) != 0 && errno != EEXIST)
        refuse(run_folder, error_text(errno));
    return open_own(run_folder, folder.get(), subfolder);
}

std::string make_private_folder(const Settings& settings, const std::string& name) {
    open_private_folder(settings.run_folder, name.c_str());
    return settings.run_folder + "/" + name;
}

std::string unique_file_name() {
    return fmt::format("{:016x}-{}", std::chrono::steady_clock::now().time_since_epoch().count(),
                       random_id());
}

} // namespace ocfkit::runtime
