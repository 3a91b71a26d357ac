#pragma once

// A stackable-1 declaration, as read. docs/reference/stackable-1.md defines each field.

#include <ocfkit/base/pattern.hpp>
#include <ocfkit/profiles/value.hpp>
#include <ocfkit/schema/xml.hpp>

#include <vector>

namespace ocfkit::profiles {

/// A named value's place in an instance's table of values.
using Slot = std::size_t;

inline constexpr Slot instance_slot = 0; ///< ocf:instance
inline constexpr Slot fencing_slot = 1;  ///< ocf:fencing

/// A statement's `if` and `unless`.
struct Condition {
    std::vector<Slot> all_set;
    std::vector<Slot> none_set;
};

/// Literal text with values between: pieces[0] slots[0] pieces[1] ...
struct Template {
    std::vector<std::string> pieces;
    std::vector<Slot> slots;
};

/// A <parameter> or a <value>.
struct Definition {
    std::string name;
    Slot slot = 0;
    bool is_parameter = false;
    std::optional<ValueType> type;
    std::string_view separators;  ///< empty unless it is a list
    std::optional<Template> text; ///< a parameter's default, or a value's source
    std::optional<Pattern> match;
    std::string choices;
    std::optional<bool> required;
    bool lenient = false;
    bool secret = false;
    Condition condition;
};

enum class Scope : std::uint8_t { node, cluster, unknown };

struct Identity {
    std::string kind;
    Scope scope = Scope::node;
    std::vector<Slot> parts;
    std::vector<Slot> optional_parts;
    std::optional<Slot> distinct_by;
    bool same_node = false;
    std::optional<Slot> numbers;
    Condition condition;
};

struct Exclusion {
    std::string kind;
    std::vector<Slot> parts;
    bool subtree = false;
    bool shared = false;
    Condition condition;
};

/// What <provides> and <needs> have in common.
struct Relation {
    std::string kind;
    std::optional<Slot> value;
    bool soft = false;
    std::string verb;
    Condition condition;
};

struct Provides : Relation {
    bool when_promoted = false;
    bool shared = false;
    std::optional<Slot> alias;
    std::optional<Pattern> guess;
};

/// The weakest order that meets a need.
enum class NeededOrder : std::uint8_t { mandatory, optional, none };

struct Needs : Relation {
    bool same_node = true;
    bool above = false;
    bool data = false;
    bool is_private = false;
    std::optional<Slot> via;
    bool beneath = false;
    NeededOrder order = NeededOrder::mandatory;
};

struct CloneLimit {
    bool refused = false; ///< by the agent, so that even a clone of one copy fails
    std::string reason;
    Condition condition;
};

struct CloneOption {
    std::string name;
    std::optional<bool> is;
    std::optional<std::int64_t> at_most;
    std::string reason;
    Condition condition;
    std::optional<std::int64_t> capped_at; ///< for a cluster manager that works the value out itself
};

/// Several copies may be promoted at once.
struct MultiPrimary {
    Condition condition;
};

/// An instance's place in the order that holds where nothing else is known: servers start after the base.
enum class Stage : std::uint8_t { base, server, none };

struct Caution {
    std::string text;
    Condition condition;
};

struct SyncTest {
    struct Command {
        std::vector<Template> words;
        bool may_fail = false;
        Condition condition;
    };

    /// A <verdict>, or a <warning>.
    struct Rule {
        std::string verdict; ///< empty for a warning
        std::string reason;
        std::string remedy;
        std::vector<Pattern> lines;
        std::vector<Pattern> no_lines;
    };

    std::optional<Template> name;
    std::vector<Command> commands;
    std::vector<Rule> rules;
    bool is_one_sided = false;
    bool elects = false;
    Condition condition;
};

struct Profile {
    std::vector<std::string> names; ///< by slot
    std::vector<Definition> definitions;
    std::vector<Identity> identities;
    std::vector<Exclusion> exclusions;
    std::vector<Provides> provides;
    std::vector<Needs> needs;
    std::vector<CloneLimit> clone_limits;
    std::vector<CloneOption> clone_options;
    std::vector<Caution> cautions;
    std::vector<SyncTest> sync_tests;
    std::vector<MultiPrimary> multi_primary;
    std::optional<Stage> stage;

    [[nodiscard]] const Definition* parameter(std::string_view name) const;
};

/// Reads a <stackable> element that fits the grammar. Throws InputError for what a grammar cannot see:
/// a name used before it is defined, or a bad pattern. Its statements are added to those of `base`.
Profile read_profile(const schema::XmlDocument& document, pugi::xml_node stackable, Profile base = {});

} // namespace ocfkit::profiles
