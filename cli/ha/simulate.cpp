#include "common/options.hpp"
#include "ha/output.hpp"
#include "ha/verbs.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/ha/replay.hpp>
#include <ocfkit/ha/sim.hpp>

namespace ocfkit::cli {
namespace {

void check_usage(const Invocation& invocation) {
    if (invocation.schedules ? !invocation.operands.empty() || invocation.proxmox
                             : invocation.operands.empty())
        throw UsageError("sim takes one of SCENARIO, --proxmox DIR and --random COUNT");
    if (invocation.seed && !invocation.schedules)
        throw UsageError("--seed needs --random");
    if (invocation.outcome && !invocation.proxmox)
        throw UsageError("--outcome needs --proxmox");
}

ha::SimResult play(const Invocation& invocation) {
    const ha::Validator validator(invocation.settings.profile_folders);
    if (invocation.schedules)
        return ha::run_random(*invocation.schedules, invocation.seed.value_or(1), validator.context());
    const auto& file = invocation.operands[0];
    if (invocation.proxmox)
        return {true, ha::replay_proxmox(file, invocation.outcome)};
    return ha::run_scenario(Source(file, read_file(file, config::largest_input)), validator.context());
}

} // namespace

int simulate(const Invocation& invocation) {
    check_usage(invocation);
    const auto result = play(invocation);
    show(result.text);
    return result.passed ? 0 : exit_refused;
}

} // namespace ocfkit::cli
