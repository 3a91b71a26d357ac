#include <ocfkit/lint/coverage.hpp>

#include "coverage.hpp"
#include "wording.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {

bool lacks_profile(const Model& model, ResourceId leaf) {
    const auto& resource = model.structure[leaf];
    // A fence device is part of no stack. The readers themselves describe bundles and mount units.
    if (model.structure.agent_of(leaf).starts_with("stonith:") || resource.kind == Resource::Kind::bundle ||
        resource.mount_point)
        return false;
    const auto* agent = model.instances.agent(leaf);
    return agent == nullptr || agent->profile_origin.empty();
}

void Coverage::add(const LintResult& result) {
    const auto& structure = result.model->structure;
    const auto& beside = result.cluster->surroundings;
    // Beside a configuration, a DRBD resource is one of its leaves.
    resources += (structure.leaves().empty() ? beside.drbd.size() : structure.leaves().size()) +
                 result.cluster->workloads.size() + beside.guests.size();
    for (const auto id : structure.leaves())
        if (const auto& resource = structure[id]; lacks_profile(*result.model, id))
            without_profile.push_back({resource.span.source->name(), resource.span.line(),
                                       fmt::format("no profile says what {} ({}) provides and needs",
                                                   resource.id, structure.agent_of(id)),
                                       resource.id, structure.agent_of(id)});
    // A waiver or a baseline silences the finding, and the text is still unchecked.
    for (const auto& issue : result.cluster->parse_issues)
        if (issue.kind == config::ParseIssue::Kind::unfollowed ||
            issue.kind == config::ParseIssue::Kind::unknown)
            not_followed.push_back({issue.span.source->name(), issue.span.line(), issue.message});
}

void Coverage::add_skipped(const InputError& why) {
    skipped.push_back({why.file, why.line, why.cause});
}

std::string Coverage::text() const {
    auto text = fmt::format("{} of {} checked", checked(), counted(resources, "resource"));
    if (!without_profile.empty())
        text += fmt::format("; no profile for {}", without_profile.size());
    if (!not_followed.empty())
        text += fmt::format("; {} not followed", counted(not_followed.size(), "place"));
    if (!skipped.empty())
        text += fmt::format("; {} skipped", counted(skipped.size(), "file"));
    return text;
}

} // namespace ocfkit::lint
