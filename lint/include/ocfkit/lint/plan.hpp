#pragma once

// What it takes to run one resource of a configuration on one host.

#include <ocfkit/base/duration.hpp>
#include <ocfkit/lint/lint.hpp>

#include <map>

namespace ocfkit::lint {

/// An OCF primitive, with inheritance and rules applied.
struct PlannedResource {
    using Values = std::map<std::string, std::string>;

    struct Operation {
        std::optional<Milliseconds> timeout;
        Values parameters; ///< they beat the resource's own
    };

    std::string id;
    std::string agent;
    Values parameters;
    Values meta;
    std::map<std::string, Operation> operations; ///< by action
    Values secret_files;
};

/// The start or the promotion of a resource.
struct PlannedStep {
    enum class Reason : std::uint8_t {
        named,    ///< the start of the resource that was asked for, or of a member of it
        needed,   ///< a named step waits for it
        dependant ///< it waits for one of the others
    };

    std::shared_ptr<const PlannedResource> resource;
    bool promote = false;
    Reason reason = Reason::needed;
    std::vector<std::size_t> awaited; ///< the places of the steps that it waits for directly
};

struct PlanGoal {
    std::string resource;   ///< a group or a clone stands for its members
    std::string node;       ///< whose parameters apply, where rules choose them
    bool with_needs = true; ///< or else the plan has only the named steps
};

/// A configuration that has errors.
class UnsafeConfiguration : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Only a configuration without open errors gives one.
class Plan {
public:
    /// Throws UnsafeConfiguration; and InputError for a resource that is unknown or cannot be run.
    Plan(const LintResult& result, const PlanGoal& goal);

    /// Each comes after all that it waits for.
    [[nodiscard]] const std::vector<PlannedStep>& steps() const { return steps_; }

private:
    std::vector<PlannedStep> steps_;
};

} // namespace ocfkit::lint
