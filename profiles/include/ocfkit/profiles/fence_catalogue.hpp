#pragma once

// What scripts/generate-fence-catalogue noted of the fence agents.

#include <span>
#include <string_view>

namespace ocfkit::profiles {

struct FenceAgent {
    std::string_view name;       ///< such as "fence_ipmilan" or "external/sbd"
    std::string_view parameters; ///< separated by spaces
    bool leaves_power_on = false;
    bool controls_one_machine = false; ///< the one at its address, whichever node it is told to fence
    bool cycles_by_default = false;

    [[nodiscard]] bool declares(std::string_view parameter) const;
};

std::span<const FenceAgent> fence_agents();
/// By a name such as "stonith:fence_ipmilan". Null if it is not in the catalogue.
const FenceAgent* find_fence_agent(std::string_view agent);

} // namespace ocfkit::profiles
