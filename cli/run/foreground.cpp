#include "run/foreground.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <future>
#include <mutex>
#include <thread>
#include <unistd.h>
#include <utility>

namespace ocfkit::cli {
namespace {

/// timeout(1) and sudo can deliver one signal twice, which must not count as a demand to kill at once.
constexpr std::chrono::milliseconds echo_time{250};

/// Writes output on a thread of its own, so that a stalled reader of ours cannot delay the agent's time-out.
/// An action that prints nothing starts no thread.
class Outbox {
public:
    void add(int fd, std::string_view text) {
        const std::lock_guard lock(mutex_);
        if (pieces_.empty() || pieces_.back().first != fd)
            pieces_.emplace_back(fd, "");
        pieces_.back().second += text;
        if (fd == STDERR_FILENO)
            mid_line_ = !text.ends_with('\n');
        changed_.notify_one();
        if (!writer_.valid()) // if no thread can be had, `flush` does the writing
            writer_ = std::async(std::launch::async | std::launch::deferred, [this] { deliver(); });
    }

    void end_line() {
        if (mid_line_)
            add(STDERR_FILENO, "\n");
    }

    void add_line(const std::string& text) {
        end_line();
        add(STDERR_FILENO, text + "\n");
    }

    void flush() {
        end_line();
        std::unique_lock lock(mutex_);
        closed_ = true;
        lock.unlock();
        changed_.notify_one();
        if (writer_.valid())
            writer_.wait();
    }

private:
    void deliver() {
        for (bool last = false; !last;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [this] { return closed_ || !pieces_.empty(); });
            const auto pieces = std::exchange(pieces_, {});
            last = closed_;
            lock.unlock();
            for (const auto& [fd, text] : pieces)
                write_all(fd, text);
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::pair<int, std::string>> pieces_;
    bool mid_line_ = false;
    bool closed_ = false;
    std::future<void> writer_;
};

} // namespace

sigset_t block_interrupts() {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); // `ocf-run ... | head` must not abandon the agent
    sigset_t interrupts;
    ::sigemptyset(&interrupts);
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT})
        ::sigaddset(&interrupts, signal);
    if (struct sigaction hangup{}; ::sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        ::sigaddset(&interrupts, SIGHUP); // unless under nohup
    ::pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
    return interrupts;
}

/// Shared with the thread that waits for signals, which never ends.
struct Foreground::Watch {
    struct Stops {
        std::stop_source cancel;
        std::stop_source kill;
    };

    std::mutex mutex;
    std::optional<Stops> action; ///< the one in flight
    std::atomic<int> first_interrupt = 0;
    std::atomic<unsigned> submitted = 0;

    void listen(const sigset_t& interrupts) {
        std::chrono::steady_clock::time_point deaf_until;
        for (int signal = 0; ::sigwait(&interrupts, &signal) == 0;) {
            const auto now = std::chrono::steady_clock::now();
            if (now < deaf_until)
                continue;
            deaf_until = now + echo_time;
            int none = 0;
            const bool is_first = first_interrupt.compare_exchange_strong(none, signal);
            if (cancel())
                continue;
            // A sequence notices the signal before its next step. If none comes, our own output is stuck.
            const unsigned before = submitted;
            if (is_first)
                std::this_thread::sleep_for(echo_time);
            if (submitted == before)
                ::_exit(128 + signal);
        }
    }

    bool cancel() {
        const std::lock_guard lock(mutex);
        if (action && !action->cancel.request_stop())
            action->kill.request_stop();
        return action.has_value();
    }

    void follow(std::optional<Stops> stops) {
        const std::lock_guard lock(mutex);
        action = std::move(stops);
    }
};

Foreground::Foreground(const Settings& settings) : runner_(settings), watch_(std::make_shared<Watch>()) {
    [[maybe_unused]] const int moved = ::chdir("/"); // or we may keep busy the mount that is being stopped
    interrupts_ = block_interrupts();
}

void Foreground::listen() {
    if (is_listening_)
        return;
    try {
        std::thread([watch = watch_, interrupts = interrupts_] { watch->listen(interrupts); }).detach();
        is_listening_ = true;
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): no reason to abandon the agent
    }
}

Result Foreground::run(const Request& request, bool shows_output) {
    Outbox outbox;
    Observer observer{.on_notice = [&](std::string_view text) {
        listen();
        outbox.add_line("ocf-run: " + printable(text));
    }};
    if (shows_output)
        observer.on_output = [&](Stream stream, std::string_view text) {
            listen();
            outbox.add(stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO, text);
        };
    const Watch::Stops stops;
    watch_->follow(stops);
    ++watch_->submitted;
    auto result = runner_.run(request, observer,
                              {stops.cancel.get_token(), stops.kill.get_token(), [this] { listen(); }});
    watch_->follow(std::nullopt);
    if (!is_listening_) { // a signal came too late for this action, but must end us if our output is stuck
        for (const timespec at_once{}; ::sigtimedwait(&interrupts_, nullptr, &at_once) > 0;) {
        }
        ::pthread_sigmask(SIG_UNBLOCK, &interrupts_, nullptr);
    }
    outbox.flush();
    return result;
}

int Foreground::interrupt() const {
    return watch_->first_interrupt;
}

} // namespace ocfkit::cli
