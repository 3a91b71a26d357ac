#pragma once

// The changes that fixes make, and how each dialect writes them.

#include <ocfkit/config/cluster.hpp>

#include <span>
#include <variant>

namespace ocfkit::config {

enum class Tie : std::uint8_t { order, colocation };

/// A new mandatory constraint that ties an upper resource to a lower one.
struct Addition {
    Tie tie = Tie::order;
    std::string id;
    std::string upper;
    std::string lower;
    bool lower_promoted = false;
    bool within_group = false;
    bool upper_promoted = false; ///< it binds the promotion of the upper, and not its start
};

/// A constraint between just those two, made mandatory and symmetrical, and given the lower's role.
struct Correction {
    Tie tie = Tie::order;
    const Constraint* constraint = nullptr;
    bool lower_promoted = false;
    bool turns_round = false; ///< it is an order that names the upper first
};

/// Members of a group, moved to stand right after or before a member of that group or of another.
struct Move {
    std::vector<ResourceId> members;
    ResourceId beside = 0;
    bool after = true;
};

/// A meta-attribute, set to true.
struct Activation {
    const Setting* setting = nullptr;
};

using Edit = std::variant<Addition, Correction, Move, Activation>;

struct Replacement {
    Span span;
    std::string text;
};

struct Patch {
    std::vector<Replacement> replacements; ///< none if the edit cannot be written here
    std::string shown; ///< the new or changed statement. It holds no parameter's value, so no secret
};

/// Writes edits in the dialect of one cluster's text.
class Patcher {
public:
    explicit Patcher(const Cluster& cluster) : cluster_(cluster) {}

    Patch operator()(const Edit& edit);

private:
    const Cluster& cluster_;
    Span section_end_; ///< of a CIB's constraints, which takes a search to find
};

/// The source's text with the replacements that point into it. Those at one place apply in their order.
/// Nothing if two overlap.
std::optional<std::string> apply_replacements(const Source& source,
                                              std::span<const Replacement> replacements);

} // namespace ocfkit::config
