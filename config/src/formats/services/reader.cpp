#include "reader.hpp"

#include "tables.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config {

std::optional<std::size_t> ServiceFile::find_service(std::string_view name) const {
    const auto found = std::ranges::lower_bound(services, name, std::less<>(), &Service::name);
    if (found == services.end() || found->name != name)
        return std::nullopt;
    return static_cast<std::size_t>(found - services.begin());
}

namespace services {
namespace {

constexpr std::size_t most_suggestions = 50;

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), &Named::name);
    return names;
}

/// A resource goes by its own name, unless another has the same.
void qualify_shared_names(Reading& reading) {
    auto& resources = reading.draft.cluster.resources;
    TextMap<std::size_t> uses;
    for (const auto& resource : resources)
        if (resource.kind == Resource::Kind::primitive)
            ++uses[resource.id];
    for (ResourceId id = 0; id < resources.size(); ++id)
        if (resources[id].kind == Resource::Kind::primitive && uses[resources[id].id] > 1)
            resources[id].id = reading.file.memberships[id].full_name;
}

/// Agents name their state files and promotion scores after the instance, so two would share them.
void check_instance_names(const Reading& reading) {
    const auto& memberships = reading.file.memberships;
    std::unordered_map<std::string_view, const Membership*> owners;
    for (ResourceId id = 0; id < memberships.size(); ++id) {
        if (reading.draft.cluster.resources[id].kind != Resource::Kind::primitive)
            continue;
        const auto& own = memberships[id];
        if (const auto [other, is_new] = owners.emplace(own.instance_name(), &own); !is_new)
            throw InputError((own.instance ? own.instance : other->second->instance)->span,
                             fmt::format("{} and {} have the same instance name, '{}'",
                                         other->second->full_name, own.full_name, own.instance_name()));
    }
}

/// Agents check how many copies their clone has.
void count_copies(Reading& reading) {
    for (const auto& rule : reading.draft.cluster.affinity_rules)
        for (const auto& name : rule.services)
            if (const auto at = reading.file.find_service(name);
                at && rule.strict && reading.file.services[*at].kind != ServiceKind::single)
                imply(reading.draft[reading.file.services[*at].whole], "clone-max",
                      std::to_string(rule.nodes.size()));
}

} // namespace

void Reading::note_unknown(const std::string& user, const Reference& name, std::string_view what,
                           const std::function<std::vector<std::string>()>& known) {
    const auto hint =
        draft.cluster.parse_issues.size() < most_suggestions ? did_you_mean(name.id, known()) : "";
    draft.note({ParseIssue::Kind::reference,
                fmt::format("{} names '{}', and there is no such {}{}", user, name.id, what, hint),
                {name.id},
                name.span,
                "ocf-ha refuses the configuration"});
}

std::optional<std::size_t> Reading::service_named(const std::string& user, const Reference& name) {
    const auto found = file.find_service(name.id);
    if (!found)
        note_unknown(user, name, "service", [this] { return names_of(file.services); });
    return found;
}

NodeSettings* Reading::node_named(const std::string& user, const Reference& name) {
    const auto found = std::ranges::lower_bound(file.nodes, name.id, {}, &NodeSettings::name);
    if (found != file.nodes.end() && found->name == name.id)
        return &*found;
    note_unknown(user, name, "node in [cluster] nodes", [this] { return names_of(file.nodes); });
    return nullptr;
}

void read(const Source& source, Draft& draft) {
    if (draft.cluster.sources.size() > 1)
        throw InputError(source.name(), 0,
                         "ocf-ha's configuration is one file, and cannot be read with others");
    const auto root = parse_toml(source);
    root.check_version();
    root.allow_only("version cluster node service rule alert");
    Reading reading{draft};
    read_cluster_table(root, reading);
    read_node_tables(root, reading);
    read_service_tables(root, reading);
    read_rule_tables(root, reading);
    read_alert_tables(root, reading);
    check_instance_names(reading);
    qualify_shared_names(reading);
    count_copies(reading);
    draft.cluster.service_file = std::make_shared<const ServiceFile>(std::move(reading.file));
}

} // namespace services
} // namespace ocfkit::config
