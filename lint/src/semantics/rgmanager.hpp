#pragma once

#include "pacemaker/pacemaker.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {

/// Red Hat's rgmanager. A service starts its tree one resource at a time, so it is read as a group in that
/// order.
class Rgmanager final : public Pacemaker {
public:
    using Pacemaker::Pacemaker;

    [[nodiscard]] Truth is_ordered(const Stacking& stacking) const override {
        return restarts_alone(stacking) ? Truth::no : Pacemaker::is_ordered(stacking);
    }
    [[nodiscard]] bool has_cib() const override { return false; }
    [[nodiscard]] std::string_view meta_attribute_names() const override { return ""; }
    [[nodiscard]] bool is_misplaced_meta_attribute(std::string_view) const override { return false; }

    void advise_order(const Stacking& stacking, Finding& finding) const override {
        advise_nesting(finding);
        if (restarts_alone(stacking))
            finding.labels.push_back({subtree_of(stacking.lower.id)->span,
                                      "an independent subtree restarts without the rest of its service"});
        else if (common_group(model_.structure, stacking))
            finding.why += ". A child starts after its parent, and siblings start in an order of their types";
    }
    void advise_colocation(const Stacking&, Finding& finding) const override { advise_nesting(finding); }
    void advise_host_data(const Demand&, Finding& finding) const override {
        finding.advice =
            "nest it in the file system that holds that, or restrict its failover domain to one node";
    }

private:
    /// The reader gives each resource the path of the independent subtrees that it lies in.
    [[nodiscard]] const config::Setting* subtree_of(ResourceId id) const {
        return model_.structure.meta(id, "__independent_subtree").plain;
    }
    [[nodiscard]] bool restarts_alone(const Stacking& stacking) const {
        const auto* lower = subtree_of(stacking.lower.id);
        const auto* upper = subtree_of(stacking.upper.id);
        return lower != nullptr && (upper == nullptr || !upper->value.starts_with(lower->value));
    }
    static void advise_nesting(Finding& finding) {
        finding.advice =
            fmt::format("nest {} inside {}, in one service", finding.resources[0], finding.resources[1]);
    }
};

} // namespace ocfkit::lint
