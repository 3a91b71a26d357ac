#pragma once

#include <ocfkit/executor.hpp>

#include <stop_token>

namespace ocfkit::runtime {

struct Context;

struct Cancellation {
    std::stop_token cancel; ///< as the first `Action::cancel`
    std::stop_token kill;   ///< as the second
    /// Called, perhaps often, once the action turns out not to end within a few milliseconds. Only then does
    /// the caller need a thread that can cancel it.
    std::function<void()> before_long_wait = [] {};
};

/// Runs actions as an Executor does, but on the caller's thread. For a program that runs one action and
/// ends, handing it to another thread and back costs a good part of what a trivial agent does.
class Runner {
public:
    /// Throws InputError if a site overlay is faulty.
    explicit Runner(Settings settings);
    ~Runner();
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    /// It does not call `on_done`.
    Result run(const Request& request, const Observer& observer, const Cancellation& cancellation);

private:
    std::unique_ptr<Context> context_;
};

} // namespace ocfkit::runtime
