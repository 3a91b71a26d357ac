#include "locks/locks.hpp"

#include "locks/blocking.hpp"
#include "run_folder.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/runtime/host.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

using namespace std::chrono_literals;

constexpr const char* claims_folder = "claims";
constexpr std::size_t largest_claim = 1U << 30U;

[[noreturn]] void fail(const std::string& doing) {
    throw Refusal(Status::not_launched, fmt::format("cannot {}: {}", doing, error_text(errno)));
}

void check_not_cancelled(const std::stop_token& stop) {
    if (stop.stop_requested())
        throw Refusal(Status::cancelled, "cancelled while it waited for the lock");
}

/// Makes "see who is queued, then join" one step among processes. It is held for microseconds.
class QueueLock {
public:
    QueueLock(int folder, LockTable::Clock::time_point give_up, const std::stop_token& stop)
        : folder_(::openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        // Even a caller that will not wait for a lock waits for the queue, which all callers share.
        give_up = std::max(give_up, LockTable::Clock::now() + 5s);
        while (::flock(folder_.get(), LOCK_EX | LOCK_NB) != 0) {
            if (errno != EWOULDBLOCK)
                fail("lock the queue of claims");
            check_not_cancelled(stop);
            if (LockTable::Clock::now() >= give_up)
                throw Refusal(Status::busy,
                              "another runner, perhaps a suspended one, holds the queue of claims");
            block_in([fd = folder_.get()] { ::flock(fd, LOCK_EX); }, give_up, stop);
        }
    }
    QueueLock(const QueueLock&) = delete;
    QueueLock& operator=(const QueueLock&) = delete;
    // Closing is not enough: another thread's fork may share the descriptor.
    ~QueueLock() { ::flock(folder_.get(), LOCK_UN); }

private:
    Descriptor folder_;
};

/// The place in `ours` of the first key that conflicts.
std::optional<std::size_t> conflicting_key(const std::vector<profiles::LockKey>& ours,
                                           const ClaimRecord& theirs) {
    for (std::size_t at = 0; at < ours.size(); ++at)
        if (!theirs.readable || std::ranges::any_of(theirs.keys, [&](const auto& other) {
                return profiles::conflict(ours[at], other);
            }))
            return at;
    return std::nullopt;
}

/// Does for a killed runner what it would have done at the time-out.
void end_if_overdue(int folder, const std::string& name, const ClaimRecord& record) {
    if (!record.readable || !record.agent || record.pid_namespace != own_pid_namespace() ||
        uptime() < record.agent->seen + record.timeout)
        return;
    if (!record.ending)
        append_ending(Descriptor(::openat(folder, name.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)).get());
    ::kill(-record.agent->pid, SIGKILL);
}

/// A read lock is granted once the runner has dropped its write lock, or has died.
void await_runner(int folder, const std::string& name, LockTable::Clock::time_point give_up,
                  const std::stop_token& stop) {
    const Descriptor file(::openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct flock whole_file{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    if (file)
        block_in([&] { ::fcntl(file.get(), F_OFD_SETLKW, &whole_file); }, give_up, stop);
}

/// Waits for an agent that has no runner, until it ends or is overdue.
void await_agent(const ClaimRecord& record, const AgentProcess& agent, LockTable::Clock::time_point give_up,
                 const std::stop_token& stop) {
    const bool has_pidfd = record.readable && !record.ending && agent.pid_namespace == own_pid_namespace();
    const Descriptor process(has_pidfd ? static_cast<int>(::syscall(SYS_pidfd_open, agent.pid, 0)) : -1);
    // If the agent lives after the descriptor was opened, that is its own, and no later process's.
    if (process && liveness_of(agent, false) != Liveness::alive)
        return;
    // The kernel does not report the end of a process group, or of a process in another PID namespace.
    const auto patience = std::max(process ? agent.seen + record.timeout - uptime() : 0ms, 50ms);
    pollfd ended{process.get(), POLLIN, 0};
    block_in([&] { ::poll(&ended, 1, -1); }, std::min(give_up, LockTable::Clock::now() + patience), stop);
}

} // namespace

Claim::~Claim() {
    if (!file_)
        return;
    ::unlinkat(folder_->get(), name_.c_str(), 0);
    // This wakes the waiters. Closing is not enough: another thread's fork may share the descriptor.
    struct flock whole_file{.l_type = F_UNLCK, .l_whence = SEEK_SET};
    ::fcntl(file_.get(), F_OFD_SETLK, &whole_file);
}

std::optional<LockTable::Holder> LockTable::examine(int folder, const std::string& name) {
    const Descriptor file(::openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!file) {
        if (errno != ENOENT)
            fail("open the claim " + name);
        return std::nullopt;
    }
    // The lock is tested before the text is read. An agent records itself while it still shares the lock,
    // so in this order it is seen by one or the other. Only a write lock is a runner's: waiters ask for read
    // locks.
    struct flock probe{.l_type = F_RDLCK, .l_whence = SEEK_SET};
    const auto text =
        ::fcntl(file.get(), F_OFD_GETLK, &probe) == 0 ? read_all(file.get(), largest_claim) : std::nullopt;
    if (!text)
        fail("read the claim " + name);
    Holder holder{parse_claim(*text), probe.l_type != F_UNLCK};
    const auto& record = holder.record;
    if (holder.has_runner)
        return holder;
    holder.agent =
        record.agent && record.boot == boot_id() ? liveness_of(*record.agent, record.ending) : Liveness::gone;
    if (holder.agent != Liveness::gone)
        return holder;
    // Another caller may have begun to end the group since the text was read.
    struct stat status{};
    if (::fstat(file.get(), &status) == 0 && static_cast<std::size_t>(status.st_size) > text->size())
        return examine(folder, name);
    ::unlinkat(folder, name.c_str(), 0);
    return std::nullopt;
}

std::shared_ptr<const Descriptor> LockTable::open_folder() {
    struct stat status{};
    if (!folder_ || ::fstat(folder_->get(), &status) != 0 || status.st_nlink == 0)
        folder_ = std::make_shared<const Descriptor>(open_private_folder(run_folder_, claims_folder));
    return folder_;
}

void LockTable::find_blockers(Claim& claim, const std::vector<profiles::LockKey>& keys,
                              const std::vector<profiles::LockKey>& stored) {
    const auto names = names_in(claim.folder_->get());
    if (!names)
        fail("list the claims");
    std::erase_if(known_,
                  [&](const auto& entry) { return !std::ranges::binary_search(*names, entry.first); });
    for (const auto& name : *names) {
        auto known = known_.find(name);
        if (known == known_.end()) {
            auto holder = examine(claim.folder_->get(), name);
            if (!holder)
                continue;
            known = known_.emplace(name, std::move(holder->record)).first;
        }
        if (const auto at = conflicting_key(stored, known->second))
            claim.blockers_.push_back({name, keys[*at].text});
    }
}

Claim LockTable::join(const std::vector<profiles::LockKey>& keys, const std::string& purpose,
                      Milliseconds timeout, Clock::time_point give_up, const std::stop_token& stop) {
    ClaimRecord record{.boot = boot_id(),
                       .pid_namespace = own_pid_namespace(),
                       .runner = ::getpid(),
                       .purpose = purpose,
                       .since = uptime(),
                       .timeout = timeout};
    std::ranges::transform(keys, std::back_inserter(record.keys), stored_form);
    const auto text = format_claim(record);

    const std::lock_guard among_threads(joining_);
    const auto folder = open_folder();
    const QueueLock among_processes(folder->get(), give_up, stop);
    Claim claim(unique_file_name());
    claim.folder_ = folder;
    find_blockers(claim, keys, record.keys);
    claim.file_.reset(::openat(folder->get(), claim.name_.c_str(),
                               O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    struct flock whole_file{.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (!claim.file_ || ::fcntl(claim.file(), F_OFD_SETLK, &whole_file) != 0 ||
        !write_all(claim.file(), text))
        fail("write a claim in " + run_folder_);
    return claim;
}

std::string LockTable::describe(const Claim::Blocker& blocker, const Holder& holder) const {
    const auto& record = holder.record;
    const auto held = format_duration(uptime() - (record.agent ? record.agent->seen : record.since));
    if (!record.readable)
        return fmt::format("the claim {}/{}/{} is in a later format, and is taken to lock everything",
                           run_folder_, claims_folder, blocker.name);
    auto text = fmt::format("the lock on {} has been {} for {} by pid {}: {}", blocker.key,
                            record.agent ? "held" : "claimed", held, record.runner, record.purpose);
    if (holder.agent == Liveness::out_of_sight)
        return text +
               fmt::format("; that runner is gone, and its agent is in a PID namespace that cannot be seen "
                           "from here. If it has ended, remove {}/{}/{}",
                           run_folder_, claims_folder, blocker.name);
    if (!holder.has_runner && record.agent && record.agent->pid != record.runner)
        return text + fmt::format("; that runner is gone, but its agent (process group {}) runs on",
                                  record.agent->pid);
    return text;
}

std::optional<LockTable::Holder> LockTable::oldest_blocker(Claim& claim) {
    for (auto& blockers = claim.blockers_; !blockers.empty(); blockers.pop_front())
        if (auto holder = examine(claim.folder_->get(), blockers.front().name))
            return holder;
    return std::nullopt;
}

// All blockers must end, and in a queue for one lock the newest ends last. So each waiter sleeps on the one
// just before it, and a release wakes one waiter, however many there are.
void LockTable::await_newest_blocker(Claim& claim, Clock::time_point give_up, const std::stop_token& stop) {
    const int folder = claim.folder_->get();
    for (auto& blockers = claim.blockers_; !blockers.empty(); blockers.pop_back()) {
        const auto& name = blockers.back().name;
        const auto holder = examine(folder, name);
        if (!holder)
            continue;
        if (holder->has_runner) {
            await_runner(folder, name, give_up, stop);
        } else if (const auto& record = holder->record; record.agent) {
            end_if_overdue(folder, name, record);
            await_agent(record, *record.agent, give_up, stop);
        }
        return;
    }
}

bool LockTable::await_turn(Claim& claim, Clock::time_point give_up, const std::stop_token& stop,
                           const Notify& notify) {
    const bool had_blockers = !claim.blockers_.empty();
    for (bool is_first = true; const auto holder = oldest_blocker(claim); is_first = false) {
        const auto& blocker = claim.blockers_.front();
        if (!holder->has_runner)
            end_if_overdue(claim.folder_->get(), blocker.name, holder->record);
        check_not_cancelled(stop);
        if (Clock::now() >= give_up)
            throw Refusal(Status::busy, describe(blocker, *holder));
        if (is_first)
            notify("waiting: " + describe(blocker, *holder));
        await_newest_blocker(claim, give_up, stop);
    }
    return had_blockers;
}

} // namespace ocfkit::runtime
