#pragma once

#include "locks/locks.hpp"
#include "process/pipe_keeper.hpp"

#include <ocfkit/runtime/host.hpp>

namespace ocfkit::runtime {

/// What the actions of one executor share.
struct Context {
    explicit Context(Settings settings, PipeKeeper::Start start = PipeKeeper::Start::at_once)
        : host(std::move(settings)), locks(host.settings().run_folder),
          keeper(host.settings().run_folder, std::size_t{host.settings().most_in_flight} * 4, start) {}

    Host host;
    LockTable locks;
    PipeKeeper keeper;
};

struct Controls {
    std::stop_token cancel;
    std::stop_token kill;
    /// Called around joining the lock queue, so that the executor can keep its actions in order.
    std::function<void()> before_joining = [] {};
    std::function<void()> after_joining = [] {};
};

/// One action from start to end: plan, lock, run, release.
Result perform(Context& context, const Request& request, const Observer& observer, const Controls& controls);

} // namespace ocfkit::runtime
