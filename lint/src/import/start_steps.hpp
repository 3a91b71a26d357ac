#pragma once

#include "model/structure.hpp"

namespace ocfkit::lint::importing {

/// One "these, then those" of an order. An order of stops is turned round, so `first` is what lives longer.
struct StartStep {
    enum class Kind : std::uint8_t {
        binding,     ///< `then` starts after `first`, and stops before it
        starts_only, ///< it waits for `first` to start
        stops_only,
        optional, ///< it orders both, but `then` also runs without `first`, as under an order of stops
        other,    ///< ocf-ha has nothing like it
    };

    Kind kind = Kind::binding;
    std::span<const ResourceId> first;
    bool first_promoted = false;
    std::span<const ResourceId> then;
    bool then_promoted = false;
    const config::Order* order = nullptr;
    std::string_view oddity; ///< what makes it `other`
};

std::vector<StartStep> start_steps(const Structure& structure);

} // namespace ocfkit::lint::importing
