#pragma once

#include "providers.hpp"

namespace ocfkit::lint {

/// A leaf, in any role or promoted.
struct InRole {
    ResourceId id = 0;
    bool promoted = false;
};

/// One need of one resource.
struct Demand {
    ResourceId id = 0;
    const Variant* variant = nullptr;
    const profiles::Need* need = nullptr;
};

/// An upper resource that needs what a lower one provides, and whether the configuration honours that.
struct Stacking {
    Demand upper;
    Offer lower;
    bool promoted = false; ///< the lower provides it only while promoted
    bool soft = false;
    bool guessed = false;
    bool one_of_several = false; ///< a guess that other resources fit as well
    Truth ordered = Truth::yes;
    Truth placed = Truth::yes;
    bool declared = false; ///< by the user, and not by a profile
    Span comment;          ///< that declares it

    [[nodiscard]] InRole lower_in_role() const { return {lower.id, promoted}; }
};

} // namespace ocfkit::lint
