#include "world.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ocfkit::ha::replay {
namespace {

constexpr Capacity default_capacity{24, 128 * gibibyte};

bool is_connected(const Host& host) {
    return host.hardware.has_power && host.hardware.has_network;
}

/// The places of the digits in fa:N.
enum class Fault : std::uint8_t { starts = 1, moves = 2, stops = 3, node = 5 };

int digit_of(std::string_view id, Fault fault) {
    constexpr std::string_view prefix = "fa:";
    const auto at = prefix.size() + static_cast<std::size_t>(fault);
    return id.starts_with(prefix) && at < id.size() ? id[at] - '0' : 0;
}

/// As many attempts fail as the digit says, and then one works.
bool is_let_through(const Host& host, std::string_view id, Fault fault, int& failures) {
    const auto only_on = digit_of(id, Fault::node);
    const bool applies = only_on == 0 || host.name == fmt::format("node{}", only_on);
    failures = applies && failures < digit_of(id, fault) ? failures + 1 : 0;
    return failures == 0;
}

} // namespace

World::World(Scenario given) : scenario(std::move(given)) {
    for (const auto& [name, hardware] : scenario.hardware)
        hosts.emplace(name, Host{name, hardware});
    for (const auto& entry : scenario.guests)
        histories[entry.first];
    for (const auto& [id, record] : scenario.manager_status.services)
        extend_path(id, record.node);
}

void World::log(std::string_view who, std::string_view text) {
    timeline += fmt::format("{:>6}s  {:<12}  {}\n", now, who, printable(text));
}

bool World::is_member(const Host& host) const {
    const auto connected =
        std::ranges::count_if(hosts, [](const auto& entry) { return is_connected(entry.second); });
    return is_connected(host) && 2 * connected > std::ssize(hosts);
}

void World::set_power(Host& host, bool is_on) {
    host.hardware.has_network = is_on;
    if (std::exchange(host.hardware.has_power, is_on) == is_on)
        return;
    host = Host{host.name, host.hardware};
    reset_daemons(host);
}

Load World::load_of(const Host& host) {
    Load load{host.hardware.capacity};
    if (scenario.scheduling.load == Scheduling::Load::dynamic)
        load.capacity = {load.capacity.cpu > 0 ? load.capacity.cpu : default_capacity.cpu,
                         load.capacity.memory > 0 ? load.capacity.memory : default_capacity.memory};
    for (const auto& id : host.running)
        if (const auto* found = guest(id); found != nullptr && found->owner == host.name)
            load.used = {load.used.cpu + found->use.cpu, load.used.memory + found->use.memory};
    return load;
}

Guest* World::guest(std::string_view id) {
    const auto found = scenario.guests.find(id);
    return found == scenario.guests.end() || found->second.is_deleted ? nullptr : &found->second;
}

void World::extend_path(const std::string& id, const std::string& node) {
    if (auto& path = histories[id].path; path.empty() || path.back() != node)
        path.push_back(node);
}

bool World::start_guest(Host& host, const std::string& id) {
    auto& history = histories[id];
    history.starts.push_back(host.name);
    if (!is_let_through(host, id, Fault::starts, history.failed_starts) ||
        !scenario.guests.at(id).lock.empty())
        return false;
    host.running.insert(id);
    return true;
}

bool World::stop_guest(Host& host, const std::string& id) {
    if (host.running.contains(id) && digit_of(id, Fault::stops) == 0 && scenario.guests.at(id).lock.empty())
        host.running.erase(id);
    return !host.running.contains(id);
}

bool World::lets_guest_move(const Host& host, const std::string& id) {
    return is_let_through(host, id, Fault::moves, histories[id].failed_moves) &&
           scenario.guests.at(id).lock.empty();
}

void clear_stale_lock(Guest& guest) {
    if (is_one_of(guest.lock,
                  "backup mounted migrate clone rollback snapshot snapshot-delete suspending suspended"))
        guest.lock.clear();
}

} // namespace ocfkit::ha::replay
