#include "judge.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::kube::world {
namespace {

/// No agent can know what changed between its last read and the arrival of its write.
constexpr Milliseconds blind_span = 3s;

class Judge {
public:
    Judge(World& world, const Settings& settings, Verdict& verdict)
        : world_(world), settings_(settings), verdict_(verdict) {}

    void operator()(const Evict& eviction) { check_removal(eviction.pod, "evict"); }

    void operator()(const DeleteWithoutGrace& deletion) {
        const auto* pod = check_removal(deletion.pod, "delete");
        if (pod == nullptr || settings_.is_fast)
            return;
        const auto& host = world_.hosts[world_.host_named(pod->node)];
        const bool is_overdue =
            pod->grace && age(world_.workload_of(pod->id).evicted) >= std::chrono::seconds(*pod->grace);
        const bool is_stale = age(host.renewed) >= 15s ||
                              (age(host.renewed) < blind_span && age(host.last_impaired) < blind_span) ||
                              (host.without_kubelet <= world_.now && age(host.without_kubelet) < blind_span);
        if (age(host.last_unready) > blind_span && !(is_overdue && is_stale))
            fail("deleted without grace and without evidence");
    }

    void operator()(const Detach& detach) {
        const auto& attachments = world_.cluster().attachments;
        if (const auto found = attachments.find(detach.attachment.name);
            found != attachments.end() && found->second.id.uid == detach.attachment.uid)
            check_detach(found->second.node, std::stoul(found->first.substr(1)), "detach");
    }

    void operator()(const Release& release) {
        const auto& node = world_.cluster().nodes.at(release.node);
        for (const auto& volume : node.volumes_in_use)
            if (node.volumes_in_use == release.before &&
                std::ranges::count(release.volumes_in_use, volume) == 0)
                check_detach(release.node, std::stoul(volume.substr(volume.find("^r") + 2)), "release");
    }

    void operator()(const Demote& demotion) {
        ++verdict_.tally["demote"];
        for (const auto* user :
             world_.users_on(world_.host_named(settings_.node), std::stoul(demotion.resource.substr(1))))
            if (!world_.pod_of(*user)->grace && age(user->born) > blind_span)
                fail("demoted under a pod that stays");
    }

    void operator()(const Mark& mark) {
        const auto& nodes = world_.cluster().nodes;
        if (nodes.at(mark.node).version != mark.version || !nodes.at(mark.node).taints.empty() ||
            mark.taints.empty())
            return;
        ++verdict_.tally["taint"];
        if (std::ranges::all_of(world_.hosts, [&](const Host& host) {
                return age(host.last_unready) > 1min &&
                       (host.name == mark.node || !nodes.at(host.name).taints.empty());
            }))
            fail("tainted the last schedulable node");
    }

private:
    [[nodiscard]] Milliseconds age(Instant instant) const { return world_.now - instant; }

    /// An objection takes a read of DRBD, which may come only at the status interval.
    [[nodiscard]] Milliseconds time_to_object() const { return settings_.status_interval + blind_span; }

    void fail(std::string_view what) {
        if (verdict_.violation.empty())
            verdict_.violation =
                fmt::format("{}, by {} at {}", what, settings_.node, format_duration(age(Instant(1h))));
    }

    const Pod* check_removal(const Identity& id, const std::string& how) {
        const auto& workload = world_.workload_of(id);
        const auto* pod = world_.pod_of(workload);
        if (pod == nullptr || pod->id.uid != id.uid)
            return nullptr;
        if (pod->opts_out && age(workload.changed) > blind_span)
            fail("removed an exempt pod");
        if (pod->node == settings_.node && how == "evict") {
            ++verdict_.tally["evict for I/O errors"];
            return pod;
        }
        ++verdict_.tally[how];
        if (workload.has_host_data)
            fail("moved a pod away from its data");
        check_quorum(world_.host_named(pod->node), workload.resources,
                     "evicted from a node that holds quorum");
        return pod;
    }

    void check_detach(const std::string& node, std::size_t resource, const std::string& how) {
        ++verdict_.tally[how];
        const auto host = world_.host_named(node);
        for (const auto* user : world_.users_on(host, resource))
            if (age(user->born) > blind_span)
                fail("detached under a pod that stays");
        check_quorum(host, {resource}, "detached from a node that holds quorum");
    }

    /// A Primary is always protected. A Secondary is if its own agent or a peer's could object.
    void check_quorum(std::size_t host, const std::vector<std::size_t>& resources, std::string_view what) {
        bool is_protected = true;
        for (const auto resource : resources) {
            const auto& copy = world_.replicas[resource][host];
            if (age(copy.last_without_quorum) <= blind_span)
                return;
            is_protected =
                is_protected &&
                (age(copy.last_secondary) > blind_span ||
                 (age(copy.last_without_quorum) > time_to_object() && has_witness(host, resource)));
        }
        if (is_protected)
            fail(what);
        else
            ++verdict_.tally["excused: a Secondary for which nobody could object"];
    }

    [[nodiscard]] bool has_witness(std::size_t host, std::size_t resource) const {
        const bool is_confirmed = world_.cluster()
                                      .nodes.at(world_.hosts[host].name)
                                      .causes.confirmed.contains(resource_name(resource));
        for (std::size_t other = 0; other < world_.hosts.size(); ++other)
            if (age(world_.hosts[other].last_impaired) > time_to_object() &&
                (other == host ||
                 (!is_confirmed && world_.is_linked(host, other) &&
                  age(world_.replicas[resource][other].last_unable_to_vouch) > time_to_object())))
                return true;
        return false;
    }

    World& world_;
    const Settings& settings_;
    Verdict& verdict_;
};

} // namespace

void judge(World& world, const Settings& settings, const Action& action, Verdict& verdict) {
    std::visit(Judge(world, settings, verdict), action);
}

} // namespace ocfkit::kube::world
