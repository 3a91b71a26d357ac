#include "score.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::ha {

std::int64_t score_in(const ByName<std::string>& attributes, const DeployedResource& resource) {
    const auto found = attributes.find("master-" + resource.instance_name());
    if (found == attributes.end())
        return 0;
    const auto text = trim(found->second);
    if (same_ignoring_case(text, "INFINITY") || same_ignoring_case(text, "+INFINITY"))
        return infinite_score;
    if (same_ignoring_case(text, "-INFINITY"))
        return -infinite_score;
    return std::clamp<std::int64_t>(parse_integer(text).value_or(0), -infinite_score, infinite_score);
}

bool bans(const ByName<std::string>& attributes, const DeployedResource& resource) {
    if (attributes.empty())
        return false;
    // An agent knows only the instance name. crm_resource puts the service before one that lacks it.
    const auto service = resource.service + ".";
    const auto& name = resource.instance_name();
    return attributes.contains(std::string(ban_prefix) + resource.id) ||
           attributes.contains(std::string(ban_prefix) + (name.starts_with(service) ? name : service + name));
}

} // namespace ocfkit::ha
