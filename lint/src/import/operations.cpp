// Operations become time-outs, and one recurring monitor.
#include "translation.hpp"

#include <ocfkit/config/options.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

using config::Operation;
using namespace std::chrono_literals;

constexpr Milliseconds longest_action = 24h;

class Operations {
public:
    Operations(const Translation& work, ResourceTable& resource, const ServiceTable& service)
        : work_(work), original_(work.structure[resource.origin]), resource_(resource), service_(service) {
        config::append_by_precedence(defaults_, work.cluster.operation_defaults);
        if (const auto* agent = work.model.instances.agent(resource.origin);
            agent != nullptr && agent->metadata)
            metadata_ = &*agent->metadata;
    }

    void run() {
        gather();
        carry_monitors();
        Values timeouts;
        for (const auto action :
             split("start stop monitor promote demote notify reload-agent migrate_to migrate_from"))
            if (const auto limit = is_run(action) ? timeout_of(std::string(action)) : std::nullopt)
                timeouts.emplace_back(action, format_duration(*limit));
        resource_.set_values("timeout", std::move(timeouts));
        if (service_.kind != ServiceKind::single && offers("notify") &&
            work_.structure.flag(resource_.origin, "notify", false) == Truth::no)
            resource_.remark("ocf-ha notifies this agent, since it has that action. Pacemaker did not");
    }

private:
    [[nodiscard]] bool offers(std::string_view action) const {
        return metadata_ != nullptr && metadata_->offers(action);
    }

    /// Whether ocf-ha may ever call it.
    [[nodiscard]] bool is_run(std::string_view action) const {
        if (is_one_of(action, "start stop monitor"))
            return true;
        const bool is_written = std::ranges::find(written_, action, &Operation::name) != written_.end();
        if (!offers(action) && (metadata_ != nullptr || !is_written))
            return false;
        if (is_one_of(action, "promote demote"))
            return service_.kind == ServiceKind::promotable || service_.is_multi_primary;
        return action == "notify" ? service_.kind != ServiceKind::single
                                  : action == "reload-agent" || (service_.kind == ServiceKind::single &&
                                                                 service_.resources.size() == 1);
    }

    [[nodiscard]] config::RuleContext context_of(const Operation& operation) const {
        return {.agent = work_.structure.agent_of(resource_.origin), .operation = &operation};
    }

    [[nodiscard]] const Setting* option(const Operation& operation, std::string_view name) const {
        const auto* own = config::find_setting(operation.options, name);
        return own != nullptr || is_one_of(name, "interval role")
                   ? own
                   : config::find_winner(defaults_, name, context_of(operation)).plain;
    }

    [[nodiscard]] std::string value(const Operation& operation, std::string_view name) const {
        const auto* setting = option(operation, name);
        return setting != nullptr ? lower(setting->value) : "";
    }

    [[nodiscard]] Milliseconds interval_of(const Operation& operation) const {
        return parse_duration(value(operation, "interval")).value_or(0ms);
    }

    /// An operation of its own replaces its template's of the same name and role.
    void gather() {
        std::set<std::pair<std::string, std::string>> own;
        const auto* source = work_.structure.template_of(resource_.origin);
        for (const auto* owner : {&original_, source})
            for (const auto& operation :
                 owner != nullptr ? std::span(owner->operations) : std::span<const Operation>()) {
                work_.structure.budget.spend(1 + defaults_.size(), operation.span);
                const std::pair key(operation.name, value(operation, "role"));
                if (owner == &original_)
                    own.insert(key);
                if ((owner == &original_ || !own.contains(key)) &&
                    config::parse_boolean(value(operation, "enabled")) != false)
                    written_.push_back(operation);
            }
        // pcs gives a monitor that has no interval one of a minute.
        for (auto& operation : written_)
            if (operation.name == "monitor" && original_.advised_operations &&
                option(operation, "interval") == nullptr)
                operation.options.push_back({"interval", "60s", operation.span});
        if (original_.advised_monitors &&
            std::ranges::find(written_, "monitor", &Operation::name) == written_.end())
            written_.push_back(advised_monitor());
    }

    [[nodiscard]] Operation advised_monitor() const {
        std::optional<Milliseconds> interval;
        if (metadata_ != nullptr)
            for (const auto& action : metadata_->actions)
                if (action.name == "monitor" && action.depth == 0 && action.interval > 0ms)
                    interval = std::min(*action.interval, interval.value_or(*action.interval));
        return {"monitor",
                {{"interval", format_duration(interval.value_or(60s)), original_.span}},
                {},
                original_.span};
    }

    void check_option(const Operation& operation, const Setting& setting) {
        const auto* known = config::find_option(config::operation_options(), setting.name);
        const auto fault = known != nullptr ? known->fault_in(setting.value) : "";
        const auto text = lower(shown(setting));
        const auto* usual_failure = operation.name != "stop" ? "on-fail=restart"
                                    : work_.is_fencing_on()  ? "on-fail=fence"
                                                             : "on-fail=block";
        if (known == nullptr)
            resource_.lose(setting.span, fmt::format("the option '{}' of an operation",
                                                     is_key(setting.name) ? setting.name : "?"));
        else if (!fault.empty())
            resource_.lose(setting.span, fmt::format("{}, which {}", shown(setting), fault));
        else if (setting.name == "on-fail" && operation.name != "monitor" && text != usual_failure)
            resource_.lose(setting.span, fmt::format("{} of {}: on_fail is about monitors alone",
                                                     shown(setting), operation.name));
        else if (is_one_of(setting.name, "interval-origin requires") ||
                 (setting.name == "start-delay" && !same_value(setting.value, "0")))
            resource_.lose(setting.span, shown(setting) + ": ocf-ha has no such setting");
    }

    void check_options(const Operation& operation) {
        for (const auto& setting : operation.options)
            check_option(operation, setting);
        for (const auto* set : defaults_) {
            work_.structure.budget.spend(set->settings.size() * set->settings.size() / 16, operation.span);
            if (config::evaluate(set->rule, context_of(operation)) == Truth::unknown)
                resource_.lose(set->rule->span, "defaults for operations that a rule switches on");
            for (const auto& setting : set->settings)
                if (option(operation, setting.name) == &setting &&
                    config::find_option(config::meta_attributes(), setting.name) == nullptr)
                    check_option(operation, setting);
        }
        for (const auto& setting : operation.parameters)
            if (setting.name != "depth" && (setting.name != "OCF_CHECK_LEVEL" || operation.name != "monitor"))
                resource_.lose(setting.span,
                               fmt::format("the parameter '{}' for {} alone",
                                           is_key(setting.name) ? setting.name : "?", operation.name));
    }

    /// Nothing if the agent's advice is to hold.
    std::optional<Milliseconds> timeout_of(const std::string& action) {
        std::set<Milliseconds> limits;
        const Setting* last = nullptr;
        const auto consider = [&](const Operation& operation) {
            check_options(operation);
            const auto* setting = option(operation, "timeout");
            if (const auto limit = duration_in(setting, 1ms, longest_action, resource_);
                limit && limits.insert(*limit).second)
                last = setting;
        };
        bool is_written = false;
        for (const auto& operation : written_)
            if (operation.name == action) {
                is_written = true;
                consider(operation);
            }
        if (!is_written && !(original_.advised_operations && offers(action)))
            consider({action, {}, {}, original_.span});
        if (last != nullptr && limits.size() > 1)
            resource_.lose(last->span, fmt::format("several time-outs of {}: the longest holds", action));
        return limits.empty() ? std::nullopt : std::optional(*limits.rbegin());
    }

    [[nodiscard]] std::int64_t depth_of(const Operation& operation) const {
        const auto* level = config::find_setting(operation.parameters, "OCF_CHECK_LEVEL");
        return parse_integer(level != nullptr ? level->value : value(operation, "OCF_CHECK_LEVEL"))
            .value_or(0);
    }

    void carry_monitors() {
        std::vector<const Operation*> monitors;
        for (const auto& operation : written_) {
            if (interval_of(operation) == 0ms || is_one_of(operation.name, "start stop promote demote"))
                continue;
            if (operation.name != "monitor" || value(operation, "role") == "stopped")
                resource_.lose(operation.span,
                               fmt::format("a recurring {}{}: only what runs is monitored", operation.name,
                                           operation.name == "monitor" ? " of what is stopped" : ""));
            else
                monitors.push_back(&operation);
        }
        if (monitors.empty())
            return resource_.set("monitor_interval", "0");
        const auto& kept = **std::ranges::min_element(
            monitors, {}, [this](const Operation* one) { return interval_of(*one); });
        const auto interval = interval_of(kept);
        if (interval != 10s)
            resource_.set_duration("monitor_interval",
                                   *duration_in(option(kept, "interval"), 1ms, longest_action, resource_));
        if (const auto depth = depth_of(kept); depth > 0 && depth <= 100)
            resource_.set("check_level", std::to_string(depth));
        else if (depth != 0)
            resource_.lose(kept.span, "a check level that is not from 0 to 100");
        carry_failure(kept);
        // Pacemaker wants the monitors of two roles to differ, so they are often a second or two apart.
        for (const auto* other : monitors)
            if (interval_of(*other) > interval + std::max<Milliseconds>(2s, interval / 10) ||
                depth_of(*other) != depth_of(kept) || failure_of(*other) != failure_of(kept))
                resource_.lose(
                    other->span,
                    "a second monitor: ocf-ha has one for all roles, and the most frequent is kept");
    }

    [[nodiscard]] std::string failure_of(const Operation& monitor) const {
        const auto written = value(monitor, "on-fail");
        return written.empty() ? "restart" : written;
    }

    void carry_failure(const Operation& monitor) {
        const auto written = failure_of(monitor);
        const auto* nearest = is_one_of(written, "ignore block")    ? "report"
                              : is_one_of(written, "standby fence") ? "move"
                              : written == "stop"                   ? "stop"
                                                                    : "restart";
        if (nearest != std::string_view("restart"))
            resource_.set_text("on_fail", nearest);
        // Pacemaker stops only what follows the resource, and ocf-ha all of its service.
        if (!is_one_of(written, "restart ignore block") && (written != "stop" || resource_.follows_previous))
            resource_.lose(
                option(monitor, "on-fail")->span,
                fmt::format("on-fail={}: the nearest is '{}', which acts on the service", written, nearest));
    }

    const Translation& work_;
    const Resource& original_;
    ResourceTable& resource_;
    const ServiceTable& service_;
    config::Precedence defaults_;
    const schema::Metadata* metadata_ = nullptr;
    std::vector<Operation> written_; ///< those that are enabled
};

} // namespace

void carry_operations(const Translation& work, ResourceTable& resource, const ServiceTable& service) {
    Operations(work, resource, service).run();
}

} // namespace ocfkit::lint::importing
