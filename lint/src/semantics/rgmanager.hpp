#pragma once

#include "pacemaker/pacemaker.hpp"

namespace ocfkit::lint {

/// Red Hat's rgmanager. A service starts its tree one resource at a time, so it is read as a group in that
/// order.
class Rgmanager final : public Pacemaker {
public:
    using Pacemaker::Pacemaker;

    [[nodiscard]] bool has_cib() const override { return false; }
};

} // namespace ocfkit::lint
