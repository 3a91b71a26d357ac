#include <ocfkit/tools/run_report.hpp>

#include <nlohmann/json.hpp>

namespace ocfkit::tools {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json or_null(std::string_view text) {
    return text.empty() ? Json() : Json(text);
}

Json or_null(std::optional<Milliseconds> duration) {
    return duration ? Json(duration->count()) : Json();
}

const char* name_of(Status status) {
    switch (status) {
    case Status::exited: return "exited";
    case Status::signalled: return "signalled";
    case Status::timed_out: return "timed-out";
    case Status::cancelled: return "cancelled";
    case Status::busy: return "busy";
    case Status::not_launched: return "not-launched";
    case Status::refused: return "refused";
    case Status::invalid: break;
    }
    return "invalid";
}

Json result_object(const Request& request, const Result& result, int exit_status) {
    const bool exited = result.status == Status::exited;
    const auto code = exited ? schema::describe_exit_code(result.code) : std::nullopt;
    return {{"agent", request.agent},
            {"action", request.action},
            {"name", or_null(result.name)},
            {"status", name_of(result.status)},
            {"exit_code", exited ? Json(result.code) : Json()},
            {"exit_code_name", code ? Json(code->name) : Json()},
            {"exit_status", exit_status},
            {"signal", result.signal != 0 ? Json(result.signal) : Json()},
            {"exit_reason", or_null(result.exit_reason)},
            {"message", or_null(result.message)},
            {"timeout_ms", result.timeout.count()},
            {"waited_ms", result.waited.count()},
            {"duration_ms", result.duration.count()},
            {"stdout", result.out},
            {"stderr", result.err},
            {"trace", result.trace},
            {"truncated", result.truncated}};
}

} // namespace

std::string result_as_json(const Request& request, const Result& result, int exit_status) {
    return dump(result_object(request, result, exit_status));
}

std::string sequence_as_json(const SequenceRequest& asked, const SequenceOutcome& outcome, int interrupt) {
    auto steps = Json::array();
    for (const auto& step : outcome.steps)
        steps.push_back(result_object(step.request, step.result, exit_status(step.result, interrupt)));
    return dump({{"resource", asked.resource},
                 {"action", asked.request.action},
                 {"exit_status", exit_status(outcome.deciding, interrupt)},
                 {"message", or_null(outcome.message)},
                 {"steps", steps}});
}

std::string requests_as_json(const SequenceRequest& asked, const std::vector<Request>& requests) {
    auto steps = Json::array();
    for (const auto& request : requests)
        steps.push_back({{"agent", request.agent}, {"action", request.action}, {"name", request.name}});
    return dump({{"resource", asked.resource}, {"action", asked.request.action}, {"steps", steps}});
}

std::string stacks_as_json(const std::vector<runtime::LiveInstance>& instances) {
    auto listed = Json::array();
    for (const auto& instance : instances)
        listed.push_back({{"name", instance.name},
                          {"agent", instance.agent},
                          {"state", instance.state},
                          {"identity", instance.identity},
                          {"parameters", instance.parameters},
                          {"lowers", instance.lowers}});
    return dump({{"instances", listed}});
}

std::string plan_as_json(const Request& request, const runtime::Plan& plan, const Settings& settings) {
    auto identity = Json::array();
    for (const auto& key : plan.identity)
        identity.push_back(plan.secrets.mask(key));
    auto keys = Json::array();
    for (const auto& key : plan.keys)
        keys.push_back(
            {{"key", plan.secrets.mask(key.text)}, {"subtree", key.subtree}, {"shared", key.shared}});
    auto environment = Json::object();
    for (const auto& variable : plan.variables)
        environment[variable.first] = shown_value(plan, variable.first);
    return dump({{"agent", request.agent},
                 {"action", request.action},
                 {"name", plan.name},
                 {"path", plan.agent.path},
                 {"timeout_ms", plan.timeout.count()},
                 {"profile_from", or_null(plan.profile_origin)},
                 {"lock_folder", settings.run_folder},
                 {"identity", identity},
                 {"lock_keys", keys},
                 {"environment", environment}});
}

std::string agent_as_json(const profiles::Agent& agent) {
    const auto metadata = agent.metadata.value_or(schema::Metadata());
    auto parameters = Json::array();
    for (const auto& parameter : metadata.parameters)
        parameters.push_back(
            {{"name", parameter.name},
             {"summary", parameter.summary},
             {"type", profiles::name_of(agent.type_of(parameter.name))},
             {"required", agent.is_required(parameter)},
             {"default", agent.is_secret(parameter.name) ? Json() : or_null(parameter.default_value)},
             {"choices", parameter.choices},
             {"reloadable", parameter.reloadable},
             {"deprecated", parameter.deprecated}});
    auto actions = Json::array();
    for (const auto& action : metadata.actions)
        actions.push_back({{"name", action.name},
                           {"timeout_ms", or_null(action.timeout)},
                           {"interval_ms", or_null(action.interval)},
                           {"depth", action.depth},
                           {"role", or_null(action.role)}});
    return dump({{"agent", agent.name},
                 {"summary", metadata.summary},
                 {"metadata_from", or_null(agent.metadata_origin)},
                 {"profile_from", or_null(agent.profile_origin)},
                 {"parameters", parameters},
                 {"actions", actions}});
}

std::string agents_as_json(const std::vector<std::string>& names) {
    return dump({{"agents", names}});
}

} // namespace ocfkit::tools
