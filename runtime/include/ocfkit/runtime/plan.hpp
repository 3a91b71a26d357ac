#pragma once

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/profiles/sameness.hpp>
#include <ocfkit/runtime/host.hpp>

namespace ocfkit::runtime {

using Variables = std::map<std::string, std::string>;

struct InstanceRecord;

/// All that is decided before an action runs. Making one runs nothing but `meta-data`.
struct Plan {
    InstalledAgent agent;
    std::string name;
    Milliseconds timeout{0};
    Variables variables; ///< those set on top of the inherited environment
    std::vector<std::string> identity;
    std::vector<profiles::LockKey> keys; ///< none for `meta-data`
    std::string profile_origin;
    std::vector<std::string> warnings;
    std::optional<std::string> unlisted_action; ///< worth saying only if the agent turns the action down
    SecretFilter secrets{{}};
    std::string secret_fault; ///< why the agent has to do without a secret
    std::shared_ptr<const InstanceRecord>
        record; ///< for the stack guard; null unless the action starts or ends a role
};

/// Throws a Refusal.
Plan make_plan(Host& host, const Request& request, const std::stop_token& stop = {});

} // namespace ocfkit::runtime
