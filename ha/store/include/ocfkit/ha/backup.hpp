#pragma once

// The file of `ocf-ha backup`. It holds what operators have said, and nothing of what runs where, so it is
// the same for both stores and cannot go stale in a way that starts a service twice.

#include <ocfkit/ha/commanded_attributes.hpp>
#include <ocfkit/ha/versions.hpp>

namespace ocfkit::ha {

/// Each backup begins with this.
inline constexpr std::string_view backup_mark = "ocf-ha-backup ";

struct Backup {
    std::int64_t time = 0;
    std::vector<KeptConfiguration> configurations; ///< oldest first; the last was in force
    ByName<Override> overrides;
    std::set<std::string, std::less<>> maintenance;
    bool was_disarmed = false;
    AttributesByNode attributes; ///< that commands have set
    std::vector<HistoryEvent> events;
};

std::string encode(const Backup& backup);
/// It has a configuration. Throws InputError, which names the file.
Backup decode_backup(const std::string& file, std::string_view bytes);

} // namespace ocfkit::ha
