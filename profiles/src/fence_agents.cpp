#include <ocfkit/profiles/fence_agents.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::profiles {
namespace {

constexpr std::string_view needs_unfencing =
    "needs unfencing: it only cuts a node off from something, and leaves its services running";
constexpr std::string_view lacks_off = "has no action 'off'";

} // namespace

std::string_view known_fence_agent_fault(std::string_view name_or_path) {
    const auto name = name_or_path.substr(name_or_path.rfind('/') + 1);
    if (is_one_of(name, "fence_brocade fence_cisco_mds fence_compute fence_ifmib fence_mpath fence_sanbox2 "
                        "fence_scsi"))
        return needs_unfencing;
    if (name == "fence_rcd_serial")
        return lacks_off;
    // Their metadata does not show it. They are meant as one step among several in Pacemaker.
    if (is_one_of(name, "fence_heuristics_ping fence_evacuate"))
        return "reports success without powering anything off";
    return "";
}

std::string_view fence_agent_fault(const schema::Metadata& metadata) {
    if (std::ranges::any_of(metadata.actions, &schema::Action::is_unfencing))
        return needs_unfencing;
    return metadata.actions.empty() || metadata.offers("off") ? "" : lacks_off;
}

} // namespace ocfkit::profiles
