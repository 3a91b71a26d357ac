#include "schedule.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace ocfkit::kube::world {
namespace {

class Schedule {
public:
    Schedule(unsigned seed, Weakness weakness)
        : dice_(seed), world_(dice_), has_all_rights_(!dice_.one_in(3)),
          settings_{.taints_nodes = !dice_.one_in(5), .is_fast = dice_.one_in(4)} {
        agents_.reserve(world_.hosts.size());
        // At a long interval, only an agent's own fresh reads keep it right.
        settings_.status_interval = settings_.taints_nodes ? 5s : 30s;
        for (const auto& host : world_.hosts) {
            settings_.node = host.name;
            agents_.emplace_back(world_, dice_, settings_, has_all_rights_, weakness, verdict_);
        }
    }

    Verdict run() {
        world_.has_careless_scheduler = dice_.one_in(2);
        for (int count = 0; count < 25; ++count) {
            pass_time(dice_.up_to(12s));
            dice_.one_in(4) ? disturb_workload() : disturb_host();
        }
        pass_time(30s);
        mend();
        expect("the cluster to come to rest", 20min, [&] { return is_at_rest(); });
        fail_over();
        return verdict_;
    }

private:
    void pass_time(Milliseconds span) {
        for (const auto end = world_.now + span; world_.now < end && verdict_.violation.empty();) {
            world_.advance();
            for (auto& agent : agents_)
                agent.advance();
        }
    }

    void expect(const std::string& what, Milliseconds limit, const std::function<bool()>& has_happened) {
        for (const auto end = world_.now + limit; verdict_.violation.empty() && !has_happened();
             pass_time(500ms))
            if (world_.now >= end)
                verdict_.violation = "waited in vain for " + what;
    }

    /// Mostly one that has a pod.
    std::size_t some_host() {
        const auto* pod = world_.pod_of(world_.workloads[dice_.below(world_.workloads.size())]);
        return pod != nullptr && dice_.one_in(2) ? world_.host_named(pod->node)
                                                 : dice_.below(world_.hosts.size());
    }

    void disturb_host() {
        constexpr std::array faults{&Host::off,
                                    &Host::without_api,
                                    &Host::without_kubelet,
                                    &Host::without_agent,
                                    &Host::without_drbdsetup,
                                    &Host::with_frozen_watches,
                                    &Host::with_frozen_watches,
                                    &Host::with_delays};
        const auto host = some_host();
        const auto end = world_.now + dice_.up_to(dice_.one_in(3) ? 8s : 70s);
        if (const auto choice = dice_.below(faults.size() + 4); choice < faults.size()) {
            world_.hosts[host].*faults.at(choice) = end;
        } else if (choice < faults.size() + 2) {
            world_
                .cut_until[{host, (host + 1 + dice_.below(world_.hosts.size() - 1)) % world_.hosts.size()}] =
                end;
        } else {
            for (std::size_t other = 0; other < world_.hosts.size(); ++other)
                world_.cut_until[{host, other}] = end;
            if (dice_.one_in(3))
                change_behind_frozen_watches();
        }
    }

    void change_behind_frozen_watches() {
        pass_time(dice_.up_to(17s));
        for (auto& host : world_.hosts)
            host.with_frozen_watches = world_.now + 25s;
        disturb_workload();
    }

    void disturb_workload() {
        auto& workload = world_.workloads[dice_.below(world_.workloads.size())];
        switch (dice_.below(7)) {
        case 0:
            workload.opts_out = !workload.opts_out;
            workload.changed = world_.now;
            break;
        case 1: workload.has_budget = !workload.has_budget; break;
        case 2: workload.has_finalizer = !workload.has_finalizer; break;
        case 3: replace_pod(workload); break;
        case 4: world_.apply(some_host(), Demote{resource_name(workload.resources[0])}); break;
        default: workload.keeps_closed = world_.now + dice_.up_to(90s);
        }
    }

    void replace_pod(const Workload& workload) {
        if (const auto* pod = world_.pod_of(workload))
            world_.apply(0, DeleteWithoutGrace{pod->id});
    }

    void mend() {
        world_.has_careless_scheduler = false;
        world_.cut_until.clear();
        for (auto& host : world_.hosts)
            for (auto* end : {&host.off, &host.without_api, &host.without_kubelet, &host.without_agent,
                              &host.without_drbdsetup, &host.with_frozen_watches, &host.with_delays})
                *end = std::min(*end, world_.now);
        for (auto& workload : world_.workloads) {
            workload.opts_out = workload.has_budget = workload.has_finalizer = false;
            workload.keeps_closed = workload.changed = world_.now;
        }
    }

    /// The host on which the first workload has its volume open.
    [[nodiscard]] std::optional<std::size_t> place_of_writer() const {
        const auto* pod = world_.pod_of(world_.workloads[0]);
        if (pod == nullptr || pod->grace || !world_.replicas[0][world_.host_named(pod->node)].is_primary)
            return std::nullopt;
        return world_.host_named(pod->node);
    }

    [[nodiscard]] bool is_at_rest() const {
        return place_of_writer() &&
               std::ranges::all_of(world_.cluster().nodes,
                                   [](const auto& entry) {
                                       return entry.second.is_ready && entry.second.taints.empty() &&
                                              entry.second.causes == Causes();
                                   }) &&
               std::ranges::all_of(
                   agents_, [&](const PlayedAgent& agent) { return world_.now - agent.last_write() > 20s; });
    }

    void fail_over() {
        // New agents, which do not back off for what the faults have caused.
        std::ranges::for_each(agents_, &PlayedAgent::restart);
        pass_time(1s);
        const auto first = place_of_writer();
        if (!first) {
            expect("the pod to keep running", 0s, [] { return false; });
            return;
        }
        world_.hosts[*first].off = world_.now + 1h;
        // These include 5 s for an agent that only polls DRBD.
        const auto with_taints = !has_all_rights_ ? 50s : settings_.is_fast ? 14s : 25s;
        // Without taints, the new pod may land on the dead node until that is NotReady.
        const auto limit = settings_.taints_nodes ? with_taints : 150s;
        expect("a fail-over", limit, [&] { return place_of_writer().value_or(*first) != *first; });
    }

    Dice dice_;
    World world_;
    bool has_all_rights_;
    Settings settings_;
    Verdict verdict_;
    std::vector<PlayedAgent> agents_;
};

} // namespace

Verdict play(unsigned seed, Weakness weakness) {
    return Schedule(seed, weakness).run();
}

} // namespace ocfkit::kube::world
