#pragma once

// A constraint's options as a list of settings, under the names that the CIB gives them.

#include "draft.hpp"

namespace ocfkit::config {

/// A name or value that Pacemaker does not allow becomes a parse issue. An unknown value leaves the default.
class ConstraintOptions {
public:
    ConstraintOptions(std::vector<Setting> settings, Draft& draft)
        : settings_(std::move(settings)), draft_(draft) {}

    void describe(ResourceSet& set);
    /// Each of these wants the constraint's sets in place.
    void describe(Order& order);
    void describe(Colocation& colocation, int usual_score);
    void describe(Location& location, Preference& preference);

private:
    void begin(Constraint& constraint, std::string_view names);
    void allow_only(std::string_view names);
    [[nodiscard]] const Setting* find(std::string_view name) const;
    std::optional<std::size_t> choice(std::string_view name, std::string_view words,
                                      ParseIssue::Kind kind = ParseIssue::Kind::value);
    std::optional<Role> role(std::string_view name);
    std::optional<Action> action(std::string_view name);
    std::optional<OrderKind> order_kind();
    std::optional<int> score();
    std::optional<bool> flag(std::string_view name);

    std::vector<Setting> settings_;
    Draft& draft_;
    std::vector<std::string> subjects_;
};

} // namespace ocfkit::config
