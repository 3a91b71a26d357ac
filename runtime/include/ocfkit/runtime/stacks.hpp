#pragma once

// What the stack guard knows of this host. See docs/reference/stack-guard.md.

#include <ocfkit/runtime/host.hpp>

namespace ocfkit::runtime {

using schema::Health;

/// `unknown` unless the monitor ran to its end.
Health health_of(const Result& monitor);

/// Whether an action surely changed nothing: its agent did not run, or said that it could not even try.
bool never_began(Status status, int code);

/// Secrets are masked in every field.
struct LiveInstance {
    std::string name;
    std::string agent;
    std::string state; ///< running, promoted, failed, busy or unknown
    std::vector<std::string> identity;
    std::map<std::string, std::string> parameters;
    std::vector<std::size_t> lowers; ///< the places in the list of those that it lives on directly
};

/// The recorded instances, the oldest first. It asks each one's monitor, and forgets those that are gone.
/// Throws a Refusal.
std::vector<LiveInstance> live_instances(const Settings& settings);

/// For an instance whose monitor says that it runs: throws a Refusal if the records show that what runs has
/// other defining values. Many monitors look at the identity alone.
void check_is_as_started(Host& host, const Request& start);

} // namespace ocfkit::runtime
