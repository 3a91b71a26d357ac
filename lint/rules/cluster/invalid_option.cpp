#include "rule.hpp"
#include "shared_finding.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/config/options.hpp>
#include <ocfkit/schema/ocf.hpp>

#include <algorithm>
#include <cctype>

namespace ocfkit::lint {
namespace {
namespace invalid_option {

constexpr std::string_view page = R"(
A cluster property, a meta-attribute, an option of an operation or one of a fence device's `pcmk_`
parameters has a value that is not of its type. Pacemaker falls back on a default, so a mistyped
`stonith-enabled` or `target-role` does the opposite of what was meant. That is an error, as is a
resource class that does not exist, or a fencing level outside 1 to 9.

A value can also be valid, and not where it stands. These are warnings, since the cluster runs on:

- `on-fail=fence`, `requires=fencing` or `no-quorum-policy=fence` while fencing is off
- `on-fail=stop` or `standby` for a stop, and `on-fail=demote` for what is not about the promoted role
- an interval for an action that cannot recur, such as `start`
- a `target-role` of `Promoted` or `Unpromoted` outside a promotable clone

Wrong:

    property no-quorum-policy=frozen

Right:

    property no-quorum-policy=freeze
)";

using config::Setting;

class Search {
public:
    Search(const Model& model, Findings& findings)
        : structure_(model.structure), findings_(findings),
          is_fencing_off_(structure_.property("stonith-enabled", true) == Truth::no) {}

    void run() {
        const auto& cluster = structure_.cluster;
        visit(cluster.properties, [&](const Setting& setting) {
            if (check_type(config::cluster_properties(), setting, nullptr) &&
                setting.name == "no-quorum-policy" && is_one_of(lower(setting.value), "suicide fence"))
                needs_fencing(setting, nullptr);
        });
        visit(cluster.resource_defaults, [&](const Setting& setting) { check_meta(setting, std::nullopt); });
        visit(cluster.operation_defaults, [&](const Setting& setting) {
            if (check_type(config::operation_options(), setting, nullptr) && setting.name == "on-fail" &&
                same_ignoring_case(setting.value, "fence"))
                needs_fencing(setting, nullptr);
        });
        for (ResourceId id = 0; id < structure_.size(); ++id)
            check_resource(id);
        for (const auto& level : cluster.fencing_levels)
            if (level.index < 1 || level.index > 9)
                findings_.push_back({.message = "a fencing level's index must be from 1 to 9",
                                     .labels = {{level.span}},
                                     .failure = "Pacemaker ignores the level"});
        if (!unfenced_.labels.empty()) {
            unfenced_.message = fmt::format("fencing is off, and yet {} asks for it", first_unfenced_);
            unfenced_.failure = "Pacemaker falls back on a default, and fences nothing";
            unfenced_.advice = "switch fencing on, or remove these settings";
            findings_.push_back(std::move(unfenced_));
        }
    }

private:
    template <class Visit>
    static void visit(const config::SettingSets& sets, Visit visit) {
        for (const auto& set : sets)
            std::ranges::for_each(set.settings, visit);
    }

    void report(Severity severity, const Setting& setting, const Resource* owner, std::string_view fault) {
        auto& finding = findings_.emplace_back(
            Finding{.severity = severity,
                    .message = fmt::format("{} is '{}', {}", setting.name,
                                           mask_embedded_start(setting.value, 200), fault),
                    .labels = {label_of(setting)},
                    .failure = "Pacemaker refuses it, or falls back on a default"});
        if (owner != nullptr) {
            finding.resources = {owner->id};
            finding.message = owner->id + ": " + finding.message;
        }
    }

    /// Whether the value is known, and valid.
    bool check_type(config::Options options, const Setting& setting, const Resource* owner) {
        const auto* option = config::find_option(options, setting.name);
        // "default" is an old way to leave an option unset.
        if (option == nullptr || setting.is_unknown || setting.value.empty() || setting.value == "default")
            return false;
        const auto fault = option->fault_in(setting.value);
        // Pacemaker takes the leading digits of a number or a duration.
        const bool may_be_read = option->type >= config::Option::Type::score &&
                                 option->type <= config::Option::Type::duration &&
                                 std::isdigit(static_cast<unsigned char>(setting.value[0])) != 0;
        if (!fault.empty() && !(may_be_read && setting.value.ends_with(".0")))
            report(error_if(!may_be_read), setting, owner, "and " + fault);
        return fault.empty();
    }

    void needs_fencing(const Setting& setting, const Resource* owner) {
        if (!is_fencing_off_)
            return;
        if (unfenced_.labels.empty())
            first_unfenced_ = setting.name + "=" + setting.value;
        if (owner != nullptr)
            unfenced_.add(*owner, label_of(setting));
        else
            unfenced_.show(label_of(setting));
    }

    void check_meta(const Setting& setting, std::optional<ResourceId> id) {
        const auto* owner = id ? &structure_[*id] : nullptr;
        if (!check_type(config::meta_attributes(), setting, owner))
            return;
        if (setting.name == "requires" && is_one_of(lower(setting.value), "fencing unfencing")) {
            if (id && structure_.is_fence_device(*id) && same_ignoring_case(setting.value, "unfencing"))
                report(Severity::warning, setting, owner, "which a fence device cannot require");
            else
                needs_fencing(setting, owner);
        }
        if (!id || owner->kind == Resource::Kind::resource_template)
            return;
        if (setting.name == "target-role" && !schema::promotion_role(setting.value).empty() &&
            !structure_.is_promotable(*id))
            report(Severity::warning, setting, owner, "which only a promotable clone can be");
        if (setting.name == "container" && !structure_.find(setting.value) &&
            !structure_.cluster.gaps.may_lack_resources)
            report(Severity::warning, setting, owner, "and there is no such resource");
    }

    void check_reaction(const Resource& owner, const config::Operation& operation, const Setting& on_fail) {
        const auto reaction = lower(on_fail.value);
        const auto* role = config::find_setting(operation.options, "role");
        const bool is_about_promotion =
            operation.name == "promote" || (operation.name == "monitor" && role != nullptr &&
                                            schema::promotion_role(role->value) == "Promoted");
        if ((operation.name == "stop" && is_one_of(reaction, "stop standby")) ||
            (reaction == "demote" && !is_about_promotion))
            report(Severity::warning, on_fail, &owner, "which is not allowed for this " + operation.name);
        else if (reaction == "fence")
            needs_fencing(on_fail, &owner);
    }

    void check_operation(const Resource& owner, const config::Operation& operation) {
        for (const auto& option : operation.options) {
            if (option.name == "interval") {
                if (operation.name != "monitor" && option.value != "0" && option.value != "0s" &&
                    is_one_of(operation.name,
                              "start stop promote demote reload-agent migrate_to migrate_from") &&
                    parse_duration(option.value) > Milliseconds())
                    report(Severity::warning, option, &owner,
                           fmt::format("and {} cannot recur", operation.name));
            } else if (option.name != "timeout" && option.name != "start-delay" && // invalid-parameter's
                       check_type(config::operation_options(), option, &owner) && option.name == "on-fail") {
                check_reaction(owner, operation, option);
            }
        }
    }

    void check_class(const Resource& resource) {
        const auto name = std::string_view(resource.agent).substr(0, resource.agent.find(':'));
        if (name.empty() || is_one_of(name, "ocf systemd stonith lsb service") || config::holds_unknown(name))
            return;
        const int last = name == "heartbeat" ? 1 : is_one_of(name, "upstart nagios") ? 2 : 0;
        const auto& version = structure_.pacemaker;
        if (last != 0 && (!version || (*version)[0] <= last))
            return;
        findings_.push_back(
            {.resources = {resource.id},
             .message = fmt::format("{}: {} has no resource class '{}'{}", resource.id,
                                    last != 0 ? pacemaker_named(*version) : "Pacemaker", name,
                                    did_you_mean(name, {"ocf", "systemd", "stonith", "lsb", "service"})),
             .labels = {{resource.span}},
             .failure = "the resource cannot run"});
    }

    void check_resource(ResourceId id) {
        const auto& resource = structure_[id];
        check_class(resource);
        visit(resource.meta, [&](const Setting& setting) { check_meta(setting, id); });
        for (const auto& operation : resource.operations)
            check_operation(resource, operation);
        if (structure_.is_fence_device(id))
            visit(resource.parameters,
                  [&](const Setting& setting) { check_type(config::fence_options(), setting, &resource); });
    }

    const Structure& structure_;
    Findings& findings_;
    bool is_fencing_off_;
    SharedFinding unfenced_; ///< all that asks for fencing while it is off
    std::string first_unfenced_;
};

void check(const Model& model, Findings& findings) {
    if (model.semantics().has_cib())
        Search(model, findings).run();
}

} // namespace invalid_option
} // namespace

extern const Rule invalid_option_rule{
    {"invalid-option", "One of Pacemaker's own options has a value that it cannot use", invalid_option::page},
    invalid_option::check};

} // namespace ocfkit::lint
