#pragma once

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/config/settings.hpp>

#include <unordered_set>

namespace ocfkit::lint {

using config::Resource;
using config::ResourceId;
using config::Truth;

/// Where rules leave a doubt, each guarantee is worked out twice: for the worst answer, and for the best.
enum class Assumption : std::uint8_t { worst, best };

inline bool holds(Truth truth, Assumption assumption) {
    return truth == Truth::yes || (truth == Truth::unknown && assumption == Assumption::best);
}

/// A constraint's sets, with each name replaced by the resources that it stands for.
using Members = std::vector<std::vector<ResourceId>>;

/// The configuration with its names resolved and its inheritance applied. It knows nothing of agents.
class Structure {
public:
    /// Throws InputError if an id is used twice.
    explicit Structure(const config::Cluster& configuration);

    const config::Cluster& cluster;
    std::optional<config::Version> pacemaker; ///< as the user names it, or as the configuration shows it
    std::vector<Members> orders;              ///< each parallel to the cluster's own list
    std::vector<Members> colocations;
    std::vector<Members> locations;
    std::vector<Members> tickets;

    [[nodiscard]] std::size_t size() const { return cluster.resources.size(); }
    [[nodiscard]] const Resource& operator[](ResourceId id) const { return cluster.resources[id]; }
    [[nodiscard]] std::optional<ResourceId> find(std::string_view id) const;
    /// Whether a resource, template, tag or constraint has this id.
    [[nodiscard]] bool defines(std::string_view id) const;
    [[nodiscard]] bool is_resource_or_tag(std::string_view id) const {
        return by_id_.contains(id) || tags_.contains(id);
    }

    /// Whether a constraint names a resource inside a clone. Pacemaker finds such a name only in a node's
    /// history, so it ignores the constraint when the resource first starts.
    [[nodiscard]] bool names_inside_clone(const config::Constraint& constraint) const {
        return inside_clones_.contains(&constraint);
    }

    /// What runs: a primitive, or a bundle that holds none.
    [[nodiscard]] bool is_leaf(ResourceId id) const;
    [[nodiscard]] std::span<const ResourceId> leaves() const { return leaves_; }
    [[nodiscard]] std::span<const ResourceId> leaves(ResourceId id) const;
    /// The clone or bundle that a resource is, or is in.
    [[nodiscard]] std::optional<ResourceId> clone_of(ResourceId id) const;
    /// The group that a resource is, is in, or clones.
    [[nodiscard]] std::optional<ResourceId> group_of(ResourceId id) const;
    [[nodiscard]] const Resource* template_of(ResourceId id) const;
    [[nodiscard]] const std::string& agent_of(ResourceId id) const;
    /// The name that its agent is told.
    [[nodiscard]] const std::string& instance_name(ResourceId id) const;

    [[nodiscard]] config::Precedence parameter_sets(ResourceId id) const;
    /// A meta-attribute, under its present or its former name.
    [[nodiscard]] config::Winner meta(ResourceId id, std::string_view name) const;
    [[nodiscard]] Truth flag(ResourceId id, std::string_view name, bool otherwise) const;
    [[nodiscard]] std::optional<std::int64_t> number(ResourceId id, std::string_view name) const;
    /// A cluster property. One that Pacemaker 3.0.2 renamed is asked for by its former name.
    [[nodiscard]] config::Winner property(std::string_view name) const;
    [[nodiscard]] Truth property(std::string_view name, bool otherwise) const;
    [[nodiscard]] bool knows_renamed_properties() const { return knows_renamed_properties_; }
    /// Whether it surely has target-role=Stopped.
    [[nodiscard]] bool is_disabled(ResourceId id) const;
    [[nodiscard]] bool is_fence_device(ResourceId id) const { return agent_of(id).starts_with("stonith:"); }
    /// The resource that it is, or is in, and that is in no other.
    [[nodiscard]] ResourceId outermost(ResourceId id) const;
    [[nodiscard]] bool is_promotable(ResourceId id) const { return promotable_[id]; }

    mutable config::ExpansionBudget budget;

private:
    void find_version();
    void index_resources();
    [[nodiscard]] bool find_name_inside_clone(const config::Constraint& constraint) const;
    void expand(const config::Reference& name, std::vector<ResourceId>& into, bool inside_tag = false) const;
    [[nodiscard]] Members resolve(const config::Constraint& constraint) const;
    [[nodiscard]] Members resolve_location(const config::Location& location) const;
    [[nodiscard]] config::Precedence inherited(ResourceId id, config::SettingSets Resource::* sets) const;

    std::unordered_map<std::string_view, ResourceId> by_id_;
    std::unordered_map<std::string_view, const config::Tag*> tags_;
    std::unordered_set<std::string_view> constraint_ids_;
    std::unordered_set<const config::Constraint*> inside_clones_;
    std::unordered_map<ResourceId, std::vector<ResourceId>> derived_; ///< by template
    std::vector<ResourceId> leaves_;
    std::vector<std::uint32_t> leaves_before_; ///< by resource, with one more at the end
    std::vector<bool> promotable_;
    bool knows_renamed_properties_ = true;
};

} // namespace ocfkit::lint
