#include "agents/file_checks.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/runtime/secret_file.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <unistd.h>
#include <utility>

namespace ocfkit::ha {
namespace {

bool may_run_on(const Deployment& deployment, const std::string& service, const std::string& node) {
    return std::ranges::none_of(deployment.rules, [&](const AffinityRule& rule) {
        return rule.kind == AffinityRule::Kind::nodes && std::ranges::count(rule.services, service) > 0 &&
               !priority_on(rule, node);
    });
}

std::vector<Problem> missing_files(const Deployment& deployment, const std::string& node) {
    std::vector<Problem> problems;
    for (const auto& resource : deployment.resources)
        for (const auto& [name, path] : resource.secrets)
            try {
                if (may_run_on(deployment, resource.service, node))
                    runtime::read_secret(path);
            } catch (const InputError& error) {
                problems.push_back({fmt::format("{} cannot start on {}, which lacks its secret {}: {}",
                                                resource.id, node, name, error.what()),
                                    "put the secret into that file"});
            }
    for (const auto& alert : deployment.alerts)
        if (::access(alert.program.c_str(), X_OK) != 0)
            problems.push_back({fmt::format("{} cannot send the alert {}: {} is no program there", node,
                                            alert.name, alert.program),
                                "install it, and make it executable"});
    return problems;
}

} // namespace

void FileChecks::follow(const std::shared_ptr<const Configuration>& configuration) {
    if (configuration && std::exchange(followed_, configuration) != configuration)
        worker_.post([this, deployment = configuration->deployment.get()] {
            deployment_ = deployment;
            check();
        });
}

void FileChecks::check_again() {
    worker_.post([this] {
        if (deployment_)
            check();
    });
}

void FileChecks::check() {
    const auto before = std::exchange(problems_, missing_files(*deployment_, node_));
    if (problems_ == before)
        return;
    for (const auto& problem : problems_)
        if (std::ranges::count(before, problem) == 0)
            log_.warning(problem.text());
    show_(problems_);
}

} // namespace ocfkit::ha
