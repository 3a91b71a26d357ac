// The work of one LRM turn. All jobs run side by side, and each ends within the turn.

#include "proxmox/cluster.hpp"

#include <fmt/core.h>

#include <utility>

namespace ocfkit::ha::replay::proxmox {
namespace {

using enum ServiceState;

class Jobs {
public:
    Jobs(Cluster& cluster, Host& host)
        : cluster_(cluster), host_(host), daemon_(*cluster.on(host).lrm),
          failed_starts_(std::exchange(daemon_.failed_starts, {})) {
        for (const auto& id : host.running)
            if (daemon_.seen_running.insert(id).second)
                log(fmt::format("{0}: found {0} running", id));
    }

    /// The result is none if the job goes on in the next turn.
    ServiceReport run(const std::string& id, const ServiceStatusRecord& record) {
        auto report = carry_out(id, record);
        report.uid = record.uid;
        if (host_.running.contains(id))
            daemon_.seen_running.insert(id);
        else
            daemon_.seen_running.erase(id);
        return report;
    }

    [[nodiscard]] bool is_retry(const ServiceStatusRecord& record) const {
        return failed_starts_.contains(record.uid);
    }

    void log_failures() {
        for (const auto& line : std::exchange(failures_, {}))
            log(line);
    }

private:
    void log(std::string_view text) { cluster_.log(host_.name + "/lrm", text); }

    ServiceReport carry_out(const std::string& id, const ServiceStatusRecord& record) {
        auto* guest = cluster_.guest(id);
        if (guest == nullptr)
            return {.result = Result::fatal, .detail = "it is not configured"};
        if (guest->owner != host_.name)
            return {.result = record.target.empty() ? Result::failed : Result::fatal,
                    .detail = "it belongs to " + guest->owner};
        if (!record.target.empty())
            return move(id, *guest, record);
        if (host_.running.contains(id) == (record.state == started))
            return {.result = Result::success, .is_active = record.state == started};
        return record.state == started ? start(id, *guest, record.uid) : stop(id);
    }

    ServiceReport start(const std::string& id, const Guest& guest, std::uint64_t uid) {
        const auto failures = failed_starts_[uid];
        log(fmt::format("{0}: start {0}: {1}", id,
                        failures > 0 ? fmt::format("restart {} of {}", failures, guest.max_restart)
                                     : "the service belongs on this node"));
        if (cluster_.start_guest(host_, id))
            return {.result = Result::success, .is_active = true};
        auto failure = fmt::format("start of {} gave 1 (failed)", id);
        failures_.push_back(fmt::format("{}: {}", id, failure));
        if (failures < guest.max_restart) {
            daemon_.failed_starts[uid] = failures + 1;
            return {};
        }
        failures_.push_back(
            fmt::format("{}: given up on this node: max_restart is {}", id, guest.max_restart));
        return {.result = Result::failed, .detail = std::move(failure)};
    }

    ServiceReport stop(const std::string& id) {
        log(fmt::format("{0}: stop {0}: the service is to stop or move", id));
        if (cluster_.stop_guest(host_, id))
            return {.result = Result::success};
        auto failure = fmt::format("stop of {} gave 1 (failed)", id);
        failures_.push_back(fmt::format("{}: {}; nothing beneath it is touched", id, failure));
        return {.result = Result::stuck, .is_active = true, .detail = std::move(failure)};
    }

    /// Even a live move leaves the guest stopped, for the target's LRM to start.
    ServiceReport move(const std::string& id, Guest& guest, const ServiceStatusRecord& record) {
        if (record.state == request_start_balance && host_.running.contains(id))
            return {.result = Result::ignored, .is_active = true};
        if (!cluster_.lets_guest_move(host_, id))
            return {.result = Result::failed, .detail = "the guest would not move"};
        if (host_.running.erase(id) > 0)
            log(record.state == migrate && is_vm(id)
                    ? fmt::format("{0}: migrate_to {0}: it moves live to {1}", id, record.target)
                    : fmt::format("{0}: stop {0}: the service is to stop or move", id));
        guest.owner = record.target;
        return {.result = Result::success};
    }

    Cluster& cluster_;
    Host& host_;
    LrmDaemon& daemon_;
    std::map<std::uint64_t, int> failed_starts_;
    std::vector<std::string> failures_;
};

/// A job is done once for each uid, but what is stopped is kept so in every turn.
bool is_due(const ServiceStatusRecord& record, const ServiceReport& last) {
    const bool is_job = record.state == started || record.state == request_stop || !record.target.empty();
    return record.state == stopped || (is_job && last.uid != record.uid);
}

} // namespace

void run_jobs(Cluster& cluster, Host& host) {
    auto& daemon = *cluster.on(host).lrm;
    Jobs jobs(cluster, host);
    // The starts that an earlier turn left unfinished come first.
    for (const bool retries : {true, false}) {
        for (const auto& [id, record] : daemon.manager_status.services)
            if (record.node == host.name && jobs.is_retry(record) == retries &&
                is_due(record, daemon.report.services[id]))
                if (auto report = jobs.run(id, record); report.result != Result::none)
                    daemon.report.services[id] = std::move(report);
        jobs.log_failures();
    }
}

bool stop_guests(Cluster& cluster, Host& host, const std::vector<std::string>& ids) {
    Jobs jobs(cluster, host);
    bool all_stopped = true;
    for (const auto& id : ids)
        all_stopped = jobs.run(id, {.state = request_stop}).result == Result::success && all_stopped;
    jobs.log_failures();
    return all_stopped;
}

} // namespace ocfkit::ha::replay::proxmox
