// Times the master's round that places every service of a new configuration.
// Usage: bench-placement FILE...
// Prints the least CPU time for each file, in milliseconds. Fails unless every service is placed and started.
#include <ocfkit/base/files.hpp>
#include <ocfkit/ha/manager.hpp>
#include <ocfkit/ha/validation.hpp>

#include <algorithm>
#include <ctime>
#include <fmt/core.h>
#include <stdexcept>

namespace {

using namespace ocfkit;
using namespace ocfkit::ha;

constexpr int turns = 31;
constexpr std::size_t largest_file = std::size_t{1} << 26;

double cpu_milliseconds() {
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// All nodes are members, have probed everything and found nothing, and differ in measured load.
SchedulerInput idle_cluster(const Configuration& configuration) {
    SchedulerInput input{.deployment = configuration.deployment.get().get(),
                         .configuration = configuration.version};
    const auto report =
        std::make_shared<const Report>(Report{.epoch = 1, .configuration = configuration.version});
    for (const auto& node : input.deployment->nodes) {
        const Capacity capacity{64, 512e9};
        const double share = static_cast<double>(input.nodes.size() % 8) / 100;
        input.nodes[node.name] = {.is_member = true,
                                  .report = report,
                                  .report_is_current = true,
                                  .load = {capacity, {capacity.cpu * share, capacity.memory * share}}};
    }
    return input;
}

void check_placed(const ManagerStatus& manager_status, const Deployment& deployment) {
    std::set<std::string> used;
    for (const auto& [name, service] : deployment.services) {
        const auto record = manager_status.services.find(name);
        if (record == manager_status.services.end() || record->second.state != ServiceState::started)
            throw std::runtime_error(name + " was not started in one round");
        used.insert(record->second.node);
    }
    if (used.size() != deployment.nodes.size())
        throw std::runtime_error(fmt::format("only {} nodes were used", used.size()));
}

double time_round(const Configuration& configuration) {
    const SchedulerInput input = idle_cluster(configuration);
    MasterMemory memory;
    const double start = cpu_milliseconds();
    const Round round = run_round({}, input, memory);
    const double taken = cpu_milliseconds() - start;
    check_placed(round.manager_status, *input.deployment);
    return taken;
}

void measure(const std::vector<std::string>& paths) {
    const Validator validator;
    std::vector<std::shared_ptr<const Configuration>> configurations;
    for (const std::string& path : paths) {
        const Validation validation = validator.validate(Source(path, first_bytes(path, largest_file)), 1);
        if (validation.configuration == nullptr)
            throw std::runtime_error(validation.fault);
        configurations.push_back(validation.configuration);
    }
    // They take turns, so that a change in load hits all alike.
    std::vector<std::vector<double>> times(paths.size());
    for (int turn = 0; turn < turns; ++turn)
        for (std::size_t index = 0; index < paths.size(); ++index)
            times[index].push_back(time_round(*configurations[index]));
    for (const auto& taken : times)
        fmt::print("{}\n", std::ranges::min(taken));
}

} // namespace

int main(int count, char** words) {
    try {
        measure({words + 1, words + count});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench-placement: %s\n", error.what());
        return 1;
    }
}
