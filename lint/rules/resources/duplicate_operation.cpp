#include "monitors.hpp"
#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace duplicate_operation {

constexpr std::string_view page = R"(
Pacemaker tells a resource's recurring operations apart by name and interval alone, and not by role or
depth. It rejects two that are alike as a configuration error, and runs neither. `60s` and `1min` are the
same interval.

Wrong:

    op monitor interval=30s role=Promoted op monitor interval=30s role=Unpromoted

Right:

    op monitor interval=29s role=Promoted op monitor interval=31s role=Unpromoted
)";

void check(const Model& model, Findings& findings) {
    const auto& structure = model.structure;
    if (!model.semantics().has_cib())
        return;
    std::map<std::pair<std::string_view, Milliseconds>, const config::Operation*> seen;
    for (const auto id : structure.leaves()) {
        const auto& operations = structure[id].operations;
        const auto may_recur = [](const config::Operation& one) {
            return one.name != "start" && one.name != "stop";
        };
        if (!structure[id].from_template && std::ranges::count_if(operations, may_recur) < 2)
            continue;
        seen.clear();
        visit_operations(structure, id, [&](const Resource& writer, const config::Operation& operation) {
            const auto interval = interval_of(operation).value_or(Milliseconds());
            if (interval == Milliseconds())
                return;
            const auto [first, is_new] = seen.try_emplace({operation.name, interval}, &operation);
            if (!is_new)
                findings.push_back(
                    {.resources = {writer.id},
                     .message = fmt::format("{} has two {} operations with the interval {}", writer.id,
                                            operation.name, format_duration(interval)),
                     .labels = {{operation.span}, {first->second->span}},
                     .failure = "Pacemaker runs neither, so a failure goes unnoticed",
                     .advice = "give each an interval of its own"});
        });
    }
}

} // namespace duplicate_operation
} // namespace

extern const Rule duplicate_operation_rule{
    {"duplicate-operation", "Two operations have one name and one interval", duplicate_operation::page},
    duplicate_operation::check};

} // namespace ocfkit::lint
