// Meta-attributes, as far as no other step reads them.
#include "translation.hpp"

#include <ocfkit/config/options.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

/// Other steps carry these over. Without globally-unique, a node has one copy whatever the limits for a node.
constexpr std::string_view carried_meta =
    "target-role is-managed maintenance resource-stickiness migration-threshold failure-timeout "
    "allow-migrate "
    "ordered collocated interleave notify globally-unique promotable clone-max clone-node-max promoted-max "
    "promoted-node-max master-max master-node-max";

struct MetaDefault {
    std::string_view name;
    std::string_view value;
    std::string_view otherwise;
};

constexpr auto meta_defaults = std::to_array<MetaDefault>({
    {"priority", "0", "no service makes way for another"},
    {"critical", "true", "a service that fails takes its partners along"},
    {"requires", "fencing", "a service always waits for quorum and for fencing"},
    {"multiple-active", "stop_start", "ocf-ha keeps one copy, and stops the others"},
    {"allow-unhealthy-nodes", "false", "ocf-ha has no node health"},
    {"restart-type", "ignore", "it restarts with all that it needs"},
    {"clone-min", "0", "what waits for a clone waits for one copy"},
});

/// Those that it has or inherits. Notes the sets whose rules cannot be evaluated.
std::set<std::string_view> meta_names(const Structure& structure, ResourceTable& resource) {
    std::vector<const config::SettingSets*> lists{&structure.cluster.resource_defaults};
    for (std::optional at = resource.origin; at; at = structure[*at].parent)
        lists.push_back(&structure[*at].meta);
    if (const auto* source = structure.template_of(resource.origin))
        lists.push_back(&source->meta);
    std::set<std::string_view> names;
    for (const auto* sets : lists)
        for (const auto& set : *sets) {
            if (config::evaluate(set.rule, {.agent = structure.agent_of(resource.origin)}) == Truth::unknown)
                resource.lose(set.rule->span, "meta-attributes that a rule switches on");
            for (const auto& setting : set.settings)
                names.insert(setting.name);
        }
    structure.budget.spend(names.size() * names.size() / 64, resource.span);
    return names;
}

void check_option(const Translation& work, const config::Option& option, const Setting& setting,
                  Table& resource) {
    const auto* usual = std::ranges::find(meta_defaults, setting.name, &MetaDefault::name);
    if (const auto fault = option.fault_in(setting.value); !fault.empty())
        resource.lose(setting.span, fmt::format("{}, which {}", shown(setting), fault));
    else if (is_one_of(setting.name, carried_meta) ||
             (shown(setting) == "requires=quorum" && !work.is_fencing_on()))
        return;
    else if (usual == meta_defaults.end())
        resource.lose(setting.span, shown(setting) + ": ocf-ha has no such setting");
    else if (!same_value(setting.value, usual->value))
        resource.lose(setting.span, fmt::format("{}: {}", shown(setting), usual->otherwise));
}

/// The value that all members share, or else the least, which is noted.
template <class Read>
std::optional<std::int64_t> least_of(const Structure& structure, ServiceTable& service, std::string_view name,
                                     Read read) {
    std::set<std::optional<std::int64_t>> values;
    Span span;
    for (const auto& resource : service.resources) {
        const auto* setting = structure.meta(resource.origin, name).plain;
        values.insert(setting != nullptr ? read(*setting) : std::nullopt);
        span = setting != nullptr ? setting->span : span;
    }
    if (values.size() > 1)
        service.lose(
            span, fmt::format("a different {} for each member: the least holds for the whole service", name));
    values.erase(std::nullopt);
    return values.empty() ? std::nullopt : *values.begin();
}

} // namespace

void carry_meta(const Translation& work, ResourceTable& resource) {
    Values passed;
    for (const auto name : meta_names(work.structure, resource)) {
        const auto* setting = work.structure.meta(resource.origin, name).plain;
        if (setting == nullptr || name == "description")
            continue;
        // Agents get both spellings under one name.
        const auto usual = replace_all(std::string(name), "_", "-");
        if (const auto* option = config::find_option(config::meta_attributes(), name))
            check_option(work, *option, *setting, resource);
        else if (config::find_option(config::meta_attributes(), usual) != nullptr ||
                 is_one_of(name, "name timeout interval clone"))
            resource.lose(setting->span,
                          fmt::format("the meta-attribute '{}', which Pacemaker does not read there", name));
        else if (passed.size() == config::most_settings_in_one_place)
            resource.lose(setting->span, "a meta-attribute past the limit of their number");
        else if (can_write(*setting, "a meta-attribute", resource))
            passed.emplace_back(name, setting->value);
    }
    resource.set_values("meta", std::move(passed));
}

void carry_failure_policy(const Translation& work, ServiceTable& service) {
    using namespace std::chrono_literals;
    constexpr Milliseconds longest = 30 * 24h;
    const auto threshold =
        least_of(work.structure, service, "migration-threshold", [&](const Setting& setting) {
            const auto count = config::parse_score(setting.value).value_or(0);
            if (count > highest_count && count < config::infinity)
                service.lose(setting.span,
                             fmt::format("{}: ocf-ha counts to {}", shown(setting), highest_count));
            return count > 0 && count < config::infinity
                       ? std::optional<std::int64_t>(std::min(count, highest_count))
                       : std::nullopt;
        });
    const auto expiry = least_of(work.structure, service, "failure-timeout", [&](const Setting& setting) {
        const auto limit = duration_in(&setting, 1s, longest, service);
        return limit ? std::optional<std::int64_t>(limit->count()) : std::nullopt;
    });
    if (threshold || service.kind != ServiceKind::clone)
        service.set("max_failures", std::to_string(threshold.value_or(0)));
    if (threshold)
        service.set_duration("failure_window", Milliseconds(expiry.value_or(longest.count())));
    if (expiry)
        service.set_duration("error_expiry", Milliseconds(*expiry));
    // Pacemaker tries every node before it gives up.
    if (work.nodes.size() > 2 && service.kind != ServiceKind::clone)
        service.set("max_relocate",
                    std::to_string(std::min<std::size_t>(work.nodes.size() - 1, highest_count)));
}

} // namespace ocfkit::lint::importing
