#include "rule.hpp"

#include <ocfkit/base/secrets.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace set_twice {

constexpr std::string_view page = R"(
Two sets of equal score, and with no rule, give one name different values; or one set has the name
twice. Pacemaker silently takes one, and which one can change with its version. Whoever edits the other
sees no effect. It often happens to `resource-stickiness`, which some distributions put into a set of
their own.

This is a warning. It covers cluster properties, the defaults of resources and operations, and each
resource's parameters and meta-attributes.

Wrong:

    rsc_defaults build-resource-defaults: resource-stickiness=1
    rsc_defaults rsc-options: resource-stickiness=1000

Right: keep one of them, or give the sets different scores.
)";

using config::Setting;

class Search {
public:
    Search(const Model& model, Findings& findings) : model_(model), findings_(findings) {}

    /// `owner` is empty for the cluster's own sets. In those of its properties, a score is rarely meant.
    void check(const config::SettingSets& sets, std::optional<ResourceId> owner, bool by_score = true) {
        entries_.clear();
        for (const auto& set : sets)
            for (const auto& setting : set.settings)
                if (!set.rule && !setting.is_unknown)
                    entries_.emplace_back(setting.name,
                                          by_score || set.score <= config::infinity ? set.score : 0,
                                          entries_.size(), &setting);
        std::ranges::sort(entries_);
        std::string_view reported;
        for (std::size_t at = 1; at < entries_.size(); ++at) {
            const auto& [name, score, place, one] = entries_[at - 1];
            const auto& [next_name, next_score, next_place, other] = entries_[at];
            if (name == next_name && score == next_score && name != reported && differ(*one, *other)) {
                reported = name;
                report(*one, *other, owner);
            }
        }
    }

private:
    static bool differ(const Setting& one, const Setting& other) {
        const auto flag = config::parse_boolean(one.value);
        return one.value != other.value && (!flag || flag != config::parse_boolean(other.value));
    }

    void report(const Setting& one, const Setting& other, std::optional<ResourceId> owner) {
        const auto label = [&](const Setting& setting) {
            return owner ? model_.instances.label(*owner, setting, "")
                         : Label{setting.span, "", setting.value_span, is_secret_name(setting.name)};
        };
        auto& finding = findings_.emplace_back(
            Finding{.severity = Severity::warning,
                    .message = fmt::format("{} is set twice, with different values", one.name),
                    .labels = {label(other), label(one)},
                    .failure = "Pacemaker silently ignores one of them",
                    .advice = "remove one"});
        if (owner) {
            finding.resources = {model_.structure[*owner].id};
            finding.message = finding.resources[0] + ": " + finding.message;
        }
    }

    const Model& model_;
    Findings& findings_;
    std::vector<std::tuple<std::string_view, int, std::size_t, const Setting*>> entries_;
};

void check(const Model& model, Findings& findings) {
    if (!model.semantics().has_cib())
        return;
    const auto& cluster = model.structure.cluster;
    Search search(model, findings);
    search.check(cluster.properties, std::nullopt, false);
    search.check(cluster.resource_defaults, std::nullopt);
    search.check(cluster.operation_defaults, std::nullopt);
    for (ResourceId id = 0; id < model.structure.size(); ++id) {
        search.check(model.structure[id].parameters, id);
        search.check(model.structure[id].meta, id);
    }
}

} // namespace set_twice
} // namespace

extern const Rule set_twice_rule{
    {"set-twice", "One name has two values, and nothing ranks them", set_twice::page}, set_twice::check};

} // namespace ocfkit::lint
