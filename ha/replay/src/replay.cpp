// The simulator's clock, and the outcome.

#include <ocfkit/ha/replay.hpp>

#include "world.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha {
namespace replay {
namespace {

constexpr Seconds round_length = 20;
constexpr Seconds watchdog_timeout = 60;
constexpr Seconds time_to_settle = 500;
constexpr Seconds longest_run = 10'000;
constexpr int rounds_between_batches = 5;

bool is_going_down(const Host& host) {
    return host.departure == Departure::reboot || host.departure == Departure::shutdown;
}

void run_crm(World& world, Host& host) {
    if (!take_crm_turn(world, host)) {
        host.crm.reset();
        if (is_going_down(host)) {
            const bool reboots = host.departure == Departure::reboot;
            world.log(host.name, reboots ? "reboots" : "powers off");
            world.set_power(host, false);
            world.set_power(host, reboots);
        }
    }
    ++world.now;
}

void run_lrm(World& world, Host& host) {
    if (!take_lrm_turn(world, host)) {
        world.log(host.name + "/lrm", "exits");
        host.lrm.reset();
        if (!is_going_down(host)) {
            host.departure = Departure::none;
            host.lrm.emplace(LrmDaemon{});
        } else if (host.crm) {
            host.crm->is_exiting = true;
        }
    }
    ++world.now;
}

void check_watchdogs(World& world) {
    const auto has_run_out = [&](std::optional<Seconds> fed) {
        return fed && world.now - *fed > watchdog_timeout;
    };
    for (auto& [name, host] : world.hosts)
        if (has_run_out(host.crm_watchdog) || has_run_out(host.lrm_watchdog)) {
            world.log(name, "its watchdog powers it off");
            world.set_power(host, false);
        }
}

void run_daemons(World& world) {
    const auto start = world.now;
    for (auto& [name, host] : world.hosts) {
        if (host.crm && world.skipped_crm_rounds == 0)
            run_crm(world, host);
        if (host.lrm && world.skipped_lrm_rounds == 0)
            run_lrm(world, host);
        check_watchdogs(world);
    }
    world.skipped_crm_rounds = std::max(world.skipped_crm_rounds - 1, 0);
    world.skipped_lrm_rounds = std::max(world.skipped_lrm_rounds - 1, 0);
    world.now = start + round_length;
}

/// Whether it came to its end within the limit.
bool run(World& world) {
    auto batch = world.scenario.batches.begin();
    Seconds last_order = 0;
    for (int rounds = 0; world.now <= longest_run;) {
        run_daemons(world);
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

std::string replay_proxmox(const std::string& folder, bool as_outcome) {
    replay::World world(replay::read_scenario(folder));
    for (const auto& warning : world.scenario.warnings)
        world.log("scenario", "warning: " + warning);
    if (!replay::run(world))
        throw InputError(folder + "/cmdlist", 0,
                         fmt::format("it runs past the limit of {} s", replay::longest_run));
    world.log("scenario", "ends");
    return as_outcome ? replay::outcome_of(world) : std::move(world.timeline);
}

} // namespace ocfkit::ha
