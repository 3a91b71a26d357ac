// How a client tells which daemon holds a state folder. The length of the lock stands for the daemon's token,
// so nothing is written, and a full disk does not matter.

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/store.hpp>

#include <fcntl.h>

namespace ocfkit::ha {
namespace {

off_t lock_length(std::string_view token) {
    return static_cast<off_t>(1 + std::stoul(digest(token).substr(0, 7), nullptr, 16));
}

} // namespace

void sign_daemon_lock(int lock, std::string_view token) {
    struct flock rest{.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = lock_length(token)};
    ::fcntl(lock, F_SETLK, &rest);
}

// It only asks about the lock: to take it, however briefly, could turn a daemon away.
bool daemon_runs(const StoreSettings& settings, std::string_view token) {
    const auto folder = settings.state_dir.empty() ? default_state_dir() : settings.state_dir;
    const Descriptor file(::open((folder + "/daemon.lock").c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    struct flock held{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return file && ::fcntl(file.get(), F_GETLK, &held) == 0 && held.l_type != F_UNLCK &&
           (token.empty() || held.l_len == lock_length(token));
}

} // namespace ocfkit::ha
