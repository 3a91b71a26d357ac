#include "unshown.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {

constexpr std::string_view rules_that_miss_resources = "unknown-reference host-local-data unmanaged-drbd";
constexpr std::string_view rules_that_miss_fence_devices = "no-fence-device unfenceable-node";
constexpr std::string_view rules_that_miss_properties = "no-fence-device unfenceable-node quorum-policy";
/// A constraint could answer their findings, unless those are about the members of one group.
constexpr std::string_view rules_that_miss_ties =
    "stack-order stack-colocation half-stack stray-address port-block enqueue-replica affinity-conflict";

bool are_in_one_group(const Structure& structure, const std::vector<std::string>& names) {
    const auto group_of = [&](const std::string& name) {
        const auto id = structure.find(name);
        return id ? structure.group_of(*id) : std::nullopt;
    };
    const auto first = group_of(names.front());
    return first &&
           std::ranges::all_of(names, [&](const std::string& name) { return group_of(name) == first; });
}

} // namespace

bool rests_on_unshown(const Structure& structure, const Finding& finding) {
    const auto& unshown = structure.cluster.unshown;
    return (unshown.resources && is_one_of(finding.rule, rules_that_miss_resources)) ||
           (unshown.fence_devices && is_one_of(finding.rule, rules_that_miss_fence_devices)) ||
           (unshown.properties && is_one_of(finding.rule, rules_that_miss_properties)) ||
           (unshown.constraints && !finding.resources.empty() &&
            is_one_of(finding.rule, rules_that_miss_ties) && !are_in_one_group(structure, finding.resources));
}

} // namespace ocfkit::lint
