// The variables of linux-system-roles' ha_cluster.
#include "role.hpp"

#include "fields.hpp"
#include "formats/pcs/reader.hpp"
#include "syntax/constraint_options.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::ansible {
namespace {

constexpr std::string_view role_prefix = "ha_cluster_";
constexpr std::string_view modelled =
    "resource_primitives resource_groups resource_clones resource_bundles resource_defaults "
    "resource_operation_defaults cluster_properties stonith_levels constraints_location "
    "constraints_colocation constraints_order constraints_ticket node_options quorum sbd_enabled alerts acls";

class RoleReader {
public:
    RoleReader(const Tree& variables, Draft& draft)
        : role_(variables, "", draft), draft_(draft), cluster_(draft.cluster) {}

    void run() {
        read_nodes();
        assign_all(cluster_.properties, role_.first_set("ha_cluster_cluster_properties"), overriding);
        // Pacemaker sets this where it finds sbd running.
        if (const auto* sbd = role_.find("ha_cluster_sbd_enabled");
            sbd != nullptr && truth_of(*sbd) != Truth::no)
            assign(cluster_.properties, {"have-watchdog", "true", sbd->key_span}, overriding);
        read_defaults("ha_cluster_resource_defaults", cluster_.resource_defaults);
        read_defaults("ha_cluster_resource_operation_defaults", cluster_.operation_defaults);
        for (const auto& fields :
             role_.tables("ha_cluster_resource_primitives", "id agent instance_attrs meta_attrs operations "
                                                            "copy_operations_from_agent utilization"))
            read_primitive(fields);
        read_parents();
        draft_.settle();
        for (const auto& fields :
             role_.tables("ha_cluster_stonith_levels",
                          "level target target_pattern target_attribute target_value resource_ids"))
            read_level(fields);
        read_constraints();
        for (const auto& fields : role_.tables("ha_cluster_alerts", ""))
            read_alert(fields);
        if (const auto* acls = role_.find("ha_cluster_acls"))
            draft_.note_unmodelled("access control", acls->key_span, Unmodelled::Needs::access_control);
        note_unshown();
    }

private:
    using Kind = Resource::Kind;

    void read_nodes() {
        const auto nodes = role_.tables("ha_cluster_node_options", "");
        Corosync corosync;
        for (const auto& fields : nodes) {
            const auto name = fields.name("node_name");
            corosync.nodes.push_back(name.id);
            if (fields.find("utilization") != nullptr)
                draft_.note_utilization(fields.span("utilization"));
            // The inventory says which nodes there are. Options for several are taken to be for all.
            draft_.add_node({.name = name.id,
                             .attributes = fields.first_set("attributes"),
                             .is_placeholder = nodes.size() < 2 || has_placeholder(name.id)},
                            {}, name.span);
        }
        const auto quorum = role_.table("ha_cluster_quorum", "options device");
        if (!quorum || cluster_.surroundings.corosync)
            return;
        const auto options = quorum->pairs("options");
        const auto* tie_breaker = find_setting(options, "auto_tie_breaker");
        corosync.breaks_ties = tie_breaker != nullptr && parse_boolean(tie_breaker->value) != false;
        corosync.has_quorum_device = quorum->find("device") != nullptr;
        corosync.is_two_node = nodes.size() == 2 && !corosync.breaks_ties && !corosync.has_quorum_device;
        corosync.span = quorum->span();
        cluster_.surroundings.corosync = std::move(corosync);
    }

    void read_alert(const Fields& fields) {
        const auto receiver = [](const Fields& part, const char* key) {
            const auto target = part.text(key);
            return Alert::Receiver{part.text("id"),
                                   {key, target, part.span(), {}, has_placeholder(target)},
                                   part.first_set("instance_attrs"),
                                   part.first_set("meta_attrs")};
        };
        Alert alert{receiver(fields, "path")};
        for (const auto& recipient : fields.tables("recipients", ""))
            alert.recipients.push_back(receiver(recipient, "value"));
        cluster_.particulars.alerts.push_back(std::move(alert));
    }

    std::optional<Rule> rule_of(const Fields& fields) {
        if (fields.find("rule") == nullptr)
            return std::nullopt;
        const auto text = fields.name("rule");
        if (has_placeholder(text.id))
            return Rule{.kind = Rule::Kind::unknowable, .span = text.span};
        const Word word{text.id, text.span};
        Words words({&word, 1}, draft_);
        return pcs::read_rule(words, draft_);
    }

    void read_defaults(std::string_view variable, SettingSets& sets) {
        const auto defaults = role_.table(variable, "meta_attrs");
        if (!defaults)
            return;
        for (const auto& set : defaults->tables("meta_attrs", "id rule score attrs")) {
            sets.push_back({set.pairs("attrs"), parse_score(set.text("score")).value_or(0), rule_of(set)});
            if (sets.size() > most_settings_in_one_place)
                refuse_many_settings(set.span());
        }
    }

    static Resource resource_of(const Fields& fields, Kind kind, Reference name) {
        Resource resource{.kind = kind, .id = std::move(name.id), .span = name.span};
        assign_all(resource.meta, fields.first_set("meta_attrs"));
        return resource;
    }

    void read_primitive(const Fields& fields) {
        auto resource = resource_of(fields, Kind::primitive, fields.name("id"));
        const auto agent = fields.name("agent").id;
        resource.agent = has_placeholder(agent) ? agent : draft_.agent_named(agent);
        resource.advised_operations = parse_boolean(fields.text("copy_operations_from_agent")) != false;
        resource.advised_monitors = true;
        if (fields.find("utilization") != nullptr)
            draft_.note_utilization(fields.span("utilization"));
        assign_all(resource.parameters, fields.first_set("instance_attrs"));
        for (const auto& operation : fields.tables("operations", "action attrs")) {
            auto options = operation.pairs("attrs");
            std::erase_if(options,
                          [](const Setting& option) { return is_one_of(option.name, "id description"); });
            resource.operations.push_back(
                {operation.name("action").id, std::move(options), {}, operation.span("action")});
        }
        if (is_new(resource))
            draft_.add(std::move(resource));
    }

    void refuse(const std::string& why, std::vector<std::string> subjects, Span where) {
        draft_.note({ParseIssue::Kind::refused, "pcs refuses this: " + why, std::move(subjects), where,
                     "the role fails, and changes no resource"});
    }

    bool is_new(const Resource& resource) {
        const bool is_used = draft_.find(resource.id).has_value();
        if (is_used)
            refuse(fmt::format("the id '{}' is used twice", resource.id), {resource.id}, resource.span);
        return !is_used;
    }

    void check_order(const Order& order) {
        const auto group_of = [&](const ResourceSet& side) {
            const auto id = draft_.find(side.members[0].id);
            return id ? draft_[*id].parent : std::nullopt;
        };
        if (const auto group = order.plain ? group_of(order.sets[0]) : std::nullopt;
            group && draft_[*group].kind == Kind::group && group == group_of(order.sets[1]))
            refuse("it orders two members of one group",
                   {order.sets[0].members[0].id, order.sets[1].members[0].id}, order.span);
    }

    void add_parent(Resource parent, std::vector<Reference> children) {
        if (is_new(parent))
            draft_.promise(draft_.add(std::move(parent)), std::move(children));
    }

    void read_parents() {
        for (const auto& fields : role_.tables("ha_cluster_resource_groups", "id resource_ids meta_attrs")) {
            add_parent(resource_of(fields, Kind::group, fields.name("id")), fields.names("resource_ids"));
            has_untold_members_ = has_untold_members_ || is_scalar(fields.required("resource_ids"));
        }
        for (const auto& fields :
             role_.tables("ha_cluster_resource_clones", "id resource_id promotable meta_attrs")) {
            const auto child = fields.name("resource_id");
            auto clone =
                resource_of(fields, Kind::clone,
                            fields.find("id") != nullptr ? fields.name("id")
                                                         : Reference{child.id + "-clone", child.span});
            if (const auto flag = fields.text("promotable"); !flag.empty() && parse_boolean(flag) != false)
                imply(clone, "promotable", "true");
            add_parent(std::move(clone), {child});
        }
        for (const auto& fields :
             role_.tables("ha_cluster_resource_bundles",
                          "id resource_id container network_options port_map storage_map meta_attrs"))
            read_bundle(fields);
    }

    void read_bundle(const Fields& fields) {
        auto bundle = resource_of(fields, Kind::bundle, fields.name("id"));
        auto options = fields.pairs("network_options");
        if (const auto container = fields.table("container", "type options"))
            std::ranges::move(container->pairs("options"), std::back_inserter(options));
        for (const auto& mapping : fields.list("storage_map"))
            std::ranges::move(fields.pairs_in(mapping.as_list()), std::back_inserter(options));
        std::erase_if(options, [](const Setting& option) { return option.is_unknown; });
        describe_bundle(bundle, options);
        add_parent(std::move(bundle), fields.find("resource_id") != nullptr
                                          ? std::vector{fields.name("resource_id")}
                                          : std::vector<Reference>());
    }

    void read_level(const Fields& fields) {
        FencingLevel level{.target = fields.text("target"),
                           .target_pattern = fields.text("target_pattern"),
                           .index = parse_score(fields.name("level").id).value_or(1),
                           .devices = fields.names("resource_ids"),
                           .span = fields.span("level")};
        if (const auto attribute = fields.text("target_attribute"); !attribute.empty())
            level.target_attribute = {attribute, fields.text("target_value"),
                                      fields.span("target_attribute")};
        cluster_.fencing_levels.push_back(std::move(level));
    }

    /// A key of a plain constraint that names a resource, and the option that its role or action gives.
    struct Side {
        std::string_view key;
        std::string_view qualifier;
        const char* option;
    };

    /// Reads its resources, and returns its options.
    std::vector<Setting> read_members(const Fields& fields, std::initializer_list<Side> sides,
                                      Constraint& constraint) {
        auto options = fields.pairs("options");
        fields.add_option("id", "id", options);
        constraint.span = fields.span();
        const auto* sets = fields.find("resource_sets");
        constraint.plain = sets == nullptr || (sets->kind == Tree::Kind::list && sets->children.empty());
        for (const auto& listed : fields.tables("resource_sets", "resource_ids options")) {
            auto& set = constraint.sets.emplace_back(ResourceSet{.members = listed.names("resource_ids")});
            ConstraintOptions(listed.pairs("options"), draft_).describe(set);
        }
        for (const auto& [key, qualifier, option] :
             constraint.plain ? sides : std::initializer_list<Side>()) {
            const auto side = fields.table(key, fmt::format("id {}", qualifier));
            constraint.sets.push_back({.members = {side ? side->name("id") : fields.name(key)}});
            if (side)
                side->add_option(qualifier, option, options);
        }
        return options;
    }

    void read_constraints() {
        for (const auto& fields : role_.tables("ha_cluster_constraints_order",
                                               "id options resource_sets resource_first resource_then")) {
            auto& order = cluster_.orders.emplace_back();
            auto options = read_members(
                fields,
                {{"resource_first", "action", "first-action"}, {"resource_then", "action", "then-action"}},
                order);
            options.push_back({"then-action", "start", order.span}); // pcs writes it out
            ConstraintOptions(std::move(options), draft_).describe(order);
            check_order(order);
        }
        for (const auto& fields :
             role_.tables("ha_cluster_constraints_colocation",
                          "id options resource_sets resource_follower resource_leader")) {
            auto& colocation = cluster_.colocations.emplace_back();
            auto options = read_members(
                fields,
                {{"resource_follower", "role", "rsc-role"}, {"resource_leader", "role", "with-rsc-role"}},
                colocation);
            ConstraintOptions(std::move(options), draft_).describe(colocation, infinity);
        }
        for (const auto& fields :
             role_.tables("ha_cluster_constraints_ticket", "id options resource_sets resource ticket")) {
            auto& ticket = cluster_.tickets.emplace_back(Constraint{.id = "on a ticket"});
            read_members(fields, {{"resource", "role", "rsc-role"}}, ticket);
        }
        for (const auto& fields :
             role_.tables("ha_cluster_constraints_location", "id options resource node rule"))
            read_location(fields);
    }

    void read_location(const Fields& fields) {
        const auto target = fields.table("resource", "id pattern role");
        Location location{{.span = fields.span()}, target ? target->text("pattern") : ""};
        if (location.pattern.empty())
            location.sets = {{.members = {target ? target->name("id") : fields.name("resource")}}};
        auto options = fields.pairs("options");
        fields.add_option("id", "id", options);
        if (target)
            target->add_option("role", "role", options);
        Preference preference{.rule = rule_of(fields), .score = infinity};
        if (!preference.rule)
            preference.node = fields.name("node").id;
        ConstraintOptions(std::move(options), draft_).describe(location, preference);
        location.preferences.push_back(std::move(preference));
        cluster_.locations.push_back(std::move(location));
    }

    /// Other files may give the variables that this one does not.
    void note_unshown() {
        const auto is_untold = [&](std::string_view name) {
            const auto* value = role_.find(name);
            return value != nullptr && (is_scalar(*value) || std::ranges::any_of(value->children, is_scalar));
        };
        const bool lacks_resources = role_.find("ha_cluster_resource_primitives") == nullptr ||
                                     is_untold("ha_cluster_resource_primitives");
        const bool lacks_parents = has_untold_members_ || is_untold("ha_cluster_resource_groups") ||
                                   is_untold("ha_cluster_resource_clones");
        cluster_.unshown = {.resources = lacks_resources || lacks_parents,
                            .fence_devices = lacks_resources,
                            .constraints = lacks_parents || is_untold("ha_cluster_constraints_order") ||
                                           is_untold("ha_cluster_constraints_colocation"),
                            .properties = cluster_.properties.empty()};
    }

    Fields role_;
    Draft& draft_;
    Cluster& cluster_;
    bool has_untold_members_ = false;
};

} // namespace

Tree role_variables(Variables& variables, Draft& draft) {
    const auto known = split(modelled);
    Tree table;
    for (const auto& name : variables.names()) {
        variables.spend(1);
        auto value = name.starts_with(role_prefix) ? variables.find(name) : Value();
        if (!value || !value->key_span)
            continue;
        const auto rest = name.substr(role_prefix.size());
        if (is_one_of(rest, modelled))
            table.children.emplace_back(std::move(*value)).key = name;
        else if (const auto meant = near_miss(rest, {known.begin(), known.end()}))
            draft.note({ParseIssue::Kind::name,
                        fmt::format("the ha_cluster role has no variable '{}'; did you mean '{}{}'?", name,
                                    role_prefix, *meant),
                        {},
                        value->key_span,
                        "the role ignores it",
                        "",
                        false});
    }
    return table;
}

void read_role(const Tree& variables, Draft& draft) {
    RoleReader(variables, draft).run();
}

} // namespace ocfkit::config::ansible
