#pragma once

// The part of the history that clients write, for changes which do not pass through the master.

#include <ocfkit/ha/stored_format.hpp>

namespace ocfkit::ha {

/// Milliseconds since 1970.
std::int64_t wall_time();

/// Who runs this program. Under sudo, it is the user who called that.
std::string user_at_host();

/// On this host, now. The text is followed by " by USER@HOST", and then the detail if there is one.
HistoryEvent client_event(std::string_view text, std::string_view detail = {});

/// Appends the events, unless another client has added one since the snapshot.
Store::Change record_events(const Store::Snapshot& snapshot, std::span<const HistoryEvent> events);

} // namespace ocfkit::ha
