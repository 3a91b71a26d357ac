#include "host/precedence.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sched.h>
#include <span>
#include <sys/mman.h>
#include <sys/resource.h>

namespace ocfkit::ha {
namespace {

/// Reads in the code that the engine's thread runs. Its paths for a fault have not been used yet, and may be
/// first needed when the disk hangs. The program itself has no name here.
int read_in_code(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
    const std::string_view path = object->dlpi_name;
    const auto name = path.substr(path.rfind('/') + 1);
    if (!name.empty() && !is_one_of(name.substr(0, name.find('.')), "libc libm libstdc++ libgcc_s libfmt"))
        return 0;
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
        if (segment.p_type == PT_LOAD) // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives numbers
            ::mlock(reinterpret_cast<const void*>(object->dlpi_addr + segment.p_vaddr), segment.p_memsz);
    return 0;
}

/// Under a limit on locked memory, the daemon would later fail to allocate. Privilege lifts that limit.
bool may_exceed_lock_limit() {
    rlimit limit{};
    if (::getrlimit(RLIMIT_MEMLOCK, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY)
        return true;
    const auto size = limit.rlim_cur + 1;
    void* const beyond = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
    if (beyond != MAP_FAILED)
        return ::munmap(beyond, size) == 0;
    errno = EPERM;
    return false;
}

/// Pages are locked as they are touched, or each thread would cost its whole stack.
bool lock_memory() {
    if (!may_exceed_lock_limit() || ::mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT) != 0)
        return false;
    ::dl_iterate_phdr(read_in_code, nullptr);
    return true;
}

/// The lowest such priority is above all ordinary work, and this thread also runs the manager's rounds.
bool run_in_real_time() {
    const sched_param lowest{.sched_priority = 1};
    return ::sched_setscheduler(0, SCHED_RR | SCHED_RESET_ON_FORK, &lowest) == 0;
}

bool escape_oom_killer() {
    const Descriptor score(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
    return score && write_all(score.get(), "-1000");
}

} // namespace

std::vector<std::string> take_precedence() {
    std::vector<std::string> denied;
    const auto note = [&](bool is_done, std::string_view what) {
        if (!is_done)
            denied.push_back(fmt::format("{} ({})", what, error_text(errno)));
    };
    note(lock_memory(), "lock its memory");
    note(run_in_real_time(), "run at real-time priority");
    note(escape_oom_killer(), "exempt itself from the OOM killer");
    return denied;
}

} // namespace ocfkit::ha
