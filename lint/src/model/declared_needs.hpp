#pragma once

#include "stacking.hpp"

namespace ocfkit::lint {

/// "X needs Y", as a comment or the facts file says it.
class DeclaredNeeds {
public:
    /// The need of one leaf for another.
    struct Pair {
        Demand upper;
        Offer lower;
        Span span; ///< of the comment
    };

    /// A declaration that cannot be used.
    struct Fault {
        std::string message;
        std::vector<std::string> resources;
        Span span;
        bool is_certain = true;
    };

    DeclaredNeeds(const Structure& structure, const Instances& instances, const Facts& facts);

    std::vector<Pair> pairs;
    std::vector<Fault> faults;

    /// Whether the user has said what this leaf needs, or what needs it.
    [[nodiscard]] bool names(ResourceId leaf) const { return named_.contains(leaf); }

private:
    void declare(const DeclaredNeed& need, Span comment);
    [[nodiscard]] std::optional<ResourceId> resource_named(const std::string& name) const;
    void report_missing(const std::string& name, std::optional<ResourceId> other, Span comment);
    [[nodiscard]] std::span<const ResourceId> ends(ResourceId id, bool as_lower) const;

    const Structure& structure_;
    const Instances& instances_;
    std::unordered_set<ResourceId> named_;
};

} // namespace ocfkit::lint
