#pragma once

#include "model/graph.hpp"
#include "model/structure.hpp"

namespace ocfkit::lint {

/// "`then` after `first`", in an order of any kind.
struct WrittenOrder {
    ResourceId first = 0;
    config::Action first_action = config::Action::start;
    ResourceId then = 0;
    config::Action then_action = config::Action::start;
    bool is_mandatory = true;
    const config::Order* constraint = nullptr;

    [[nodiscard]] bool is_on_starts() const {
        return first_action <= config::Action::promote && then_action <= config::Action::promote;
    }
};

/// "`dependent` with `primary`", at any score.
struct WrittenColocation {
    ResourceId dependent = 0;
    config::Role dependent_role = config::Role::any;
    ResourceId primary = 0;
    config::Role primary_role = config::Role::any;
    int score = 0;
    const config::Colocation* constraint = nullptr;
};

/// What the constraints say of pairs of resources, whether or not that guarantees anything. It shows what
/// their author meant. Of two large sets, each member is paired with only a few of the others.
class Written {
public:
    explicit Written(const Structure& structure);

    std::vector<WrittenOrder> orders;
    std::vector<WrittenColocation> colocations;

    /// Whether groups and orders of any kind start one leaf before another, when both are to start.
    [[nodiscard]] bool starts_before(ResourceId first, ResourceId then) const;

private:
    void add_colocation(const config::Colocation& colocation, const Members& members);

    const Structure& structure_;
    mutable std::optional<Graph> starts_; ///< built when first needed
};

} // namespace ocfkit::lint
