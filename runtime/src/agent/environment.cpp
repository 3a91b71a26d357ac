#include "agent/environment.hpp"

#include "process/capture.hpp"
#include "process/child.hpp"
#include "run_folder.hpp"

#include <ocfkit/base/system.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

/// Agents choose how to talk to the cluster by this. It is Pacemaker 2.1.5's.
constexpr const char* feature_set = "3.16.1";

/// Pacemaker sets these under their old and new names alike, and agents read either.
void add_other_spellings(Variables& meta) {
    static constexpr std::array<std::array<std::string_view, 2>, 4> spellings{
        {{"promoted_max", "master_max"},
         {"promoted_node_max", "master_node_max"},
         {"notify_promoted_", "notify_master_"},
         {"notify_unpromoted_", "notify_slave_"}}};
    for (const auto& [name, value] : Variables(meta))
        for (const auto& [current, old] : spellings)
            if (name.starts_with(current))
                meta.emplace(replace_all(name, current, old), value);
            else if (name.starts_with(old))
                meta.emplace(replace_all(name, old, current), value);
}

Variables given_meta_attributes(const Request& request) {
    Variables meta;
    for (const auto& [name, value] : request.parameters)
        if (name.starts_with(meta_prefix))
            meta[name.substr(meta_prefix.size())] = value;
    for (const auto& [name, value] : request.meta)
        meta[replace_all(name, "-", "_")] = value;
    return meta;
}

Variables meta_attributes(const Request& request, Milliseconds timeout) {
    auto meta = given_meta_attributes(request);
    add_other_spellings(meta);
    utsname host{};
    ::uname(&host);
    meta.emplace("on_node", host.nodename);
    meta.emplace("name", request.action);
    const auto interval =
        request.interval.count() > 0 ? request.interval : meta_duration(request, "interval");
    meta["interval"] = std::to_string(interval ? interval->count() : 0);
    meta["timeout"] = std::to_string(timeout.count()); // agents divide it up, so it must be the real limit
    return meta;
}

} // namespace

std::optional<Milliseconds> meta_duration(const Request& request, const std::string& name) {
    const auto meta = given_meta_attributes(request);
    const auto given = meta.find(name);
    if (given == meta.end())
        return std::nullopt;
    if (const auto duration = parse_duration(given->second + (parse_integer(given->second) ? "ms" : "")))
        return duration;
    throw Refusal(Status::invalid,
                  fmt::format("the meta-attribute '{}' needs milliseconds, or a duration such as 20s", name));
}

Variables agent_variables(const Settings& settings, const schema::AgentName& agent, const Request& request,
                          const std::string& name, Milliseconds timeout) {
    Variables variables{{"OCF_ROOT", settings.ocf_root},
                        {"OCF_RA_VERSION_MAJOR", "1"},
                        {"OCF_RA_VERSION_MINOR", "1"},
                        {"OCF_RESOURCE_INSTANCE", name},
                        {"OCF_RESOURCE_PROVIDER", agent.provider()},
                        {"OCF_RESOURCE_TYPE", agent.type()},
                        {"OCF_EXIT_REASON_PREFIX", std::string(exit_reason_prefix)},
                        {"OCF_RESKEY_crm_feature_set", feature_set}};
    for (const auto& [parameter, value] : request.parameters)
        variables[parameter == "OCF_CHECK_LEVEL" ? parameter : std::string(parameter_prefix) + parameter] =
            value;
    for (const auto& [attribute, value] : meta_attributes(request, timeout))
        variables[std::string(parameter_prefix).append(meta_prefix).append(attribute)] = value;
    if (request.check_level)
        variables["OCF_CHECK_LEVEL"] = std::to_string(*request.check_level);
    if (request.trace) {
        variables["OCF_TRACE_RA"] = "1";
        variables["OCF_TRACE_FILE"] = std::to_string(trace_descriptor);
    }
    if (!environment_variable("HA_RSCTMP") && !is_host_root())
        variables["HA_RSCTMP"] = settings.run_folder + "/agents";
    return variables;
}

std::vector<std::string> full_environment(const Variables& variables,
                                          std::initializer_list<std::string_view> also_dropped) {
    std::vector<std::string> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view inherited = *entry;
        const std::string name(inherited.substr(0, inherited.find('=')));
        const auto begins_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
        if (!begins_name(parameter_prefix) && !is_one_of(name, "PWD OLDPWD NOTIFY_SOCKET") &&
            !variables.contains(name) && std::ranges::none_of(also_dropped, begins_name))
            environment.emplace_back(inherited);
    }
    for (const auto& [name, value] : variables)
        environment.push_back(std::string(name).append("=").append(value));
    return environment;
}

void make_state_folder(const Variables& variables) {
    const auto ours = variables.find("HA_RSCTMP");
    const auto folder = ours != variables.end()
                            ? ours->second
                            : environment_variable("HA_RSCTMP").value_or("/run/resource-agents");
    if (::access(folder.c_str(), F_OK) != 0) // a mkdir that fails takes several times as long
        ::mkdir(folder.c_str(), 0755);
}

} // namespace ocfkit::runtime
