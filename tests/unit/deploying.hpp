#pragma once

// Writes ocf-ha's configuration in pieces, and deploys it.

#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/plan.hpp>
#include <ocfkit/lint/policy.hpp>

#include <algorithm>
#include <doctest/doctest.h>
#include <fmt/core.h>

namespace ocfkit::deploying {

using Names = std::vector<std::string>;
using Values = std::map<std::string, std::string>;

inline constexpr const char* three_nodes = "[cluster]\nnodes = ['n3', 'n1', 'n2']\n";

/// With `knows_agents` false it is a host that has neither metadata nor profiles.
inline Deployment deploy(const std::string& text, bool knows_agents = true,
                         const std::vector<std::string>& overlay_folders = {}) {
    const lint::Context context{[&](const std::string& name) {
        return std::make_shared<const profiles::Agent>(
            knows_agents ? profiles::Knowledge(overlay_folders).learn(name, {}) : profiles::Agent{name});
    }};
    const Source source("ha.toml", text);
    const auto* plain = &source;
    auto linted = lint::check({&plain, 1}, context);
    lint::Policy().apply(linted);
    return *lint::validated_deployment(linted).get();
}

inline std::string resource(const std::string& id, const std::string& agent = "pacemaker:Dummy",
                            const std::string& more = "") {
    return fmt::format("[service.{}]\nagent = 'ocf:{}'\n{}\n", replace_all(id, ".", ".resource."), agent,
                       more);
}

inline std::string mount(const std::string& id, const std::string& device, const std::string& directory) {
    return resource(
        id, "heartbeat:Filesystem",
        fmt::format("params = {{ device = '{}', directory = '{}', {} }}", device, directory,
                    device.starts_with("/dev/") ? "fstype = 'xfs'" : "fstype = 'none', options = 'bind'"));
}

/// Each resource in order, as "ID < LOWER LOWER:promoted".
inline Names stacks(const Deployment& deployment) {
    Names lines;
    for (const auto& one : deployment.resources) {
        auto line = one.id + (one.lowers.empty() ? "" : " <");
        for (const auto& lower : one.lowers) {
            CHECK(lower.resource < lines.size());
            line += " " + deployment.resources[lower.resource].id + (lower.promoted ? ":promoted" : "");
        }
        lines.push_back(line);
    }
    return lines;
}

inline DeployedResource only_resource(const std::string& agent, const std::string& more) {
    return deploy(resource("s.r", agent, more)).resources.at(0);
}

} // namespace ocfkit::deploying
