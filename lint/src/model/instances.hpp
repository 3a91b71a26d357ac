#pragma once

#include "node_set.hpp"
#include "structure.hpp"

#include <ocfkit/lint/lint.hpp>
#include <ocfkit/profiles/instance.hpp>
#include <ocfkit/profiles/unit_file.hpp>

#include <map>

namespace ocfkit::lint {

/// A resource under one set of parameters. Rules can give it several.
struct Variant {
    std::vector<const config::Setting*> parameters; ///< the winners, one for each name
    NodeSet nodes;                                  ///< where they apply
    Span doubt;                                     ///< the rule that makes it unsure whether they do
    profiles::Instance instance;

    [[nodiscard]] const config::Setting* parameter(std::string_view name) const;
};

/// The cluster's nodes, and what the profiles make of each of its leaves.
class Instances {
public:
    Instances(const Structure& structure, const Context& context);

    /// With remote and guest nodes. If the configuration lists none: those it names, and two placeholders.
    [[nodiscard]] const std::vector<config::Node>& nodes() const { return nodes_; }
    [[nodiscard]] bool nodes_are_listed() const;
    /// The nodes of the smallest cluster that the configuration could be for, which has at least two.
    [[nodiscard]] NodeSet fewest_nodes() const;
    [[nodiscard]] std::optional<std::size_t> node_named(std::string_view name) const;
    [[nodiscard]] config::RuleContext context_on(std::size_t node) const;
    /// Whether a managed resource sets this node attribute, so that it changes as the cluster runs.
    [[nodiscard]] bool is_managed_attribute(std::string_view name) const {
        return managed_attributes_.contains(name);
    }

    /// Null unless it is an OCF primitive, or a systemd unit or init script.
    [[nodiscard]] const profiles::Agent* agent(ResourceId id) const { return agents_[id]; }
    [[nodiscard]] const std::vector<Variant>& variants(ResourceId id) const { return variants_[id]; }

    /// For each systemd unit that was looked for, its file, or nothing if this host has none.
    [[nodiscard]] const std::map<ResourceId, std::optional<profiles::UnitFile>>& unit_files() const {
        return unit_files_;
    }

    /// How many copies can run, or be promoted, at once.
    [[nodiscard]] std::int64_t copies(ResourceId id, bool promoted = false) const;
    /// Shows a setting, with its value masked if that is secret.
    [[nodiscard]] Label label(ResourceId id, const config::Setting& setting, std::string text) const;
    /// Shows the setting that an item came from, or else the resource.
    [[nodiscard]] Label label(ResourceId id, const Variant& variant, const profiles::Item& item,
                              std::string text) const;
    /// An item's text, masked if it came from a secret.
    [[nodiscard]] std::string shown(ResourceId id, const profiles::Item& item) const;

private:
    void add_node(config::Node node, Span where);
    void find_nodes();
    [[nodiscard]] std::vector<Variant> choose_parameters(ResourceId id) const;
    void apply_profile(ResourceId id, const Facts& facts, Variant& variant) const;

    const Structure& structure_;
    bool fencing_;
    TextMap<std::shared_ptr<const profiles::Agent>> known_agents_;
    std::vector<const profiles::Agent*> agents_;
    std::vector<std::vector<Variant>> variants_;
    std::map<ResourceId, std::optional<profiles::UnitFile>> unit_files_;
    std::vector<config::Node> nodes_;
    TextMap<std::size_t> node_indices_;
    std::unordered_set<std::string_view> shown_attributes_;
    std::unordered_set<std::string_view> managed_attributes_;
};

} // namespace ocfkit::lint
