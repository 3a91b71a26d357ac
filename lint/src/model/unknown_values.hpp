#pragma once

#include "instances.hpp"

namespace ocfkit::lint {

/// Takes out of a variant's instance what would hold only for some values of its unknown parameters. What it
/// provides stays, under a name that nothing else has, since it may still be the provider that a guess finds.
void forget_unknown(const profiles::Profile& profile, Variant& variant);

/// Whether the item's text comes, in whole or in part, from an unknown value.
bool is_unknown(const Variant& variant, const profiles::Item& item);

} // namespace ocfkit::lint
