// The only user of Boost.Process, whose headers take long to compile.
#include "process/child.hpp"

#include "locks/claim_file.hpp"
#include "long_wait.hpp"
#include "process/pipe_keeper.hpp"
#include "process/spawn.hpp"
#include "process/standby.hpp"

#include <utility>

// Boost 1.81 needs these two before its process headers, to use std::filesystem.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>
#define BOOST_PROCESS_USE_STD_FS
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/process/v2/process.hpp>

#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <list>
#include <poll.h>
#include <sys/ioctl.h>
#include <thread>

namespace ocfkit::runtime {
namespace {

namespace asio = boost::asio;
namespace process = boost::process::v2;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto time_to_end = 5s; ///< after SIGTERM, and again after SIGKILL
constexpr auto short_run =
    10ms; ///< an agent that ends within this is spared a keeper and a cancelling thread

/// One of the agent's output streams.
struct Pipe {
    Pipe(asio::io_context& io, Stream which, int agents_number)
        : stream(which), target(agents_number), reader(io) {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0)
            throw Refusal(Status::not_launched, "cannot make a pipe: " + error_text(errno));
        Descriptor read_end(ends[0]);
        // Above every number that the child gives out, so that no dup2 there overwrites another's source.
        writer.reset(::fcntl(Descriptor(ends[1]).get(), F_DUPFD_CLOEXEC, trace_descriptor + 1));
        ::fcntl(read_end.get(), F_SETFL, O_NONBLOCK);
        reader.assign(read_end.get());
        read_end.release();
    }

    Stream stream;
    int target;
    asio::posix::stream_descriptor reader;
    Descriptor writer;
};

class Child {
public:
    explicit Child(const Launch& launch) : launch_(launch) {
        pipes_.emplace_back(io_, Stream::out, STDOUT_FILENO);
        pipes_.emplace_back(io_, Stream::err, STDERR_FILENO);
        if (launch.trace)
            pipes_.emplace_back(io_, Stream::trace, trace_descriptor);
    }

    ChildExit run() {
        const auto deadline = Clock::now() + launch_.timeout;
        auto agent = start();
        pid_ = agent.id();
        seen_ = uptime();
        agent.async_wait([this](process::error_code error, int) {
            exited_ = true;
            wait_error_ = error;
        });
        const auto wake = [this] { asio::post(io_, [] {}); };
        const std::stop_callback on_cancel(launch_.cancel, wake);
        const std::stop_callback on_kill(launch_.kill, wake);
        await_exit(std::min(deadline, Clock::now() + short_run));
        if (!exited_ && standby_)
            hand_to_keeper();
        if (!exited_)
            expect_long_wait();
        await_exit(deadline);

        // A runner that was suspended wakes past the deadline, and may find that the agent ended in time.
        while (!exited_ && has_ended())
            io_.run_one();

        auto ending = exited_ ? ChildExit{} : end_group(deadline);
        // The commands of an agent that was killed half-way would run on into the next action.
        if (ending.status == Status::exited && !wait_error_ && WIFSIGNALED(agent.native_exit_code())) {
            mark_ending();
            kill_group(ending);
        }
        collect_last_output();
        if (!exited_) {
            agent.detach();
            std::thread([pid = pid_] { ::waitpid(pid, nullptr, 0); }).detach();
        } else if (wait_error_) {
            agent.detach();
            return {Status::signalled, OcfCode::err_generic, 0,
                    "its exit status was lost; is SIGCHLD ignored? " + wait_error_.message()};
        } else {
            decode(agent.native_exit_code(), ending);
        }
        return ending;
    }

private:
    void await_exit(Clock::time_point limit) {
        while (!exited_ && !launch_.cancel.stop_requested() && Clock::now() < limit)
            io_.run_one_until(limit);
    }

    void hand_to_keeper() {
        for (auto& pipe : pipes_)
            launch_.keeper->hold(pipe.reader.native_handle());
        standby_.reset();
    }

    void keep_pipes_open() {
        if (launch_.keeper->is_put_off()) {
            std::vector<int> readers;
            for (auto& pipe : pipes_)
                readers.push_back(pipe.reader.native_handle());
            if (standby_.emplace(launch_.keeper->run_folder(), std::move(readers)).is_ready())
                return;
        }
        hand_to_keeper();
    }

    process::process start() {
        if (launch_.keeper != nullptr)
            keep_pipes_open();
        std::vector<Redirection> outputs;
        outputs.reserve(pipes_.size());
        for (auto& pipe : pipes_)
            outputs.push_back({pipe.writer.get(), pipe.target});
        const int pid = spawn_agent(launch_, outputs);
        try {
            for (auto& pipe : pipes_) {
                pipe.writer.reset();
                read_next(pipe);
            }
            return process::process(io_.get_executor(), pid);
        } catch (...) { // short of descriptors or memory
            ::kill(-pid, SIGKILL);
            ::waitpid(pid, nullptr, 0);
            throw;
        }
    }

    [[nodiscard]] bool has_ended() const {
        siginfo_t state{};
        return ::waitid(P_PID, static_cast<id_t>(pid_), &state, WEXITED | WNOHANG | WNOWAIT) == 0 &&
               state.si_pid != 0;
    }

    void mark_ending() const {
        if (launch_.claim >= 0)
            append_ending(launch_.claim);
    }

    /// Boost's own exit code would read death by signal 7 as OCF_NOT_RUNNING.
    static void decode(int wait_status, ChildExit& ending) {
        if (WIFSIGNALED(wait_status))
            ending.signal = WTERMSIG(wait_status);
        if (ending.status != Status::exited)
            return;
        if (ending.signal == 0) {
            ending.code = OcfCode{WEXITSTATUS(wait_status)};
            return;
        }
        const char* name = ::sigabbrev_np(ending.signal);
        ending.status = Status::signalled;
        ending.message =
            fmt::format("killed by signal {} (SIG{})", ending.signal, name != nullptr ? name : "RT") +
            ending.message;
    }

    ChildExit end_group(Clock::time_point deadline) {
        const bool cancelled = launch_.cancel.stop_requested();
        ChildExit ending{.status = cancelled ? Status::cancelled : Status::timed_out,
                         .message =
                             cancelled ? "cancelled" : "timed out after " + format_duration(launch_.timeout)};
        mark_ending();
        if (cancelled) {
            ::kill(-pid_, SIGTERM);
            ::kill(-pid_, SIGCONT);
            if (await_group(std::min(deadline, Clock::now() + time_to_end), launch_.kill))
                return ending;
        }
        kill_group(ending);
        return ending;
    }

    void kill_group(ChildExit& ending) {
        ::kill(-pid_, SIGKILL);
        ending.survivors = !await_group(Clock::now() + time_to_end, {});
        if (ending.survivors)
            ending.message +=
                fmt::format("; process group {} outlives SIGKILL, and keeps the lock until it ends", pid_);
    }

    bool await_group(Clock::time_point limit, const std::stop_token& impatience) {
        const AgentProcess agent{pid_, own_pid_namespace(), seen_};
        for (auto pause = 1ms; !exited_ || liveness_of(agent, true) != Liveness::gone;
             pause = std::min(pause * 2, 50ms)) {
            if (impatience.stop_requested() || Clock::now() >= limit)
                return false;
            io_.run_for(pause);
        }
        return true;
    }

    /// Returns how many bytes came, or nothing at the pipe's end.
    std::optional<std::size_t> read_once(Pipe& pipe) {
        std::array<char, 16384> buffer; // NOLINT(*-member-init): most reads find nothing
        const auto count = ::read(pipe.reader.native_handle(), buffer.data(), buffer.size());
        if (count <= 0)
            return count < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<std::size_t>(0)
                                                                    : std::nullopt;
        launch_.on_output(pipe.stream, {buffer.data(), static_cast<std::size_t>(count)});
        return static_cast<std::size_t>(count);
    }

    void read_next(Pipe& pipe) {
        pipe.reader.async_wait(asio::posix::descriptor_base::wait_read,
                               [this, &pipe](process::error_code error) {
                                   if (!error && read_once(pipe))
                                       read_next(pipe);
                               });
    }

    /// Takes what the pipes hold now and no more: a daemon may write to them for ever.
    void collect_last_output() {
        for (auto& pipe : pipes_) {
            const int fd = pipe.reader.native_handle();
            int waiting = 0;
            ::ioctl(fd, FIONREAD, &waiting);
            for (int count = 1; waiting > 0 && count > 0; waiting -= count)
                count = static_cast<int>(read_once(pipe).value_or(0));
            if (pollfd state{fd, 0, 0}; launch_.keeper != nullptr && ::poll(&state, 1, 0) == 0)
                launch_.keeper->drain(fd);
        }
    }

    const Launch& launch_;
    asio::io_context io_{1};
    asio::executor_work_guard<asio::io_context::executor_type> keep_running_{io_.get_executor()};
    std::list<Pipe> pipes_;
    int pid_ = 0;
    Milliseconds seen_{0};
    bool exited_ = false;
    process::error_code wait_error_;
    std::optional<Standby> standby_; ///< after the pipes, so that it ends first
};

} // namespace

ChildExit run_child(const Launch& launch) {
    return Child(launch).run();
}

} // namespace ocfkit::runtime
