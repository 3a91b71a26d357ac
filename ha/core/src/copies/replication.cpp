// The copies as an operator sees them: the record and the latest tests together.

#include <ocfkit/ha/copies.hpp>

#include "score.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace ocfkit::ha {
namespace {

class Survey {
public:
    Survey(const SchedulerInput& input, const DeployedService& service)
        : input_(input), deployment_(*input.deployment), service_(service) {
        if (input.copies && !service.promotes_all)
            if (const auto found = input.copies->services.find(service.name);
                found != input.copies->services.end())
                record_ = found->second;
    }

    Replication run(bool should_run) {
        for (const auto& [node, facts] : input_.nodes)
            if (may_have_copy(node))
                take(node, facts.is_member && facts.report_is_current ? facts.report.get() : nullptr);
        for (const auto& [warning, nodes] : hazards_)
            result_.warnings.push_back(
                {fmt::format("{} on {}: {}", service_.name, enumerate(nodes), warning.first),
                 warning.second});
        if (should_run && !record_.source.empty() && !unfit_.empty() &&
            (!has_standby_ || has_electing_agent()))
            result_.warnings.push_back(
                {fmt::format("{} {}; {}", service_.name,
                             has_standby_
                                 ? "cannot fail over, since its agent needs all other copies to elect one"
                                 : "has no copy in sync to fail over to",
                             join(unfit_, "; ")),
                 "bring the other copy back, and let it catch up"});
        if (should_run && service_.promotes_all && !unfit_.empty())
            result_.warnings.push_back(
                {fmt::format("{} is not replicated to all its nodes; {}", service_.name, join(unfit_, "; ")),
                 "bring those copies back, and let them catch up"});
        return std::move(result_);
    }

private:
    [[nodiscard]] bool may_have_copy(const std::string& node) const {
        if (!deployment_.nodes.empty() &&
            std::ranges::count(deployment_.nodes, node, &NodeSettings::name) == 0)
            return false;
        const auto ties = deployment_.affinities.services.find(service_.name);
        if (ties == deployment_.affinities.services.end() || !ties->second.node_rule)
            return true;
        const auto& rule = deployment_.rules[*ties->second.node_rule];
        return priority_on(rule, node) || std::ranges::count(rule.services, service_.name) == 0;
    }

    [[nodiscard]] bool has_score(const Report& report) const {
        return std::ranges::all_of(service_.resources, [&](std::size_t at) {
            const auto& resource = deployment_.resources[at];
            return !resource.is_promotable || score_in(report.attributes, resource) > 0;
        });
    }

    [[nodiscard]] bool has_electing_agent() const {
        return std::ranges::any_of(service_.resources, [&](std::size_t at) {
            const auto& test = deployment_.resources[at].sync_test;
            return test && test->elects;
        });
    }

    [[nodiscard]] static bool is_promoted(const ServiceReport& report) {
        return std::ranges::any_of(report.resources,
                                   [](const auto& entry) { return entry.second == ResourceState::promoted; });
    }

    [[nodiscard]] SyncFinding finding_in(const Report* report) const {
        if (report == nullptr)
            return {SyncVerdict::unknown, "its node is not heard"};
        const auto found = report->services.find(service_.name);
        if (found != report->services.end() && found->second.is_probing)
            return {SyncVerdict::unknown, "it is not watched now"};
        if (found == report->services.end() || !found->second.copy_runs)
            return {SyncVerdict::unknown, "it does not run"};
        if (service_.promotes_all && !is_promoted(found->second))
            return {SyncVerdict::unknown, "it is not promoted"};
        auto finding = report->copy_of(service_.name).finding;
        if (finding.verdict == SyncVerdict::untested)
            finding.detail =
                report->tracks_copies ? "its agent's profile has no test" : "its daemon is too old to tell";
        return finding;
    }

    /// The others are measured against this one.
    [[nodiscard]] bool is_reference(const std::string& node, const Report* report) const {
        if (report == nullptr || service_.promotes_all)
            return false;
        const auto found = report->services.find(service_.name);
        return found != report->services.end() && found->second.copy_runs && !found->second.is_probing &&
               (record_.source.empty() ? found->second.is_active : record_.source == node);
    }

    [[nodiscard]] CopySync judge(const std::string& node, const Report* report,
                                 const SyncFinding& finding) const {
        if (record_.is_behind(node))
            return {node, Sync::behind, finding.verdict == SyncVerdict::ahead, record_.why_behind(node)};
        if (finding.verdict == SyncVerdict::behind)
            return {node, Sync::behind, false, finding.detail};
        if (finding.verdict == SyncVerdict::in_sync || is_reference(node, report))
            return {node, Sync::in_sync};
        return {node, Sync::unknown, false, finding.detail};
    }

    void take(const std::string& node, const Report* report) {
        const auto finding = finding_in(report);
        const auto& copy = result_.copies.emplace_back(judge(node, report, finding));
        for (const auto& warning : finding.warnings)
            hazards_[{warning.text, warning.remedy}].push_back(node);
        if (copy.is_split)
            result_.warnings.push_back(
                {fmt::format("{} has a split brain: the copy on {} has writes that the one on {} lacks, and "
                             "is behind it too",
                             service_.name, node, record_.source),
                 fmt::format(
                     "save what you need from {0}, and then have {0} discard its data and sync from {1}",
                     node, record_.source)});
        if (node == record_.source)
            return;
        const bool is_fit = copy.state == Sync::in_sync ||
                            (copy.state == Sync::unknown && finding.verdict == SyncVerdict::untested);
        if (is_fit && report != nullptr &&
            (service_.promotes_all || has_electing_agent() || has_score(*report)))
            has_standby_ = true;
        else
            unfit_.push_back(fmt::format("on {}: {}", node, is_fit ? "it has no promotion score" : copy.why));
    }

    const SchedulerInput& input_;
    const Deployment& deployment_;
    const DeployedService& service_;
    CopyRecord record_;
    Replication result_;
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> hazards_;
    std::vector<std::string> unfit_;
    bool has_standby_ = false;
};

} // namespace

std::string_view name_of(Sync sync) {
    return std::array{"in-sync", "behind", "unknown"}.at(static_cast<std::size_t>(sync));
}

ByName<Replication> replication_in(const ManagerStatus& manager_status, const SchedulerInput& input) {
    ByName<Replication> all;
    for (const auto& [name, service] : input.deployment->services)
        if (service.kind == ServiceKind::promotable || service.promotes_all)
            all[name] =
                Survey(input, service).run(requested_state(service, manager_status) == Requested::started);
    return all;
}

} // namespace ocfkit::ha
