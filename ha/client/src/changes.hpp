#pragma once

// What a new configuration changes.

#include <ocfkit/ha/client/results.hpp>

namespace ocfkit::ha::client {

/// The stops from the top down, and then the rest from the bottom up.
std::vector<Change> resource_changes(const Deployment& before, const ManagerStatus& status_before,
                                     const Deployment& after, const ManagerStatus& status_after);

/// All that takes no action of an agent.
std::vector<Change> setting_changes(const Deployment& before, const Deployment& after);

/// Such as "prefers n1:2, n2", or "keeps a and b apart".
std::string describe_rule(const AffinityRule& rule);

std::string describe_test(const AttributeTest& test);

/// The keys that only one has, or whose values differ.
template <class Map>
std::vector<std::string> differing_keys(const Map& before, const Map& after) {
    std::set<std::string> keys;
    for (const auto* side : {&before, &after})
        for (const auto& [key, value] : *side)
            if (!before.contains(key) || !after.contains(key) || before.at(key) != after.at(key))
                keys.insert(key);
    return {keys.begin(), keys.end()};
}

} // namespace ocfkit::ha::client
