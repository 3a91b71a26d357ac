#pragma once

// What a configuration says that no rule judges, but that an import must carry over or list.

#include <ocfkit/base/source.hpp>
#include <ocfkit/deployment/affinity.hpp>

#include <map>
#include <string>
#include <vector>

namespace ocfkit::config {

struct Setting {
    std::string name;
    std::string value;
    Span span;
    Span value_span;
    bool is_unknown = false; ///< a variable or a command gives part of it, and `value` is as it was written
};

struct Alert {
    struct Receiver {
        std::string id;
        Setting target; ///< an alert's path, or a recipient's value
        std::vector<Setting> parameters;
        std::vector<Setting> meta;
    };

    Receiver own;
    std::vector<Receiver> recipients;
};

/// Something that has an effect, and no place in the model.
struct Unmodelled {
    /// What must be switched on for it to have that effect.
    enum class Needs : std::uint8_t { nothing, placement_strategy, access_control };

    std::string what; ///< in words, and without any value that may be a secret
    Span span;
    Needs needs = Needs::nothing;
};

/// How a manager other than Pacemaker treats one service.
struct ServicePolicy {
    std::string service; ///< a group's id, or a guest's
    Span span;
    std::map<std::string, std::string> keys; ///< those of ocf-ha's [service.NAME], and `on_fail`
    std::vector<RankedNode> preferred;
    bool is_guest = false;
};

/// A fence agent that belongs to one node. Those of a node are in the order in which they are tried.
struct NodeFence {
    std::string node;
    std::string agent;
    std::vector<Setting> options;
    Span span;
};

struct Particulars {
    std::vector<Alert> alerts;
    std::vector<Unmodelled> unmodelled;
    std::vector<ServicePolicy> policies;
    std::vector<NodeFence> fences;
};

} // namespace ocfkit::config
