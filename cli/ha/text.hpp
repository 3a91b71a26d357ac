#pragma once

// The client's values as text for people.

#include <ocfkit/ha/client/results.hpp>
#include <ocfkit/ha/versions.hpp>

namespace ocfkit::cli {

std::string status_as_text(const ha::client::ClusterStatus& status);
std::string events_as_text(std::span<const ha::HistoryEvent> history);
std::string explanation_as_text(const ha::client::Explanation& explanation);
std::string versions_as_text(std::span<const ha::ConfigurationVersion> versions);
std::string attributes_as_text(std::span<const ha::client::Attribute> attributes);
std::string changes_as_text(const ha::client::ApplyResult& result);
/// How each service has ended that was waited for.
std::string outcomes_as_text(const std::vector<ha::client::ServiceStatus>& services);
/// Its text and its remedy, without a line's end.
std::string refusal_as_text(const ha::client::Refusal& refusal);

} // namespace ocfkit::cli
