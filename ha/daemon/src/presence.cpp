#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/ha/daemon.hpp>

#include <fcntl.h>

namespace ocfkit::ha {

// It only asks about StateFolder's lock: to take it, however briefly, could turn a daemon away.
bool daemon_runs(const StoreSettings& settings) {
    const auto folder = settings.state_dir.empty() ? default_state_dir() : settings.state_dir;
    const Descriptor file(::open((folder + "/daemon.lock").c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
    struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return file && ::fcntl(file.get(), F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

} // namespace ocfkit::ha
