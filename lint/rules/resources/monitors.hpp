#pragma once

#include "model/model.hpp"

#include <ocfkit/base/duration.hpp>

namespace ocfkit::lint {

/// Visits a leaf's own operations, and then those of its template that it does not override, each with the
/// resource or template that it is written in.
void visit_operations(const Structure& structure, ResourceId id,
                      const std::function<void(const Resource&, const config::Operation&)>& visit);

/// Nothing if it is not written, not known or not a duration.
std::optional<Milliseconds> interval_of(const config::Operation& operation);

/// The roles in which a leaf is checked as it runs. A doubt counts as a check.
struct Monitors {
    Monitors(const Model& model, ResourceId id);

    bool started = false; ///< outside a promotable clone
    bool promoted = false;
    bool unpromoted = false;
    const config::Operation* idle = nullptr; ///< a monitor that is disabled, or that does not recur

    [[nodiscard]] bool any() const { return started || promoted || unpromoted; }

private:
    void add(std::string_view role);
};

} // namespace ocfkit::lint
