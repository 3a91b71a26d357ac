#pragma once

// The values of ocf-ha's configuration that reach the engine as they are written.

#include <ocfkit/base/duration.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ocfkit {

enum class Requested : std::uint8_t { started, stopped, disabled, ignored };

enum class ServiceKind : std::uint8_t {
    single,     ///< it runs on one node
    clone,      ///< a copy runs on every node that its rule allows
    promotable, ///< a clone, of which one copy is promoted
};

struct Capacity {
    double cpu = 0;    ///< cores
    double memory = 0; ///< bytes

    bool operator==(const Capacity&) const = default;
};

/// One way to power a node off.
struct FenceAgentSettings {
    std::string program; ///< such as fence_ipmilan; empty for none
    std::map<std::string, std::string> options;
    std::optional<Milliseconds> timeout;        ///< or else it follows from the agent and its options
    std::map<std::string, std::string> secrets; ///< the file that holds each further option
};

struct NodeSettings {
    std::string name;
    std::optional<Capacity> capacity; ///< or else the node measures it
    std::string fence_agent;          ///< with the like fields below, its first; empty if it has none
    std::map<std::string, std::string> fence_options;
    std::optional<Milliseconds> fence_agent_timeout;
    std::string fence_agent_fault; ///< why an agent that was written is not used, and is left out here
    std::map<std::string, std::string> fence_secrets;
    std::map<std::string, std::string> attributes; ///< one that is set on the running node beats these
    FenceAgentSettings second_fence_agent;         ///< for when the first fails

    /// In the order in which they are tried.
    [[nodiscard]] std::vector<FenceAgentSettings> fence_agents() const {
        std::vector<FenceAgentSettings> agents;
        if (!fence_agent.empty())
            agents.push_back({fence_agent, fence_options, fence_agent_timeout, fence_secrets});
        if (!second_fence_agent.program.empty())
            agents.push_back(second_fence_agent);
        return agents;
    }

    /// Takes two at most.
    void set_fence_agents(std::vector<FenceAgentSettings> agents) {
        agents.resize(2);
        fence_agent = agents[0].program;
        fence_options = agents[0].options;
        fence_agent_timeout = agents[0].timeout;
        fence_secrets = agents[0].secrets;
        second_fence_agent = agents[1];
    }
};

/// What follows when a monitor finds a resource failed.
enum class OnFail : std::uint8_t { restart, move, stop, report };

struct AlertSettings {
    std::string name;
    std::string program; ///< an absolute path
    std::string recipient;
    std::map<std::string, std::string> parameters; ///< further variables of its environment
    Milliseconds timeout{30'000};
};

struct Scheduling {
    enum class Load : std::uint8_t { basic, fixed, dynamic }; ///< `fixed` is written "static"
    enum class Method : std::uint8_t { bruteforce, topsis };

    Load load = Load::basic;
    bool rebalance_on_start = false;
    bool auto_rebalance = false;
    double threshold = 0.3;
    double margin = 0.1;
    int hold_rounds = 3;
    Method method = Method::bruteforce;
};

enum class ShutdownPolicy : std::uint8_t { conditional, freeze, failover, migrate };

} // namespace ocfkit
