#include "rule.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace short_timeout {

using config::Operation;

constexpr std::string_view page = R"(
An operation's time-out is shorter than the least that the agent's metadata advises. Pacemaker does
not take that advice by itself: an operation without a time-out gets the one in `op_defaults`, or 20s.
An action that is killed at its time-out counts as failed, and a failed stop fences the node. This is
a warning.

Wrong: a Filesystem resource with no `stop` operation, and no default time-out.

Right:

    <op id="fs-stop" name="stop" interval="0s" timeout="60s"/>
)";

constexpr Milliseconds pacemakers_default{20'000};

class Timeouts {
public:
    explicit Timeouts(const Model& model) : model_(model) {
        config::append_by_precedence(defaults_, model.structure.cluster.operation_defaults);
    }

    void check(ResourceId id, const schema::Metadata& metadata, Findings& findings) const {
        static const std::vector<Operation> always_run{{"start"}, {"stop"}};
        const auto& resource = model_.structure[id];
        const auto* source = model_.structure.template_of(id);
        std::vector<std::string_view> overridden;
        std::vector<std::string> short_ones;
        std::vector<Label> labels;
        for (const auto* operations :
             {&resource.operations, source != nullptr ? &source->operations : nullptr,
              resource.advised_operations ? nullptr : &always_run}) {
            if (operations == nullptr)
                continue;
            const auto stronger = std::ssize(overridden);
            for (const auto& operation : *operations) {
                if (std::count(overridden.begin(), overridden.begin() + stronger, operation.name) != 0)
                    continue;
                overridden.emplace_back(operation.name);
                const auto* role = config::find_setting(operation.options, "role");
                const auto advised = metadata.advised_timeout(
                    operation.name, 0, role != nullptr ? schema::promotion_role(role->value) : "");
                const auto actual = timeout_of(id, operation);
                if (!advised || !actual || *actual >= *advised)
                    continue;
                short_ones.push_back(fmt::format("{} {} (advised: {})", operation.name,
                                                 format_duration(*actual), format_duration(*advised)));
                if (operation.span)
                    labels.push_back({operation.span});
            }
        }
        if (short_ones.empty())
            return;
        labels.insert(labels.begin(), {resource.span});
        findings.push_back(
            {.severity = Severity::warning,
             .resources = {resource.id},
             .message = fmt::format("{} has short time-outs: {}", resource.id, enumerate(short_ones)),
             .labels = std::move(labels)});
    }

private:
    [[nodiscard]] std::optional<Milliseconds> timeout_of(ResourceId id, const Operation& operation) const {
        const auto* setting = config::find_setting(operation.options, "timeout");
        if (setting == nullptr)
            setting = config::find_winner(defaults_, "timeout",
                                          {.agent = model_.structure.agent_of(id), .operation = &operation})
                          .ruled;
        return setting != nullptr ? parse_duration(setting->value) : pacemakers_default;
    }

    const Model& model_;
    config::Precedence defaults_;
};

void check(const Model& model, Findings& findings) {
    const Timeouts timeouts(model);
    for (const auto id : model.structure.leaves())
        if (const auto* agent = model.instances.agent(id); agent != nullptr && agent->metadata)
            timeouts.check(id, *agent->metadata, findings);
}

} // namespace short_timeout
} // namespace

extern const Rule short_timeout_rule{
    {"short-timeout", "A time-out is shorter than the agent advises", short_timeout::page},
    short_timeout::check};

} // namespace ocfkit::lint
