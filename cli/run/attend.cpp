#include "run/attend.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>
#include <unistd.h>
#include <utility>

namespace ocfkit::cli {
namespace {

/// Carries output to the main thread, so that a stalled reader of ours cannot delay the agent's time-out.
class Outbox {
public:
    void add(int fd, std::string_view text) {
        const std::lock_guard lock(mutex_);
        if (pieces_.empty() || pieces_.back().first != fd)
            pieces_.emplace_back(fd, "");
        pieces_.back().second += text;
        changed_.notify_one();
    }

    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        changed_.notify_one();
    }

    void deliver_until_closed() {
        bool mid_line = false;
        for (bool last = false; !last;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return closed_ || !pieces_.empty(); });
            const auto pieces = std::exchange(pieces_, {});
            last = closed_;
            lock.unlock();
            for (const auto& [fd, text] : pieces) {
                write_all(fd, text);
                mid_line = fd == STDERR_FILENO ? !text.ends_with('\n') : mid_line;
            }
        }
        if (mid_line)
            write_all(STDERR_FILENO, "\n");
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::pair<int, std::string>> pieces_;
    bool closed_ = false;
};

/// Blocks the signals that ask us to end, in this thread and those that it starts.
sigset_t block_interrupts() {
    sigset_t interrupts;
    ::sigemptyset(&interrupts);
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT})
        ::sigaddset(&interrupts, signal);
    if (struct sigaction hangup{}; ::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        ::sigaddset(&interrupts, SIGHUP); // unless under nohup
    ::pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
    return interrupts;
}

} // namespace

Attended attend(const Command& command) {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); // `ocf-run ... | head` must not abandon the agent
    Outbox outbox;
    Executor executor(command.settings);
    const auto interrupts = block_interrupts();
    Observer observer{
        .on_notice =
            [&](std::string_view text) { outbox.add(STDERR_FILENO, "ocf-run: " + printable(text) + "\n"); },
        .on_done = [&](const Result&) { outbox.close(); }};
    if (!command.json)
        observer.on_output = [&](Stream stream, std::string_view text) {
            outbox.add(stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO, text);
        };
    const auto action = executor.submit(command.request, observer);

    const auto first_interrupt = std::make_shared<std::atomic<int>>(0);
    std::thread([action, interrupts, first_interrupt] {
        for (int signal = 0; ::sigwait(&interrupts, &signal) == 0;) {
            if (action.done()) // only our own output can be stuck
                ::_exit(128 + signal);
            int none = 0;
            first_interrupt->compare_exchange_strong(none, signal);
            action.cancel();
        }
    }).detach();
    outbox.deliver_until_closed();
    return {action.wait(), *first_interrupt};
}

} // namespace ocfkit::cli
