#include "actions.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::systemd {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_pause = 200ms;

bool is_up(const UnitState& state) {
    return is_one_of(state.active, "active reloading refreshing");
}

bool is_down(const UnitState& state) {
    return is_one_of(state.active, "inactive failed");
}

bool is_settled(const UnitState& state) {
    return !state.has_job && !is_one_of(state.active, "activating deactivating maintenance");
}

std::string in_words(const Manager& manager, const UnitState& state) {
    return fmt::format("{} is {} ({}){}", manager.unit(), state.active, state.sub,
                       state.has_job ? ", and its job has not ended" : "");
}

/// Asking again, unlike waiting for a signal, also works across a lost connection.
template <class Condition>
UnitState await_state(Manager& manager, Condition is_final) {
    for (auto pause = 5ms;; pause = std::min(pause * 2, longest_pause)) {
        auto state = manager.state();
        if (is_final(state))
            return state;
        if (Clock::now() + pause + longest_pause >= manager.deadline())
            throw Failure(OcfCode::err_generic, "the time is up, and " + in_words(manager, state));
        std::this_thread::sleep_for(pause);
    }
}

std::string with_result(Manager& manager, const UnitState& state) {
    const auto result = state.active == "failed" ? manager.own_property("Result") : "";
    return fmt::format("{}{}{}; see journalctl -u {}", in_words(manager, state),
                       result.empty() ? "" : ", by ", result, manager.unit());
}

/// systemd also calls a unit failed if it has given up on processes that outlive SIGKILL.
void check_is_down(Manager& manager, const UnitState& state) {
    if (!is_down(state))
        throw Failure(OcfCode::err_generic, in_words(manager, state));
    if (state.active == "failed" && is_one_of(manager.own_property("KillMode"), "control-group mixed") &&
        manager.has_processes())
        throw Failure(OcfCode::err_generic, manager.unit() + " has failed, and still has processes");
}

} // namespace

void explain(const std::string& reason) {
    write_all(STDERR_FILENO, environment_variable("OCF_EXIT_REASON_PREFIX").value_or("ocf-exit-reason:") +
                                 printable(reason) + "\n");
}

OcfCode monitor(Manager& manager) {
    const auto state =
        await_state(manager, [](const UnitState& now) { return is_up(now) || is_settled(now); });
    if (is_up(state))
        return OcfCode::success;
    check_is_down(manager, state);
    if (state.active == "failed")
        explain(with_result(manager, state));
    return OcfCode::not_running;
}

void start(Manager& manager) {
    if (manager.state().active == "failed") // or systemd's limit on starts would count against ours
        manager.reset_failed();
    manager.start();
    if (const auto state = await_state(manager, is_settled); !is_up(state))
        throw Failure(OcfCode::err_generic, "after its start, " + with_result(manager, state));
}

void stop(Manager& manager) {
    // A shutdown has queued this stop already, perhaps behind that of the daemon which waits for us.
    manager.stop(manager.is_shutting_down() ? "ignore-dependencies" : "replace");
    check_is_down(manager, await_state(manager, is_settled));
}

void validate(Manager& manager) {
    if (const auto state = manager.state(); state.load != "loaded")
        throw Failure(OcfCode::err_installed,
                      fmt::format("{} cannot be loaded: {}", manager.unit(), state.load));
}

} // namespace ocfkit::systemd
