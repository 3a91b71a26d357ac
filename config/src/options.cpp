#include <ocfkit/config/options.hpp>

#include "syntax/vocabulary.hpp"

#include <ocfkit/base/duration.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/settings.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::config {
namespace {
namespace option_tables {

using enum Option::Type;

constexpr auto properties = std::to_array<Option>({
    {"stonith-enabled", boolean, "", "fencing-enabled"},
    {"stonith-watchdog-timeout", text, "", "fencing-watchdog-timeout"},
    {"stonith-action", choice, "reboot off poweroff", "fencing-action"},
    {"stonith-timeout", duration, "", "fencing-timeout"},
    {"stonith-max-attempts", score, "", "fencing-max-attempts"},
    {"fence-reaction", choice, "stop panic", "fencing-reaction"},
    {"stop-orphan-resources", boolean, "", "stop-removed-resources"},
    {"stop-orphan-actions", boolean, "", "cancel-removed-actions"},
    {"no-quorum-policy", choice, "stop freeze ignore demote fence suicide"},
    {"placement-strategy", choice, "default utilization minimal balanced"},
    {"node-health-strategy", choice, "none migrate-on-red only-green progressive custom"},
    {"batch-limit", score},
    {"cluster-delay", duration},
    {"cluster-infrastructure"},
    {"cluster-ipc-limit", score},
    {"cluster-name"},
    {"cluster-recheck-interval", duration},
    {"concurrent-fencing", boolean},
    {"dc-deadtime", duration},
    {"dc-version"},
    {"election-timeout", duration},
    {"enable-acl", boolean},
    {"enable-startup-probes", boolean},
    {"fence-remote-without-quorum", boolean},
    {"have-watchdog", boolean},
    {"join-finalization-timeout", duration},
    {"join-integration-timeout", duration},
    {"last-lrm-refresh"},
    {"load-threshold"},
    {"maintenance-mode", boolean},
    {"migration-limit", score},
    {"node-action-limit", score},
    {"node-health-base", score},
    {"node-health-green", score},
    {"node-health-red", score},
    {"node-health-yellow", score},
    {"node-pending-timeout", duration},
    {"pe-error-series-max", score},
    {"pe-input-series-max", score},
    {"pe-warn-series-max", score},
    {"priority-fencing-delay", duration},
    {"remove-after-stop", boolean},
    {"shutdown-escalation", duration},
    {"shutdown-lock", boolean},
    {"shutdown-lock-limit", duration},
    {"start-failure-is-fatal", boolean},
    {"startup-fencing", boolean},
    {"stop-all-resources", boolean},
    {"symmetric-cluster", boolean},
    {"transition-delay", duration},
});

constexpr auto meta = std::to_array<Option>({
    {"target-role", choice, role_names},
    {"is-managed", boolean},
    {"maintenance", boolean},
    {"priority", score},
    {"critical", boolean},
    {"resource-stickiness", score},
    {"requires", choice, "nothing quorum fencing unfencing"},
    {"migration-threshold", score},
    {"failure-timeout", duration},
    {"multiple-active", choice, "block stop_only stop_start stop_unexpected"},
    {"allow-migrate", boolean},
    {"allow-unhealthy-nodes", boolean},
    {"container-attribute-target"},
    {"remote-node"},
    {"remote-port"},
    {"remote-addr"},
    {"remote-connect-timeout", duration},
    {"remote-allow-migrate", boolean},
    {"provides"},
    {"restart-type"},
    {"container"},
    {"ordered", boolean},
    {"collocated", boolean},
    {"interleave", boolean},
    {"notify", boolean},
    {"globally-unique", boolean},
    {"promotable", boolean},
    {"clone-max", score},
    {"clone-node-max", score},
    {"clone-min", score},
    {"promoted-max", score},
    {"promoted-node-max", score},
    {"master-max", score},
    {"master-node-max", score},
});

constexpr auto operation = std::to_array<Option>({
    {"timeout", duration},
    {"interval", duration},
    {"role", choice, role_names},
    {"on-fail", choice, "ignore block demote stop restart standby fence restart-container"},
    {"enabled", boolean},
    {"start-delay", duration},
    {"interval-origin"},
    {"record-pending", boolean},
    {"requires"},
    {"depth"},
    {"description"},
    {"name"},
    {"OCF_CHECK_LEVEL"},
});

constexpr auto fence = std::to_array<Option>({
    {"pcmk_host_list"},
    {"pcmk_host_map"},
    {"pcmk_host_check", choice, "dynamic-list static-list status none"},
    {"pcmk_host_argument"},
    {"pcmk_delay_max", duration},
    {"pcmk_delay_base"},
    {"pcmk_action_limit", score},
    {"pcmk_reboot_action"},
    {"pcmk_reboot_timeout", duration},
    {"pcmk_reboot_retries", score},
    {"pcmk_off_action"},
    {"pcmk_off_timeout", duration},
    {"pcmk_off_retries", score},
    {"pcmk_on_action"},
    {"pcmk_on_timeout", duration},
    {"pcmk_on_retries", score},
    {"pcmk_list_action"},
    {"pcmk_list_timeout", duration},
    {"pcmk_list_retries", score},
    {"pcmk_monitor_action"},
    {"pcmk_monitor_timeout", duration},
    {"pcmk_monitor_retries", score},
    {"pcmk_status_action"},
    {"pcmk_status_timeout", duration},
    {"pcmk_status_retries", score},
    {"action"},
    {"nodename"},
    {"priority"},
    {"provides"},
    {"stonith-timeout"},
});

} // namespace option_tables
} // namespace

std::string Option::fault_in(std::string_view value) const {
    switch (type) {
    case Type::text: break;
    case Type::boolean: return parse_boolean(value) ? "" : "must be true or false";
    case Type::score:
        return parse_score(value) || is_one_of(value, "red yellow green")
                   ? ""
                   : "must be a whole number or INFINITY";
    case Type::duration: return parse_duration(value) ? "" : "must be a duration such as 30s";
    case Type::choice:
        return place_among(value, choices) ? ""
                                           : "must be one of " + replace_all(std::string(choices), " ", ", ");
    }
    return "";
}

Options cluster_properties() {
    return option_tables::properties;
}

Options meta_attributes() {
    return option_tables::meta;
}

Options operation_options() {
    return option_tables::operation;
}

Options fence_options() {
    return option_tables::fence;
}

const Option* find_option(Options options, std::string_view name) {
    const auto found = std::ranges::find_if(options, [&](const Option& option) {
        return option.name == name || (option.new_name == name && !name.empty());
    });
    return found != options.end() ? &*found : nullptr;
}

std::vector<std::string> names_of(Options options) {
    std::vector<std::string> names;
    for (const auto& option : options)
        for (const auto name : {option.name, option.new_name})
            if (!name.empty())
                names.emplace_back(name);
    return names;
}

} // namespace ocfkit::config
