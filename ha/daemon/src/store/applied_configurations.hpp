#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/state_file.hpp>
#include <ocfkit/ha/validation.hpp>

namespace ocfkit::ha {

using Configurations = std::vector<std::shared_ptr<const Configuration>>;

/// Validates a text that was stored, unless one of the `known` has it. A text that cannot be read is a fault
/// too.
Validation revalidate(const Validator& validator, std::uint64_t version, const std::string& text,
                      const Configurations& known);

/// Keeps the configurations under which something may be active here, for the next daemon. For one thread.
class AppliedConfigurations {
public:
    /// `copy` gets the text of the latest, for the operator.
    AppliedConfigurations(StateFile file, std::string copy, Log& log)
        : file_(std::move(file)), copy_(std::move(copy)), log_(log), outage_(log) {}

    /// Logs an error for each that is lost.
    Configurations load(const Validator& validator, const Configurations& known);
    /// A failure is logged once.
    void persist(Configurations configurations);
    /// Writes what `persist` could not.
    void retry();

private:
    StateFile file_;
    std::string copy_;
    Log& log_;
    Outage outage_;
    std::optional<Configurations> written_;
    std::optional<Configurations> unwritten_;
};

} // namespace ocfkit::ha
