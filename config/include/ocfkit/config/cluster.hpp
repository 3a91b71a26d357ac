#pragma once

// A cluster's configuration as it was written, whatever the format. Nothing here is judged yet.

#include <ocfkit/base/source.hpp>
#include <ocfkit/config/particulars.hpp>
#include <ocfkit/config/surroundings.hpp>
#include <ocfkit/config/versions.hpp>
#include <ocfkit/config/workload.hpp>
#include <ocfkit/deployment/affinity.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ocfkit::config {

inline constexpr int infinity = 1'000'000;

/// The language that something is written in. Only what makes edits asks.
enum class Dialect : std::uint8_t { none, cib, crm, pcs };

/// An index into Cluster::resources.
using ResourceId = std::uint32_t;

/// Whether an id or a node's name has a part that only a run could tell, as "fence-${node}" has.
inline bool holds_unknown(std::string_view name) {
    return name.find_first_of("${") != std::string_view::npos;
}

/// A name that should stand for a resource, template or tag.
struct Reference {
    std::string id;
    Span span;
};

/// A rule, or one expression inside it.
struct Rule {
    enum class Kind : std::uint8_t { all_of, any_of, attribute, agent, operation, unknowable };

    Kind kind = Kind::all_of;
    std::string subject;    ///< the node attribute, the operation's name, or CLASS:PROVIDER:TYPE with gaps
    std::string comparison; ///< eq, ne, lt, lte, gt, gte, defined or not_defined
    std::string value;      ///< for an operation, its interval
    std::string value_type;
    std::vector<Rule> parts;
    Span span;
};

struct SettingSet {
    std::vector<Setting> settings;
    int score = 0;
    std::optional<Rule> rule;
    std::string id; ///< of one that crm keeps beside the usual set of its kind; else empty
};

using SettingSets = std::vector<SettingSet>;

struct Operation {
    std::string name;
    std::vector<Setting> options;
    std::vector<Setting> parameters;
    Span span;
};

struct Resource {
    enum class Kind : std::uint8_t { primitive, group, clone, bundle, resource_template };

    Kind kind = Kind::primitive;
    std::string id;
    std::string agent; ///< "ocf:heartbeat:IPaddr2" or "systemd:nginx"; empty if a template gives it
    std::optional<Reference> from_template;
    std::optional<ResourceId> parent;
    std::vector<ResourceId> children;
    SettingSets parameters;
    SettingSets meta;
    std::vector<Operation> operations;
    std::vector<Setting> host_paths;      ///< what a bundle maps into its containers
    std::optional<Setting> first_address; ///< of a bundle's containers
    std::optional<Setting> mount_point;   ///< of one that is no OCF resource, and is known to mount there
    bool id_is_local = false;             ///< nothing refers to its id, and others may have the same
    bool advised_operations = false;      ///< those that are not written get the agent's advised time-outs
    Span span;
    Span listed_at;               ///< the word that gives it its place in a group, if it is not defined there
    std::vector<Setting> secrets; ///< further parameters, each with the file that holds its value
    bool advised_monitors = false; ///< its tool adds the agent's advised monitors, or else one of its own
};

struct Tag {
    std::string id;
    std::vector<Reference> members;
    Span span;
};

struct Node {
    std::string name;
    std::string id;
    std::string kind = "cluster"; ///< or remote, or container
    std::vector<Setting> attributes;
    bool is_placeholder = false; ///< only mentioned, or made up: the configuration does not list its nodes
};

enum class Role : std::uint8_t { any, promoted, unpromoted, stopped };
enum class Action : std::uint8_t { start, promote, demote, stop };
enum class OrderKind : std::uint8_t { mandatory, optional, serialize };

/// One side of a plain constraint is a set of one that is not sequential.
struct ResourceSet {
    std::vector<Reference> members;
    bool sequential = false;
    bool require_all = true;
    bool earlier_follow_later = false; ///< ordering="listed"
    Role role = Role::any;
    Action action = Action::start;
    bool action_implied = false; ///< then-action was left out
    std::optional<OrderKind> kind;
    std::optional<int> score;
    bool sequential_implied = false; ///< the attribute was left out
};

struct Constraint {
    std::string id;
    std::vector<ResourceSet> sets;
    std::optional<Rule> lifetime;
    Span span;
    Dialect dialect = Dialect::none;
    bool plain = true; ///< not written with sets
};

/// Earlier sets act first.
struct Order : Constraint {
    OrderKind kind = OrderKind::mandatory;
    bool symmetrical = true;
};

/// Earlier sets follow later ones.
struct Colocation : Constraint {
    int score = 0;
    std::string node_attribute;
};

struct Preference {
    std::string node; ///< or else the rule chooses nodes
    std::optional<Rule> rule;
    int score = 0;
    std::string score_attribute;
    Role role = Role::any;
};

struct Location : Constraint {
    enum class Discovery : std::uint8_t { always, never, exclusive };

    std::string pattern;
    std::vector<Preference> preferences;
    Discovery discovery = Discovery::always;
};

/// One level of a fencing topology. All of its devices must succeed.
struct FencingLevel {
    std::string target; ///< a node's name; empty with a pattern or an attribute, or for every node
    std::string target_pattern;
    std::optional<Setting> target_attribute;
    int index = 1;
    std::vector<Reference> devices;
    Span span;
};

/// Something that the reader passed over: a word that the format does not allow, a name that stands for
/// nothing, a command that its tool would refuse or never apply, or a construct or value that cannot be
/// known.
struct ParseIssue {
    enum class Kind : std::uint8_t {
        name,
        value,
        role,
        reference,
        refused,
        unfollowed,
        missing,
        unknown,
        unapplied,
        continuation
    };

    Kind kind = Kind::value;
    std::string message;
    std::vector<std::string> resources;
    Span span;
    std::string failure; ///< what comes of it, if that is not what the rule would say
    std::string advice;
    bool is_certain = true;
    bool is_clash = false; ///< the command is sound, but not for the state that the cluster is in by then
};

/// What the cluster may hold beyond what was read. Each gap has its parse issue.
struct Gaps {
    bool may_lack_resources = false;
    bool may_lack_ties = false; ///< between any two resources
    std::vector<std::string>
        unsettled;                   ///< resources that a command ties to something, in a way that is unknown
    std::vector<std::string> untied; ///< those that a refused command was to tie to each other
};

/// Something about a resource that another version of the tool would have made otherwise.
struct VersionNote {
    std::string resource;
    std::vector<std::string> topics; ///< the settings and operations that it is about
    std::string text;
    bool is_doubtful = false; ///< no version was named, and those in use differ
};

/// Where a further constraint can be written.
struct InsertionPoint {
    Dialect dialect = Dialect::none;
    Span after;           ///< a statement; or the start tag of <constraints>, else of <resources>
    std::string prefix;   ///< what a statement begins with there, such as "sudo pcs -f new.xml "
    bool chained = false; ///< another command follows on the same line
};

/// The parts of a cluster that the input does not show, so that their absence means nothing.
struct Unshown {
    bool resources = false;
    bool fence_devices = false;
    bool constraints = false;
    bool properties = false;
};

struct ServiceFile;

struct Cluster {
    std::vector<const Source*> sources;
    Span span;
    std::vector<Node> nodes;
    std::vector<Resource> resources; ///< each is followed by its children, in order
    std::vector<Tag> tags;
    std::vector<Order> orders;
    std::vector<Colocation> colocations;
    std::vector<Location> locations;
    std::vector<Constraint> tickets;
    std::vector<FencingLevel> fencing_levels;
    std::vector<AffinityRule> affinity_rules; ///< those that are enabled
    std::vector<Workload> workloads;
    std::shared_ptr<const ServiceFile> service_file; ///< null unless the format is ocf-ha's
    Surroundings surroundings;
    Versions versions; ///< those that the user named, or that the input shows
    SettingSets properties;
    SettingSets resource_defaults;
    SettingSets operation_defaults;
    std::vector<ParseIssue> parse_issues;
    Unshown unshown;
    Gaps gaps;
    std::vector<VersionNote> version_notes;
    InsertionPoint insertion_point;
    bool has_promoters = false;     ///< drbd-reactor's, whose lists alone order and place their resources
    bool has_service_trees = false; ///< rgmanager's, whose nesting orders and places their resources
    bool old_role_names = false;    ///< it says Master, or its schema does not know Promoted yet
    Particulars particulars;
};

} // namespace ocfkit::config
