#include "copies/run_sync_test.hpp"

#include <ocfkit/ha/copies.hpp>
#include <ocfkit/runtime/host.hpp>
#include <ocfkit/runtime/program.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

std::string ending_of(const ocfkit::Result& result) {
    if (result.status == Status::exited)
        return fmt::format("exited with {}", result.code);
    return result.status == Status::timed_out ? "timed out" : "could not be run";
}

SyncFinding test_resource(const DeployedResource& resource) {
    const auto limit = resource.timeouts.find("monitor");
    const auto timeout = limit != resource.timeouts.end() ? limit->second : runtime::default_timeout;
    std::string output;
    for (const auto& command : resource.sync_test->commands) {
        const auto result = runtime::run_program(command.words, "", timeout);
        if (!command.may_fail && (result.status != Status::exited || result.code != 0))
            return {SyncVerdict::unknown,
                    fmt::format("its test failed: {} {}", command.words.front(), ending_of(result))};
        output.append(result.out).append("\n");
    }
    return read_sync_test(*resource.sync_test, output);
}

} // namespace

CopyTested run_sync_test(const TestCopy& effect) {
    SyncFinding worst;
    for (const auto& resource : effect.resources) {
        auto finding = test_resource(*resource);
        if (finding.verdict > worst.verdict) {
            worst.verdict = finding.verdict;
            worst.detail = std::move(finding.detail);
        }
        for (auto& warning : finding.warnings)
            if (std::ranges::count(worst.warnings, warning) == 0)
                worst.warnings.push_back(std::move(warning));
    }
    return {effect.id, std::move(worst)};
}

} // namespace ocfkit::ha
