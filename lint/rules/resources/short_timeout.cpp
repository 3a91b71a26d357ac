#include "monitors.hpp"
#include "rule.hpp"
#include "shared_finding.hpp"

#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <array>

namespace ocfkit::lint {
namespace {
namespace short_timeout {

constexpr std::string_view page = R"(
An action that is killed at its time-out counts as failed, and a failed stop fences the node. Pacemaker
does not take the agent's advice by itself: an operation without a time-out gets the one in
`op_defaults`, or 20s.

Agents advise generously, so this warning is given only for a time-out that is at most half the advice,
and also under two minutes. For a monitor, which does little work, it must be under 20s. All the
resources that one default leaves short share one finding.

Wrong: a Filesystem resource with no `stop` operation, and no default time-out.

Right:

    <op id="fs-stop" name="stop" interval="0s" timeout="60s"/>
)";

using config::Operation;
using config::Setting;

constexpr Milliseconds pacemakers_default{20'000};
constexpr Milliseconds long_enough{120'000};

bool matters(std::string_view action, Milliseconds actual, Milliseconds advised) {
    const bool does_work = is_one_of(action, "start stop promote demote migrate_to migrate_from");
    // A time-out of 0 stands for the default.
    return actual > Milliseconds() && actual * 2 <= advised &&
           actual < (does_work ? long_enough : pacemakers_default);
}

class Search {
public:
    explicit Search(const Model& model) : structure_(model.structure) {
        config::append_by_precedence(defaults_, structure_.cluster.operation_defaults);
    }

    void check(ResourceId id, const schema::Metadata& metadata) {
        static const std::array<Operation, 4> implied{{{"start"}, {"stop"}, {"promote"}, {"demote"}}};
        std::array<bool, implied.size()> is_written{};
        visit_operations(structure_, id, [&](const Resource& writer, const Operation& operation) {
            if (const auto found = std::ranges::find(implied, operation.name, &Operation::name);
                found != implied.end())
                is_written.at(static_cast<std::size_t>(found - implied.begin())) = true;
            check_operation(id, writer, operation, metadata);
        });
        for (std::size_t at = 0; at < (structure_.is_promotable(id) ? 4U : 2U); ++at)
            if (!is_written.at(at) && !structure_[id].advised_operations)
                check_operation(id, structure_[id], implied.at(at), metadata);
    }

    void report(Findings& findings) {
        for (auto& [writer, cause] : written_) {
            cause.finding.message =
                fmt::format("{} has short time-outs: {}", writer->id, enumerate(cause.operations));
            findings.push_back(std::move(cause.finding));
        }
        for (auto& [setting, cause] : defaulted_) {
            auto& finding = cause.finding;
            finding.sort();
            finding.message = fmt::format("the default time-out of {} is too short for {}",
                                          format_duration(cause.actual), enumerate(finding.resources));
            finding.why = "the longest that an agent advises is " + cause.operations.front();
            finding.failure = "a slow start counts as failed, and a slow stop fences the node";
            finding.advice = "raise the timeout in op_defaults, or give these operations their own";
            findings.push_back(std::move(finding));
        }
    }

private:
    struct Cause {
        SharedFinding finding;
        std::vector<std::string> operations;
        Milliseconds actual{};
        Milliseconds longest{};
    };

    void check_operation(ResourceId id, const Resource& writer, const Operation& operation,
                         const schema::Metadata& metadata) {
        const auto* own = config::find_setting(operation.options, "timeout");
        const auto* setting =
            own != nullptr ? own
                           : config::find_winner(defaults_, "timeout",
                                                 {.agent = structure_.agent_of(id), .operation = &operation})
                                 .ruled;
        const auto actual = setting != nullptr ? parse_duration(setting->value) : pacemakers_default;
        if (!actual || *actual >= long_enough)
            return;
        const auto* role = config::find_setting(operation.options, "role");
        const auto advised = metadata.advised_timeout(
            operation.name, 0, role != nullptr ? schema::promotion_role(role->value) : "");
        if (!advised || !matters(operation.name, *actual, *advised))
            return;
        const auto& resource = structure_[id];
        if (own != nullptr) {
            auto& cause = written_[&writer];
            cause.finding.add(resource, {writer.span});
            cause.finding.show(label_of(*own));
            if (cause.finding.resources.size() == 1) // a template's are the same for each of its users
                cause.operations.push_back(fmt::format("{} {} (advised: {})", operation.name,
                                                       format_duration(*actual), format_duration(*advised)));
            return;
        }
        auto& cause = defaulted_[setting];
        if (setting != nullptr)
            cause.finding.show(label_of(*setting));
        cause.finding.add(resource, {resource.span});
        cause.actual = *actual;
        if (*advised > cause.longest) {
            cause.longest = *advised;
            cause.operations = {
                fmt::format("{}, to {} {}", format_duration(*advised), operation.name, resource.id)};
        }
    }

    const Structure& structure_;
    config::Precedence defaults_;
    std::map<const Resource*, Cause> written_;
    std::map<const Setting*, Cause> defaulted_; ///< null for Pacemaker's own default
};

void check(const Model& model, Findings& findings) {
    Search search(model);
    for (const auto id : model.structure.leaves())
        if (const auto* agent = model.instances.agent(id); agent != nullptr && agent->metadata)
            search.check(id, *agent->metadata);
    search.report(findings);
}

} // namespace short_timeout
} // namespace

extern const Rule short_timeout_rule{
    {"short-timeout", "A time-out is far shorter than the agent advises", short_timeout::page},
    short_timeout::check};

} // namespace ocfkit::lint
