#pragma once

// The views for people, and for programs.

#include "ha/output.hpp"
#include "snapshot.hpp"

namespace ocfkit::cli {

std::string status_as_text(const ClusterStatus& cluster);
std::string status_as_json(const ClusterStatus& cluster);
std::string events_as_text(std::span<const ha::HistoryEvent> events, std::string_view indent = "");
std::string events_as_json(std::span<const ha::HistoryEvent> events);
std::string explanation(const ClusterSnapshot& snapshot, const std::string& service,
                        std::vector<ha::HistoryEvent> history);

/// Such as "started on n1", or "migrate from n1 to n2".
std::string whereabouts(const ServiceStatus& service);
/// The lines "why: ..." and "remedy: ...", as far as they are known.
std::string problem_as_text(const Problem& problem);
std::string warnings_as_text(const std::vector<Problem>& warnings);
std::string_view level_name(ha::LogEntry::Level level);
/// RFC 3339, in UTC.
std::string format_time(std::int64_t milliseconds);

} // namespace ocfkit::cli
