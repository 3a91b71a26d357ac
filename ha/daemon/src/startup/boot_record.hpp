#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/ha/state_file.hpp>

#include <set>

namespace ocfkit::ha {

/// Who the last daemon of a state folder was, if one has run since the host booted. Its watchdog may still be
/// armed, so the next daemon must know it as its own even if the state folder is damaged. The record is
/// therefore kept in the run folder, under a lock of its own.
class BootRecord {
public:
    struct Daemon {
        std::string node;
        std::string host; ///< the first part of its token
        std::string etcd_id;
    };

    /// Throws std::runtime_error, also if that daemon still runs.
    explicit BootRecord(const std::string& state_folder);

    [[nodiscard]] const std::optional<Daemon>& earlier() const { return earlier_; }
    /// A failure gives a warning.
    void write(const Daemon& daemon, Log& log) const;

    /// As PersistConfigurations last had them in this boot. A failure gives a warning, here and below.
    [[nodiscard]] std::set<std::string> started_clones(Log& log) const;
    void note_started(const std::set<std::string>& clones, Log& log) const;

private:
    std::string folder_;
    Descriptor lock_;
    StateFile file_;
    StateFile started_;
    std::optional<Daemon> earlier_;
};

} // namespace ocfkit::ha
