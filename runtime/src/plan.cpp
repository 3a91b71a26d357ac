#include <ocfkit/runtime/plan.hpp>

#include "environment.hpp"
#include "resolver.hpp"

#include <ocfkit/base/suggest.hpp>

#include <fmt/core.h>

namespace ocfkit::runtime {
namespace {

/// A short time-out for the action is no reason to give up on its metadata.
constexpr Milliseconds least_metadata_time{3000};

void check_form(const Request& request) {
    const auto check = [](bool fine, const std::string& fault) {
        if (!fine)
            throw Refusal(Status::invalid, fault);
    };
    const auto has_nul = [](const std::string& text) { return text.find('\0') != std::string::npos; };
    check(!request.action.empty() && !has_nul(request.action), "the action has no usable name");
    check(!has_nul(request.name) && request.name.find('/') == std::string::npos,
          "the instance name holds a slash, and agents name files after it");
    const auto century = std::chrono::years(100);
    check(!request.timeout || (request.timeout->count() > 0 && *request.timeout < century),
          "the time-out must be above zero");
    for (const auto* values : {&request.parameters, &request.meta})
        for (const auto& [name, value] : *values) {
            check(!name.empty() && !has_nul(name) && name.find('=') == std::string::npos,
                  "a parameter has no usable name");
            check(!has_nul(value), fmt::format("the value of '{}' holds a NUL byte", name));
        }
}

SecretFilter secrets_of(const Request& request, const profiles::Agent* agent) {
    std::vector<std::string> secrets;
    for (const auto* values : {&request.parameters, &request.meta})
        for (const auto& [name, value] : *values) {
            if (request.secrets.contains(name) ||
                (agent != nullptr ? agent->is_secret(name) : is_secret_name(name)))
                secrets.push_back(value);
            for (const auto secret : embedded_secrets(value))
                secrets.emplace_back(secret);
        }
    return SecretFilter(std::move(secrets));
}

void check_parameters(const profiles::Agent& agent, const Request& request,
                      std::vector<std::string>& warnings) {
    if (!agent.metadata) {
        warnings.push_back(
            "the agent gives no usable metadata, so all its parameters together are taken as its "
            "identity (" +
            agent.metadata_fault + ")");
        return;
    }
    for (const auto& [name, value] : request.parameters) {
        if (agent.declares(name) || schema::is_reserved_parameter(name))
            continue;
        const auto known = agent.parameter_names();
        const auto meant = near_miss(name, known);
        const auto text = fmt::format("the agent has no parameter '{}'{}", name, did_you_mean(name, known));
        if (meant && !request.parameters.contains(*meant) && request.refuse_misspelt_parameters)
            throw Refusal(Status::invalid, text);
        warnings.push_back(text);
    }
}

Milliseconds choose_timeout(const Request& request, const profiles::Agent* agent) {
    if (request.timeout)
        return *request.timeout;
    const auto value_of = [](const Variables& values, const char* name) {
        const auto found = values.find(name);
        return found != values.end() ? found->second : std::string();
    };
    // As Pacemaker writes it: in milliseconds.
    for (const auto& given :
         {value_of(request.meta, "timeout"), value_of(request.parameters, "CRM_meta_timeout")})
        if (const auto timeout = parse_duration(given + "ms"); timeout && timeout->count() > 0)
            return *timeout;
    if (agent == nullptr || !agent->metadata)
        return default_timeout;
    const auto level = parse_integer(value_of(request.parameters, "OCF_CHECK_LEVEL")).value_or(0);
    return agent->metadata
        ->advised_timeout(request.action, request.check_level.value_or(static_cast<int>(level)),
                          schema::promotion_role(value_of(request.meta, "role")))
        .value_or(default_timeout);
}

void identify(const profiles::Agent& agent, const Request& request, Plan& plan) {
    std::vector<profiles::Argument> arguments;
    arguments.reserve(request.parameters.size());
    for (const auto& [name, value] : request.parameters)
        arguments.push_back({name, value});
    const auto instance_named = [&](std::string_view name) {
        return profiles::instantiate(agent, arguments, {name});
    };
    if (plan.name.empty())
        plan.name = profiles::default_instance_name(
            agent, arguments, look_up_on_host(instance_named(schema::instance_placeholder)).resolve);
    const auto instance = instance_named(plan.name);
    const auto on_host = look_up_on_host(instance);
    for (const auto& key : instance.keys)
        plan.identity.push_back(profiles::key_text(key) +
                                (key.qualifier.empty() ? "" : " (" + key.qualifier + ")"));
    plan.keys = profiles::lock_keys(instance, on_host.resolve);
    if (!on_host.unanswered.empty())
        plan.warnings.push_back(
            fmt::format("looking up {} hangs, so other names for it may not share its lock",
                        enumerate(on_host.unanswered)));
}

} // namespace

Plan make_plan(Host& host, const Request& request, const std::stop_token& stop) {
    check_form(request);
    Plan plan{.agent = host.require(request.agent), .name = request.name};
    std::shared_ptr<const profiles::Agent> agent;
    try {
        if (request.action != "meta-data") {
            agent = host.learn(
                plan.agent, std::max(request.timeout.value_or(default_timeout), least_metadata_time), stop);
            check_parameters(*agent, request, plan.warnings);
            identify(*agent, request, plan);
            plan.profile_origin = agent->profile_origin;
        }
    } catch (const InputError& error) {
        throw Refusal(Status::invalid, fmt::format("its stackable-1 profile is faulty: {}", error.what()));
    } catch (const std::length_error& error) {
        throw Refusal(Status::invalid, error.what());
    }
    if (plan.name.empty())
        plan.name = plan.agent.name.type();
    plan.timeout = choose_timeout(request, agent.get());
    plan.variables = agent_variables(host.settings(), plan.agent.name, request, plan.name, plan.timeout);
    plan.secrets = secrets_of(request, agent.get());
    return plan;
}

} // namespace ocfkit::runtime
