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

struct NodeSettings {
    std::string name;
    std::optional<Capacity> capacity; ///< or else the node measures it
    std::string fence_agent;          ///< a program such as fence_ipmilan; empty for none
    std::map<std::string, std::string> fence_options;
    std::optional<Milliseconds> fence_agent_timeout; ///< or else it follows from the agent and its options
    std::string fence_agent_fault; ///< why the agent that was written is not used, and `fence_agent` is empty
    std::map<std::string, std::string> fence_secrets; ///< the file that holds each further option
    std::map<std::string, std::string> attributes;    ///< one that is set on the running node beats these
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
