#pragma once

#include <ocfkit/executor.hpp>

#include <stop_token>

namespace ocfkit::runtime {

struct Context;

/// Runs actions as an Executor does, but on the caller's thread. For a program that runs one action and
/// ends, handing it to another thread and back costs a good part of what a trivial agent does.
class Runner {
public:
    /// Throws InputError if a site overlay is faulty.
    explicit Runner(Settings settings);
    ~Runner();
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    /// The tokens stand for the first and the second `Action::cancel`. It does not call `on_done`.
    Result run(const Request& request, const Observer& observer, std::stop_token cancel,
               std::stop_token kill);

private:
    std::unique_ptr<Context> context_;
};

} // namespace ocfkit::runtime
