#pragma once

#include "pacemaker/pacemaker.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {

/// drbd-reactor's promoter. Each start list acts as a Pacemaker group on a promoted DRBD resource, and is
/// read as one. Only the advice differs, since a list is all that a user can write.
class Reactor final : public Pacemaker {
public:
    using Pacemaker::Pacemaker;

    [[nodiscard]] bool has_cib() const override { return false; }
    [[nodiscard]] bool is_misplaced_meta_attribute(std::string_view) const override { return false; }

    void advise_order(const Stacking& stacking, Finding& finding) const override {
        Pacemaker::advise_order(stacking, finding);
        if (!common_group(model_.structure, stacking))
            advise_one_list(finding);
    }
    void advise_colocation(const Stacking& stacking, Finding& finding) const override {
        Pacemaker::advise_colocation(stacking, finding);
        advise_one_list(finding);
    }
    void advise_host_data(const Demand&, Finding& finding) const override {
        finding.advice = "put that on storage that an earlier item of its list mounts";
    }

private:
    static void advise_one_list(Finding& finding) {
        finding.advice =
            fmt::format("put {} in the list that {} belongs to", finding.resources[0], finding.resources[1]);
    }
};

} // namespace ocfkit::lint
