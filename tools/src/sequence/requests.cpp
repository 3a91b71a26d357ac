#include "sequence/requests.hpp"

#include <ocfkit/lint/run.hpp>

#include <algorithm>
#include <sys/utsname.h>

namespace ocfkit::tools {

lint::Plan plan_sequence(const std::vector<std::string>& files, const SequenceRequest& asked,
                         runtime::Host& host, const std::function<void(const lint::Finding&)>& on_error) {
    const auto [loaded, linted] = lint::check_files(files, lint::context_of(host));
    for (const auto& finding : linted.findings)
        if (finding.is_open_error())
            on_error(finding);
    utsname system{};
    ::uname(&system);
    return {linted,
            {asked.resource, asked.node.empty() ? system.nodename : asked.node, asked.is_up_or_down()}};
}

Request request_for(const SequenceRequest& asked, const lint::PlannedResource& resource,
                    const std::string& action) {
    auto request = asked.request;
    request.agent = resource.agent;
    request.action = action;
    request.name = resource.id;
    request.refuse_misspelt_parameters = false; // lint has judged them
    if (const auto operation = resource.operations.find(action); operation != resource.operations.end()) {
        request.parameters = operation->second.parameters;
        if (!request.timeout && !request.meta.contains("timeout"))
            request.timeout = operation->second.timeout;
    }
    request.parameters.insert(resource.parameters.begin(), resource.parameters.end());
    request.secret_files = resource.secret_files;
    request.meta.insert(resource.meta.begin(), resource.meta.end());
    if (!asked.node.empty())
        request.meta.emplace("on_node", asked.node);
    return request;
}

bool runs_backwards(std::string_view action) {
    return is_one_of(action, "down stop demote");
}

std::vector<Request> planned_requests(const SequenceRequest& asked, const lint::Plan& plan) {
    const auto& action = asked.request.action;
    std::vector<Request> requests;
    for (const auto& step : plan.steps()) {
        const auto* forwards = step.promote ? "promote" : "start";
        const auto* backwards = step.promote ? "demote" : "stop";
        if (step.reason != lint::PlannedStep::Reason::dependant)
            requests.push_back(request_for(asked, *step.resource,
                                           action == "up"     ? forwards
                                           : action == "down" ? backwards
                                                              : action));
    }
    if (runs_backwards(action))
        std::ranges::reverse(requests);
    return requests;
}

} // namespace ocfkit::tools
