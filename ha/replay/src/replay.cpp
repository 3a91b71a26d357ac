// The simulator's clock, and the outcome.

#include <ocfkit/ha/replay.hpp>

#include "world.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha {
namespace replay {
namespace {

constexpr Seconds time_to_settle = 500;
constexpr Seconds longest_run = 10'000;
constexpr int rounds_between_batches = 5;

void play_round(World& world) {
    const auto start = world.now;
    world.run_daemons();
    world.skipped_crm_rounds = std::max(world.skipped_crm_rounds - 1, 0);
    world.skipped_lrm_rounds = std::max(world.skipped_lrm_rounds - 1, 0);
    world.now = start + round_length;
}

/// Whether it came to its end within the limit.
bool run(World& world) {
    auto batch = world.scenario.batches.begin();
    Seconds last_order = 0;
    for (int rounds = 0; world.now <= longest_run;) {
        play_round(world);
        if (world.now < world.delay_ends || rounds++ % rounds_between_batches != 0)
            continue;
        if (batch == world.scenario.batches.end()) {
            if (world.now - last_order > time_to_settle)
                return true;
            continue;
        }
        for (const auto& order : *batch++) {
            last_order = world.now;
            execute(world, order);
        }
    }
    return false;
}

/// The reader allows no name that needs an escape.
std::string json_list(const std::vector<std::string>& names) {
    return names.empty() ? "[]" : fmt::format(R"(["{}"])", join(names, R"(", ")"));
}

std::string outcome_of(const World& world) {
    std::vector<std::string> lines;
    for (const auto& [id, history] : world.histories) {
        const auto& records = world.scenario.manager_status.services;
        const auto record = records.find(id);
        const bool is_tracked = record != records.end();
        lines.push_back(fmt::format(R"({}    "{}": {{"state": "{}", "node": {}, "path": {}, "starts": {}}})",
                                    "\n", id, is_tracked ? name_of(record->second.state) : "removed",
                                    is_tracked ? fmt::format(R"("{}")", record->second.node) : "null",
                                    json_list(history.path), json_list(history.starts)));
    }
    return fmt::format("{{\n  \"services\": {{{}\n  }},\n  \"fenced\": {}\n}}\n", join(lines, ","),
                       json_list(world.fenced));
}

} // namespace
} // namespace replay

std::string replay_proxmox(const std::string& folder, ReplayOptions options) {
    const auto make_world = options.on_own_engine ? replay::own_world : replay::proxmox_world;
    const auto made = make_world(replay::read_scenario(folder));
    auto& world = *made;
    for (const auto& warning : world.scenario.warnings)
        world.log("scenario", "warning: " + warning);
    if (!replay::run(world))
        throw InputError(folder + "/cmdlist", 0,
                         fmt::format("it runs past the limit of {} s", replay::longest_run));
    world.log("scenario", "ends");
    return options.as_outcome ? replay::outcome_of(world) : std::move(world.timeline);
}

} // namespace ocfkit::ha
