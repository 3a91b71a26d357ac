#include "rule.hpp"
#include "shared_finding.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/options.hpp>

#include <algorithm>
#include <array>
#include <set>

namespace ocfkit::lint {
namespace {
namespace unknown_option {

constexpr std::string_view page = R"(
Pacemaker accepts any name among its cluster properties, defaults and meta-attributes, and ignores those
that it does not know. So `stonith-enable=false` leaves fencing on, and `resource-stickiness` has no
effect as a cluster property.

This is a warning. Agents and tools keep names of their own in these places, so a name is reported only
if it is close to one of Pacemaker's, or if it belongs somewhere else. It is also reported if it is newer
than the cluster's Pacemaker, as `fencing-enabled` is before 3.0.2.

Wrong:

    property no-quorum-polcy=freeze

Right:

    property no-quorum-policy=freeze
)";

using config::Setting;

struct Place {
    std::string_view noun;
    config::Options options;
    std::string_view home;
    std::vector<std::string> names = config::names_of(options);
};

class Search {
public:
    Search(const Model& model, Findings& findings) : model_(model), findings_(findings) {}

    void run() {
        const auto& cluster = model_.structure.cluster;
        for (const auto& set : cluster.properties)
            for (const auto& setting : set.settings)
                // Agents keep their state in sets of their own.
                check_property(setting, set.score > config::infinity);
        // crm's `xml` gives one set as both kinds of defaults.
        std::set<std::pair<const Source*, std::uint32_t>> of_operations;
        for (const auto& set : cluster.operation_defaults)
            for (const auto& setting : set.settings)
                of_operations.emplace(setting.span.source, setting.span.offset);
        for (const auto& set : cluster.resource_defaults)
            for (const auto& setting : set.settings)
                if (of_operations.erase({setting.span.source, setting.span.offset}) == 0)
                    check_name(setting, meta_, std::nullopt, true);
        for (const auto& set : cluster.operation_defaults)
            for (const auto& setting : set.settings)
                if (of_operations.contains({setting.span.source, setting.span.offset}))
                    check_name(setting, operation_, std::nullopt, true);
        for (ResourceId id = 0; id < model_.structure.size(); ++id)
            for (const auto& set : model_.structure[id].meta)
                for (const auto& setting : set.settings)
                    check_meta(setting, id);
    }

private:
    void report(const Setting& setting, std::optional<ResourceId> owner, const std::string& message) {
        auto& finding = findings_.emplace_back(
            Finding{.severity = Severity::warning,
                    .message = message,
                    .labels = {{setting.span, "", setting.value_span, is_secret_name(setting.name)}},
                    .failure = "Pacemaker ignores it, and keeps its default"});
        if (owner) {
            finding.resources = {model_.structure[*owner].id};
            finding.message = finding.resources[0] + ": " + message;
        }
    }

    void check_name(const Setting& setting, const Place& place, std::optional<ResourceId> owner,
                    bool guesses) {
        const auto& name = setting.name;
        if (config::find_option(place.options, name) != nullptr || name == "description")
            return;
        const auto is_at_home = [&](const Place* other) {
            return config::find_option(other->options, name) != nullptr;
        };
        const std::array others{&meta_, &property_, &operation_};
        if (const auto* const* home = std::ranges::find_if(others, is_at_home); home != others.end()) {
            if (guesses && !is_one_of(name, "name depth OCF_CHECK_LEVEL"))
                report(setting, owner,
                       fmt::format("'{}' is no {}; it belongs {}", name, place.noun, (*home)->home));
        } else if (!near_miss(name, place.names)) {
            // unknown-parameter reports a near miss among a resource's meta-attributes.
            if (guesses && name.size() > 5 && closest(name, place.names))
                report(setting, owner, misspelt(setting, place));
        } else if (!owner && !is_old_spelling(name, place)) {
            report(setting, owner, misspelt(setting, place));
        }
    }

    static std::string misspelt(const Setting& setting, const Place& place) {
        return fmt::format("there is no {} '{}'{}", place.noun, setting.name,
                           did_you_mean(setting.name, place.names));
    }

    /// Pacemaker 1 took underscores in the names of properties.
    [[nodiscard]] bool is_old_spelling(const std::string& name, const Place& place) const {
        const auto& version = model_.structure.pacemaker;
        return &place == &property_ && version && (*version)[0] < 2 &&
               config::find_option(place.options, replace_all(name, "_", "-")) != nullptr;
    }

    void check_property(const Setting& setting, bool guesses) {
        const auto& structure = model_.structure;
        const auto* option = config::find_option(property_.options, setting.name);
        if (option == nullptr || option->name == setting.name || structure.knows_renamed_properties()) {
            check_name(setting, property_, std::nullopt, guesses);
        } else if (too_new_) {
            findings_[*too_new_].labels.push_back(
                label_of(setting, fmt::format("and this is {}", option->name)));
        } else {
            too_new_ = findings_.size();
            report(setting, std::nullopt,
                   fmt::format("{} has no property '{}'; before 3.0.2 it is '{}'",
                               pacemaker_named(*structure.pacemaker), setting.name, option->name));
            findings_.back().advice =
                "use the former name, or name a later release with --for pacemaker=VERSION";
        }
    }

    void check_meta(const Setting& setting, ResourceId id) {
        if (config::find_option(meta_.options, setting.name) != nullptr)
            return;
        const auto& structure = model_.structure;
        const auto* agent = model_.instances.agent(id);
        const auto is_given = [&](const Variant& variant) {
            return variant.parameter(setting.name) != nullptr;
        };
        const bool is_parameter = structure.is_fence_device(id)
                                      ? setting.name.starts_with("pcmk_")
                                      : agent != nullptr && agent->declares(setting.name);
        if (!is_parameter)
            check_name(setting, meta_, id, true);
        else if (std::ranges::none_of(model_.instances.variants(id), is_given))
            report(setting, id,
                   fmt::format("'{}' is no meta-attribute; it belongs among the parameters", setting.name));
    }

    const Model& model_;
    Findings& findings_;
    std::optional<std::size_t> too_new_; ///< the one finding about names that this version lacks
    const Place property_{"cluster property", config::cluster_properties(), "among the cluster properties"};
    const Place meta_{"meta-attribute", config::meta_attributes(),
                      "among the resource defaults, or a resource's meta-attributes"};
    const Place operation_{"option of operations", config::operation_options(),
                           "among the operation defaults, or on an operation"};
};

void check(const Model& model, Findings& findings) {
    if (model.semantics().has_cib())
        Search(model, findings).run();
}

} // namespace unknown_option
} // namespace

extern const Rule unknown_option_rule{
    {"unknown-option", "One of Pacemaker's own options is misspelt or misplaced", unknown_option::page},
    unknown_option::check};

} // namespace ocfkit::lint
