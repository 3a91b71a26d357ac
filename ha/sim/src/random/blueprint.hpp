#pragma once

// A random configuration, in a form that is easy to change and to write down.

#include "random/random.hpp"

#include <map>
#include <string>
#include <vector>

namespace ocfkit::ha::sim {

struct Blueprint {
    using Settings = std::map<std::string, std::string>; ///< keys and their values in TOML

    struct Resource {
        std::string name;
        std::size_t part = 0; ///< a place in the table of parts
        int instance = 0;     ///< what tells it from others of its part
        int variant = 0;
        std::string after;
        Settings settings;
    };

    struct Service {
        std::string name;
        std::string kind; ///< "clone", "promotable", or empty
        Settings settings;
        std::vector<std::string> needs;
        std::vector<std::string> after;
        std::vector<Resource> resources;
    };

    struct Rule {
        std::vector<std::string> services;
        Settings settings;
    };

    std::vector<std::string> nodes; ///< none for a lone host
    std::vector<std::string> with_fence_agent;
    Milliseconds fence_timeout{20'000};
    Settings cluster;
    std::vector<Service> services;
    std::vector<Rule> rules;
    int instances = 0;
};

/// Neither is sure to pass the validator.
Blueprint draw_blueprint(Random& random);
Blueprint vary(Blueprint blueprint, Random& random);

std::string toml_of(const Blueprint& blueprint);

} // namespace ocfkit::ha::sim
