#pragma once

#include "model/structure.hpp"

namespace ocfkit::lint {

/// Pacemaker turns a plain constraint that names a tag or template into sets, and some attributes are lost.
enum class Form : std::uint8_t { plain, one_tag, two_tags, sets };

Form form_of(const Structure& structure, const config::Constraint& constraint);

/// One "these, then those" of an order constraint.
struct Step {
    std::span<const ResourceId> first;
    config::Action first_action;
    std::span<const ResourceId> then;
    config::Action then_action;
    bool waits_for_all = true; ///< else any one of `first`, or any copy of it, is enough
    config::OrderKind kind = config::OrderKind::mandatory;
};

std::vector<Step> all_steps(const Structure& structure, const config::Order& order, const Members& members);
std::vector<Step> mandatory_steps(const Structure& structure, const config::Order& order,
                                  const Members& members);

/// Each of `then` waits for all of `first`, stops before them, and restarts with them.
struct Binding {
    std::vector<ResourceId> first;
    bool first_promoted = false;
    std::vector<ResourceId> then;
    bool then_promoted = false;
};

std::vector<Binding> find_bindings(const Structure& structure, Assumption assumption);

} // namespace ocfkit::lint
