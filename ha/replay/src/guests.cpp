// The simulated guests, as the agents of our LRM. What only Proxmox has is here too: owners, locks and
// faults.

#include "world.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::replay {
namespace {

using enum ServiceState;

constexpr int ocf_success = 0;
constexpr int ocf_failure = 1;
constexpr int ocf_not_running = 7;

/// The places of the digits in fa:N.
enum class Fault : std::uint8_t { starts = 1, moves = 2, stops = 3, node = 5 };

int digit_of(std::string_view id, Fault fault) {
    constexpr std::string_view prefix = "fa:";
    const auto at = prefix.size() + static_cast<std::size_t>(fault);
    return id.starts_with(prefix) && at < id.size() ? id[at] - '0' : 0;
}

bool is_move(const ServiceStatusRecord& record) {
    return !record.target.empty();
}

class Jobs {
public:
    Jobs(World& world, Host& host) : world_(world), host_(host) {}

    /// What is refused gets its result at once.
    void add(const std::string& id, ServiceStatusRecord record) {
        const auto* guest = world_.guest(id);
        if (guest == nullptr)
            return refuse(id, record, Result::fatal, "it is not configured");
        if (guest->owner != host_.name)
            return refuse(id, record, is_move(record) ? Result::fatal : Result::failed,
                          fmt::format("it belongs to {}", guest->owner));
        if ((record.state == migrate || record.state == relocate) && !lets_move(id, record))
            return;
        record.definition = id;
        asked_.services[id] = std::move(record);
    }

    ByName<ServiceReport> run() && {
        auto& lrm = host_.lrm->lrm;
        if (!lrm)
            lrm = std::make_unique<Lrm>(Lrm::Settings{host_.name, Manner::proxmox});
        lrm->configure(world_.known_guests);
        lrm->set_mode(LrmMode::manage);
        lrm->follow(std::make_shared<const ManagerStatus>(asked_));
        const Instant now = std::chrono::seconds(world_.now);
        for (bool acts = true; acts;) {
            const auto output = lrm->advance(now);
            world_.log(host_.name + "/lrm", output.log_entries);
            for (const auto& action : output.actions)
                lrm->finish({action.id, answer(action.resource->id, action.action)}, now);
            acts = !output.actions.empty();
        }
        for (const auto& [id, report] : lrm->reports())
            if (const auto asked = asked_.services.find(id);
                asked != asked_.services.end() && report.result != Result::none)
                conclude(id, asked->second, report);
        return std::move(results_);
    }

private:
    void refuse(const std::string& id, const ServiceStatusRecord& record, Result result, std::string reason) {
        results_[id] = {.uid = record.uid, .result = result, .detail = std::move(reason)};
    }

    bool is_let_through(const std::string& id, Fault fault, int& failures) {
        const auto only_on = digit_of(id, Fault::node);
        const bool applies = only_on == 0 || host_.name == fmt::format("node{}", only_on);
        failures = applies && failures < digit_of(id, fault) ? failures + 1 : 0;
        return failures == 0 && world_.scenario.guests.at(id).lock.empty();
    }

    bool lets_move(const std::string& id, const ServiceStatusRecord& record) {
        const bool moves = is_let_through(id, Fault::moves, world_.histories[id].failed_moves);
        if (!moves)
            refuse(id, record, Result::failed, "the guest would not move");
        return moves;
    }

    int start(const std::string& id) {
        auto& history = world_.histories[id];
        history.starts.push_back(host_.name);
        if (!is_let_through(id, Fault::starts, history.failed_starts))
            return ocf_failure;
        host_.running.insert(id);
        return ocf_success;
    }

    int stop(const std::string& id) {
        const auto asked = asked_.services.find(id);
        const bool moves = asked != asked_.services.end() && is_move(asked->second);
        if (!moves && (digit_of(id, Fault::stops) != 0 || !world_.scenario.guests.at(id).lock.empty()))
            return ocf_failure;
        host_.running.erase(id);
        return ocf_success;
    }

    int answer(const std::string& id, std::string_view action) {
        if (action == "monitor")
            return host_.running.contains(id) ? ocf_success : ocf_not_running;
        return action == "start" ? start(id) : stop(id);
    }

    void conclude(const std::string& id, const ServiceStatusRecord& record, const ServiceReport& report) {
        if (is_move(record) && report.result == Result::success) {
            if (record.state == request_start_balance && !lets_move(id, record))
                return;
            world_.guest(id)->owner = record.target;
        }
        results_[id] = report;
    }

    World& world_;
    Host& host_;
    ManagerStatus asked_;
    ByName<ServiceReport> results_;
};

/// One that no master gives, so that the LRM looks at the guest again.
std::uint64_t private_uid(World& world) {
    return ~++world.last_id;
}

} // namespace

void run_jobs(World& world, Host& host) {
    auto& results = host.lrm->report.services;
    Jobs jobs(world, host);
    for (auto [id, record] : host.lrm->manager_status.services) {
        const bool is_job = record.state == started || record.state == request_stop ||
                            record.state == stopped || is_move(record);
        if (record.node != host.name || !is_job)
            continue;
        if (record.state == stopped)
            record.uid = private_uid(world);
        if (results[id].uid != record.uid)
            jobs.add(id, std::move(record));
    }
    for (auto& [id, result] : std::move(jobs).run())
        results[id] = std::move(result);
}

bool stop_guests(World& world, Host& host, const std::vector<std::string>& ids) {
    Jobs jobs(world, host);
    for (const auto& id : ids)
        jobs.add(id, {.state = request_stop, .node = host.name, .uid = private_uid(world)});
    bool all_stopped = true;
    for (const auto& entry : std::move(jobs).run())
        all_stopped = all_stopped && entry.second.result == Result::success;
    return all_stopped;
}

} // namespace ocfkit::ha::replay
