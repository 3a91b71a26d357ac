#pragma once

#include "model/model.hpp"

#include <map>

namespace ocfkit::lint {

/// Whether Pacemaker would run a resource, from good to bad.
enum class Prospect : std::uint8_t {
    runs,
    needs_luck, ///< only with a ticket, or while resources that are placed independently fall right
    stopped,
};

/// By name, the leaves that are not sure to run. A promotion is listed as "the promotion of NAME".
using Prospects = std::map<std::string, std::pair<ResourceId, Prospect>>;

Prospects prospects_of(const Model& model);

} // namespace ocfkit::lint
