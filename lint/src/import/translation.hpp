#pragma once

// An import while it is under way. import.cpp calls the steps in the order in which they are declared here.

#include "model/model.hpp"
#include "outline.hpp"

namespace ocfkit::lint::importing {

using config::Setting;

/// Of ocf-ha's counts of tries, and of its priorities.
inline constexpr int highest_count = 1000;

/// A service, or its promoted copy.
struct End {
    std::size_t service = 0;
    bool promoted = false;

    [[nodiscard]] Vertex vertex() const { return static_cast<Vertex>((service * 2) + (promoted ? 1 : 0)); }
};

/// What an order or a colocation asks of two services.
struct Tie {
    End dependent;
    End primary;
    std::string_view id; ///< of its constraint
    Span span;
};

struct Translation {
    explicit Translation(const LintResult& result)
        : input(result), model(*result.model), structure(model.structure), cluster(structure.cluster),
          is_pacemaker(model.semantics().has_cib()), service_of(structure.size()) {}

    const LintResult& input;
    const Model& model;
    const Structure& structure;
    const config::Cluster& cluster;
    bool is_pacemaker;

    Outline outline;
    std::vector<std::size_t> nodes; ///< for each of the outline's, its place in Instances::nodes, or npos
    std::vector<std::optional<std::size_t>> service_of; ///< by leaf; nothing for one that is left out
    std::vector<Tie> together;                          ///< both ends are on one node each
    std::vector<Tie> preconditions;                     ///< the dependent runs only while the primary does
    Names service_names;
    Names rule_names;

    [[nodiscard]] ServiceTable& service(End end) { return outline.services[end.service]; }
    /// Whether it is on one node at a time.
    [[nodiscard]] bool is_single(End end) const {
        const auto kind = outline.services[end.service].kind;
        return kind == ServiceKind::single || (kind == ServiceKind::promotable && end.promoted);
    }
    [[nodiscard]] bool is_fencing_on() const {
        return structure.property("stonith-enabled", true) != Truth::no;
    }
    /// The services that a constraint on this resource is about: of a group that starts in order on one node,
    /// its first or its last.
    [[nodiscard]] std::vector<std::size_t> services_in(ResourceId id, bool last) const;
    RuleTable& add_rule(std::string_view name, Span span, AffinityRule rule);
};

void carry_cluster(Translation& work);
void carry_fencing(Translation& work);
void carry_alerts(Translation& work);
void carry_services(Translation& work);
void carry_ties(Translation& work);
/// Learns from a first draft which orders the profiles imply, and which needs they demand.
void apply_profiles(Translation& work, const Context& context);
void break_loops(Translation& work);
void add_together_rules(Translation& work);
void carry_locations(Translation& work);
void carry_guests(Translation& work);
void keep_dependents_stopped(Translation& work);
/// Gives up what the validator refuses. False if errors remain.
bool make_valid(Translation& work, const Context& context);

// Parts of carry_services.

/// Nothing if ocf-ha cannot run it.
std::optional<ResourceTable> carry_resource(Translation& work, ResourceId id, ServiceTable& service);
void carry_operations(const Translation& work, ResourceTable& resource, const ServiceTable& service);
void carry_meta(const Translation& work, ResourceTable& resource);
void carry_failure_policy(const Translation& work, ServiceTable& service);
void carry_policy(const config::ServicePolicy& policy, ServiceTable& service);
/// Replaces one of rgmanager's agents by the stock one, with its parameters.
void replace_rgmanager_agent(std::string& agent, std::vector<Setting>& parameters, ResourceTable& resource,
                             ServiceTable& service);

/// Adds it, or strengthens the one that is there.
void add_link(ServiceTable& service, Link link);

/// "NAME=VALUE", for an option whose value is no secret.
std::string shown(const Setting& setting);
std::string without_passwords(std::string_view value);
/// Whether it is a password, or holds one.
bool holds_secret(const Setting& setting);
/// Notes why it cannot be written as a plain entry, if that is so.
bool can_write(const Setting& setting, std::string_view what, Table& table);
/// Whether two values of an option mean the same.
bool same_value(std::string_view left, std::string_view right);
/// Where ocf-ha is to find a secret. It also asks for that file.
std::string secret_file(const Setting& setting, std::string_view owner, Table& table);
/// Notes a value that is no duration, or is out of range.
std::optional<Milliseconds> duration_in(const Setting* setting, Milliseconds least, Milliseconds most,
                                        Table& table);

} // namespace ocfkit::lint::importing
