#include "rule.hpp"

#include "semantics/pacemaker/fencing.hpp"
#include "shared_finding.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace fencing_disabled {

constexpr std::string_view page = R"(
Without fencing, Pacemaker takes a node that it cannot reach for stopped, and starts that node's
resources elsewhere. If only the network has failed, both nodes then mount the same disk, run the same
guest, or each promote their own copy of the data.

This is a warning, given where a resource that can move is a disk, a mount, a guest or a promotable
clone. DRBD and what runs on it do not count if DRBD's own files show that it has quorum. The warning is
also given for `startup-fencing=false`, which makes the same assumption of a node that has not been seen
since the cluster started.

Wrong:

    property stonith-enabled=false

Right: configure and test a fence device, and remove that property.
)";

/// The DRBD resources that the files beside the configuration show to have quorum, which stands in for
/// fencing.
std::vector<ResourceId> under_drbd_quorum(const Model& model) {
    constexpr std::size_t most = 100;
    const auto& described = model.structure.cluster.surroundings.drbd;
    std::vector<ResourceId> found;
    for (const auto id : described.empty() ? std::span<const ResourceId>() : model.structure.leaves())
        for (const auto& variant : model.instances.variants(id))
            if (const auto* name = variant.parameter("drbd_resource"); name != nullptr && found.size() < most)
                if (const auto drbd = std::ranges::find(described, name->value, &config::DrbdResource::name);
                    drbd != described.end() && drbd->quorum.is_on)
                    found.push_back(id);
    return found;
}

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    const bool is_off = structure.property("stonith-enabled", true) == Truth::no;
    if (!is_off && structure.property("startup-fencing", true) != Truth::no)
        return;
    const auto& setting = *structure.property(is_off ? "stonith-enabled" : "startup-fencing").ruled;
    SharedFinding finding;
    finding.show(label_of(setting));
    std::vector<std::string> storage;
    const auto guarded = under_drbd_quorum(model);
    for (const auto id : shared_storage(model)) {
        const auto rests_on = [&](ResourceId drbd) {
            return id == drbd || model.sure.placement.follows({id}, {drbd, true});
        };
        if (std::ranges::any_of(guarded, rests_on))
            continue;
        if (storage.empty())
            finding.show({structure[id].span, "two nodes can use this at once"});
        storage.push_back(structure[id].id);
    }
    if (is_off && storage.empty())
        return;
    finding.message = is_off ? "fencing is off, so nothing protects the data of " + enumerate(storage, 3)
                             : "a node that is not seen at start-up is not fenced";
    finding.failure = "a node that is only cut off keeps running, while another takes its resources over";
    finding.advice = fmt::format("{}remove {}={}", is_off ? "configure a fence device, and " : "",
                                 setting.name, setting.value);
    findings.push_back(std::move(finding));
}

} // namespace fencing_disabled
} // namespace

extern const Rule fencing_disabled_rule{
    {"fencing-disabled", "Fencing is off, and nodes share storage", fencing_disabled::page},
    fencing_disabled::check};

} // namespace ocfkit::lint
