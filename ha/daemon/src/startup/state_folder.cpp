#include "startup/state_folder.hpp"

#include <ocfkit/base/files.hpp>

#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

[[noreturn]] void refuse(const std::string& folder, const std::string& why) {
    throw std::runtime_error(fmt::format("the state folder {} cannot be used: {}", folder, why));
}

std::string make_folder(const std::string& folder) {
    for (auto end = folder.find('/', 1); end < folder.find_last_not_of('/'); end = folder.find('/', end + 1))
        ::mkdir(folder.substr(0, end).c_str(), 0755);
    struct stat status{};
    if ((::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) || ::stat(folder.c_str(), &status) != 0)
        refuse(folder, error_text(errno));
    if (!S_ISDIR(status.st_mode))
        refuse(folder, "it is not a folder");
    if (status.st_uid != ::geteuid())
        refuse(folder, fmt::format("it belongs to another user ({})", status.st_uid));
    if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        refuse(folder, "other users may write to it; give it mode 0700");
    return real_path(folder);
}

} // namespace

// A POSIX record lock, since no child inherits one. A daemon that was just killed may need a moment to let
// go.
Descriptor take_daemon_lock(const std::string& folder) {
    Descriptor file(
        ::open((folder + "/daemon.lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (!file)
        refuse(folder, "daemon.lock: " + error_text(errno));
    struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    for (int attempt = 0; attempt < 50; ++attempt) {
        if (::fcntl(file.get(), F_SETLK, &whole) == 0)
            return file;
        if (errno != EAGAIN && errno != EACCES)
            refuse(folder, "daemon.lock: " + error_text(errno));
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    ::fcntl(file.get(), F_GETLK, &whole);
    throw std::runtime_error(fmt::format("a daemon{} already runs in {}. To change its configuration, use "
                                         "'ocf-ha apply'",
                                         whole.l_pid > 0 ? fmt::format(" (pid {})", whole.l_pid) : "",
                                         folder));
}

bool has_had_daemon(const std::string& folder) {
    return ::access((folder + "/last-start").c_str(), F_OK) == 0 ||
           ::access((folder + "/remembered").c_str(), F_OK) == 0;
}

StateFolder::StateFolder(const std::string& folder)
    : path_(make_folder(folder)), lock_(take_daemon_lock(path_)) {
    remove_abandoned_drafts(path_);
}

} // namespace ocfkit::ha
