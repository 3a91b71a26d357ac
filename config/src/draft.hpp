#pragma once

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/read.hpp>

#include <map>
#include <unordered_set>
#include <utility>

namespace ocfkit::config {

/// The score of a set that no other can overrule.
inline constexpr int overriding = infinity + 1;

/// A statement that its tool would not take. A reader of commands notes it, and goes on.
class Refusal : public InputError {
public:
    Refusal(Span where, std::string why, bool clashes = false)
        : InputError(where, std::move(why)), span(where), is_clash(clashes) {}

    Span span;
    bool is_clash; ///< as a ParseIssue's
};

/// A cluster while it is being read. Later inputs, and later lines of a script, change what earlier ones
/// made.
class Draft {
public:
    explicit Draft(const ReadOptions& options) : options_(options) {}

    Cluster cluster;
    ExpansionBudget budget;
    /// The CIB files and shadows that scripts work on, each with what is wrong if no later command applies
    /// it.
    std::map<std::string, std::optional<ParseIssue>> staged;

    [[nodiscard]] const ReadOptions& options() const { return options_; }
    Resource& operator[](ResourceId id) { return cluster.resources[id]; }
    std::optional<ResourceId> find(std::string_view id);
    // For the commands of a script, which fail if they name what is not there yet. These note that.
    std::optional<ResourceId> existing(const Reference& name);
    /// The same for a command that only changes the resource, and so fits a cluster that has it from before.
    std::optional<ResourceId> to_change(const Reference& name);
    bool names_exist(const Constraint& constraint);
    void note_missing(const Reference& name);
    /// Whether a name may stand for a resource that is there, or was meant to be, although it cannot be
    /// found.
    bool may_exist(const std::string& name) const;
    /// Remembers that the command which would have made this id was refused, so that its uses are no new
    /// faults.
    void lose(const std::string& id);
    /// Remembers that these are tied to something in a way that is unknown.
    void unsettle(std::span<const Reference> names);
    bool has_constraint(std::string_view id, Span where);
    bool has_tag(std::string_view id) const { return tags_.contains(id); }
    /// CLASS:PROVIDER:TYPE, or CLASS:TYPE, for a name that may leave out its class or provider.
    const std::string& agent_named(const std::string& written);

    ResourceId add(Resource resource);
    void add(Tag tag);
    /// Adds to the node of this name, if there is one already.
    void add_node(Node node, const SettingSets& attributes, Span where);
    void note(ParseIssue issue);
    /// Notes that `tool` refuses to make a resource, since its id is in use.
    void note_taken(std::string_view tool, const Resource& wanted);
    void note_dangling(const Reference& id_ref);
    /// Notes, once for each, a variable whose value is used and not known.
    void note_unknown(const std::string& variable, Span where);
    void note_unmodelled(std::string what, Span where, Unmodelled::Needs needs = Unmodelled::Needs::nothing);
    void note_utilization(Span where);
    void note_alert_filter(Span where);
    /// Notes an option of a colocation, if the model has no place for it.
    void note_constraint_option(std::string_view name, std::string_view value, Span where);
    /// Appends a set's settings where the model has no place for its rule.
    void flatten(SettingSet set, std::vector<Setting>& into);
    void remove_alert(std::string_view id, Span where);
    /// Proposes a place for further constraints. One among constraints, or in a script, beats one that is
    /// not.
    void offer(InsertionPoint insertion_point, bool is_apt);

    /// Moves a resource into `parent`, beside one of its children or else to the end. Throws Refusal if it
    /// cannot stand there.
    void adopt(ResourceId parent, ResourceId child, Span where, std::optional<ResourceId> beside = {},
               bool after = false);
    /// Gives `parent` these children once they all exist, which may be in a later input.
    void promise(ResourceId parent, std::vector<Reference> children);
    /// Keeps the promises that can be kept by now.
    void settle();
    /// Takes a resource out of its parent. A group or clone that is left empty is removed.
    void release(ResourceId child);
    /// Removes a resource and every mention of it. Its children stay, without a parent.
    void remove(ResourceId id);
    /// Forgets one of two definitions of a resource. Mentions of it stay.
    void supersede(ResourceId old, ResourceId by);
    /// Removes the constraint or tag of this id. False if there is none.
    bool remove_other(std::string_view id, Span where);
    /// Changes the name wherever a constraint or tag gives it. An empty `to` removes those mentions.
    void redirect(const std::string& from, const std::string& to, Span where);
    void rename(ResourceId id, const std::string& to, Span where);
    /// Forgets all but the nodes.
    void erase();

    Cluster finish() &&;

private:
    /// Past this many ids with an unknown part, any name may be one of them.
    static constexpr std::size_t most_unknown_ids = 64;

    struct Promise {
        ResourceId parent;
        std::vector<Reference> children;
    };

    void keep(const Promise& promise);
    void detach(ResourceId child);
    void put_in_order();
    void drop_unsettled_constraints();

    const ReadOptions& options_;
    TextMap<ResourceId> by_id_; ///< filled on demand: a lone CIB never needs it
    std::size_t indexed_ = 0;
    TextMap<bool> tags_;
    TextMap<std::size_t> nodes_;
    TextMap<std::string> agents_;
    std::vector<std::string> known_agents_;
    std::vector<Promise> promises_;
    std::unordered_set<std::string> unknown_variables_;
    std::unordered_set<std::string> lost_;
    std::vector<std::string> unknown_ids_;
    bool rearranged_ = false;
    bool insertion_point_is_apt_ = false;
};

/// Sets or replaces a value in the set of this score that has no rule. An empty value removes the setting.
void assign(SettingSets& sets, Setting setting, int score = 0);
void assign_all(SettingSets& sets, std::vector<Setting> settings, int score = 0);
/// What a copy counts towards the expansion budget.
std::size_t weight_of(const Rule& rule);
std::size_t weight_of(const SettingSet& set);
/// Adds a meta-attribute that a resource's form implies, and that no set can overrule.
void imply(Resource& resource, const std::string& name, std::string value);
/// Applies the options of a bundle's container, network and storage mappings.
void describe_bundle(Resource& bundle, const std::vector<Setting>& options);
std::vector<Reference> members_of(const Constraint& constraint);
/// Takes a name out of a constraint. True if nothing is left of the constraint then.
bool drop_member(Constraint& constraint, std::string_view id);

template <class Kind>
void drop_mentions(std::vector<Kind>& constraints, std::string_view id) {
    for (auto& constraint : constraints)
        if (drop_member(constraint, id))
            constraint.span = {};
    std::erase_if(constraints, [](const Constraint& constraint) { return !constraint.span; });
}

[[noreturn]] void refuse_many_settings(Span where);

} // namespace ocfkit::config
