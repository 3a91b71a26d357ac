#include "kubernetes.hpp"

#include "model/model.hpp"

#include <ocfkit/profiles/value.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

using config::Volume;
using config::Workload;
using Kind = Volume::Kind;

constexpr const char* stays =
    "when its node is cut off, the pod stays there, and nothing takes over its storage";
constexpr const char* is_left = "when its node is cut off, the controller detaches the LINSTOR volume and "
                                "leaves the pod there. No new pod "
                                "starts until something else removes that one";
constexpr const char* opt_out =
    "If it is meant to stay, give the pod the annotation drbd.linbit.com/ignore-fail-over";

bool lies_in(const Volume& volume, std::string_view folders) {
    return std::ranges::any_of(split(folders), [&](std::string_view folder) {
        return profiles::path_contains(folder, volume.host_path);
    });
}

bool is_time_zone(const Volume& volume) {
    return lies_in(volume, "/etc/localtime /etc/timezone /usr/share/zoneinfo");
}

bool holds_no_data(const Volume& volume) {
    return is_time_zone(volume) ||
           (lies_in(volume, "/dev /proc /sys /run /var/run") && !lies_in(volume, "/run/media"));
}

std::string harm_of_moving(const Volume& volume) {
    if (holds_no_data(volume))
        return "moving would in fact be harmless: every node has its own, and it holds none of the pod's "
               "data";
    if (!volume.is_written)
        return volume.kind == Kind::host
                   ? "moving would be harmless if every node has the same there: the pod only reads it"
                   : "moving would be harmless: the pod only reads it";
    return volume.kind == Kind::host
               ? "moving would not be harmless: what the pod writes there stays on the old node"
               : "moving would not be harmless: no quorum guards that storage, so the old pod could go on "
                 "writing beside the new one";
}

std::string way_out(const Volume& volume) {
    if (is_time_zone(volume))
        return "remove the volume, and set the variable TZ or mount the zone from a ConfigMap. Or start the "
               "controller with --fail-over-unsafe-pods, which holds for all pods";
    if (holds_no_data(volume))
        return "remove the volume. Or start the controller with --fail-over-unsafe-pods, which holds for all "
               "pods";
    if (volume.is_written)
        return fmt::format("put that data on a LINSTOR claim, or in an emptyDir if it may be lost. {}",
                           opt_out);
    return "take it from a ConfigMap, a Secret, or a claim with readOnly: true in the pod's list of volumes; "
           "readOnly on a mount does not count";
}

const Volume* first_of(const Workload& workload, Kind kind) {
    const auto found = std::ranges::find(workload.volumes, kind, &Volume::kind);
    return found != workload.volumes.end() ? &*found : nullptr;
}

Finding about(const Workload& workload, const Volume& volume, std::string message) {
    return {.severity = Severity::warning,
            .resources = {workload.id, volume.name},
            .message = std::move(message),
            .labels = {{volume.span, volume.what}, {workload.span, "the workload"}},
            .failure = stays};
}

/// A sure obstacle. It is an error if `storage` is surely what the controller watches.
Finding obstacle(const Workload& workload, const Volume& volume, const Volume& storage,
                 const std::string& cause) {
    const bool is_sure = storage.kind == Kind::replicated;
    auto finding = about(workload, volume,
                         fmt::format("{} is never failed over{}: {}", workload.id,
                                     is_sure ? "" : ", if " + storage.name + " is LINSTOR storage", cause));
    finding.severity = is_sure ? Severity::error : Severity::warning;
    finding.failure = is_left;
    if (&storage != &volume)
        finding.labels.push_back({storage.span, storage.what});
    return finding;
}

void check_volume(const Workload& workload, const Volume& volume, const Volume& storage, Findings& findings) {
    const bool blocks = volume.kind == Kind::host || volume.kind == Kind::foreign;
    if (workload.moves_with_any_volume) {
        if (!blocks || !volume.is_written || holds_no_data(volume))
            return;
        auto& finding =
            findings.emplace_back(about(workload, volume,
                                        fmt::format("{} is failed over, although its volume {} is {}",
                                                    workload.id, volume.name, volume.what)));
        finding.why = "the controller runs with --fail-over-unsafe-pods";
        finding.failure = harm_of_moving(volume);
        finding.advice = way_out(volume);
    } else if (blocks) {
        auto& finding = findings.emplace_back(obstacle(
            workload, volume, storage, fmt::format("its volume {} is {}", volume.name, volume.what)));
        finding.why =
            "the Piraeus HA controller passes over a pod with such a volume. Here " + harm_of_moving(volume);
        finding.advice = way_out(volume);
    } else if (volume.kind == Kind::unknown && storage.kind == Kind::replicated) {
        auto& finding = findings.emplace_back(
            about(workload, volume,
                  fmt::format("{} is never failed over, unless its volume {} is LINSTOR storage too",
                              workload.id, volume.name)));
        finding.why = "the Piraeus HA controller passes over a pod that can write to any other claim";
        finding.failure = is_left;
        finding.advice = "lint the claim and its StorageClass with it, in one folder";
    }
}

void check_workload(const Workload& workload, Findings& findings) {
    const auto* storage = first_of(workload, Kind::replicated);
    storage = storage != nullptr ? storage : first_of(workload, Kind::unknown);
    if (storage == nullptr) {
        if (const auto* volume = first_of(workload, Kind::unwatched)) {
            auto& finding =
                findings.emplace_back(about(workload, *volume,
                                            fmt::format("{} is never failed over: its volume {} is {}",
                                                        workload.id, volume->name, volume->what)));
            finding.why = "the Piraeus HA controller acts only on DRBD with a majority quorum, which some "
                          "pod claims for writing";
            finding.advice = fmt::format("change the storage class or the claim. {}", opt_out);
        }
        return;
    }
    if (!workload.has_owner) {
        auto& finding =
            findings.emplace_back(obstacle(workload, *storage, *storage, "it is a pod without an owner"));
        finding.why = "the Piraeus HA controller does not evict a pod that nothing would make anew";
        finding.advice = fmt::format("run it from a StatefulSet, a Deployment or a Job. {}", opt_out);
    }
    for (const auto& volume : workload.volumes)
        check_volume(workload, volume, *storage, findings);
}

} // namespace

void Kubernetes::report_host_data(Findings& findings) const {
    for (const auto& workload : model_.structure.cluster.workloads)
        check_workload(workload, findings);
}

} // namespace ocfkit::lint
