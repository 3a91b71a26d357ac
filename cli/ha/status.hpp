#pragma once

// The views for people, and for programs.

#include "ha/output.hpp"
#include "survey.hpp"

namespace ocfkit::cli {

std::string status_as_text(const Survey& survey);
std::string status_as_json(const Survey& survey);
std::string events_as_text(std::span<const ha::HistoryEvent> happenings, std::string_view indent = "");
std::string events_as_json(std::span<const ha::HistoryEvent> happenings);
std::string explanation(const ClusterSnapshot& snapshot, const std::string& service,
                        std::vector<ha::HistoryEvent> history);

/// Such as "started on n1", or "migrate from n1 to n2".
std::string whereabouts(const ServiceStatus& service);
/// The lines "why: ..." and "remedy: ...", as far as they are known.
std::string trouble_as_text(const Trouble& trouble);
std::string warnings_as_text(const std::vector<Trouble>& warnings);
std::string_view level_name(ha::LogEntry::Level level);
/// RFC 3339, in UTC.
std::string format_time(std::int64_t milliseconds);

} // namespace ocfkit::cli
