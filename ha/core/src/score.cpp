#include "score.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>

namespace ocfkit::ha {

std::int64_t score_in(const ByName<std::string>& attributes, const DeployedResource& resource) {
    const auto found = attributes.find("master-" + resource.id);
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
    return !attributes.empty() && attributes.contains(std::string(ban_prefix) + resource.id);
}

} // namespace ocfkit::ha
