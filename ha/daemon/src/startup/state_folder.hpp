#pragma once

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/ha/state_file.hpp>
#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

/// Locks a folder's daemon.lock. Throws std::runtime_error.
Descriptor take_daemon_lock(const std::string& folder);

/// Whether a daemon has got as far as running in this folder.
bool has_had_daemon(const std::string& folder);

/// The state folder, held by one daemon.
class StateFolder {
public:
    /// Makes the folder if need be, and locks it. Throws std::runtime_error.
    explicit StateFolder(const std::string& folder);

    /// Lets `daemon_runs` tell this daemon from an earlier one.
    void sign(std::string_view token) const { sign_daemon_lock(lock_.get(), token); }

    /// Absolute.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] StateFile host() const { return {path_ + "/host", "host"}; }
    [[nodiscard]] StateFile last_start() const { return {path_ + "/last-start", "last-start"}; }
    [[nodiscard]] StateFile applied_configurations() const { return {path_ + "/remembered", "remembered"}; }
    [[nodiscard]] std::string applied_copy() const { return path_ + "/applied.toml"; }
    [[nodiscard]] StateFile pin() const { return {path_ + "/cluster", "cluster"}; }

private:
    std::string path_;
    Descriptor lock_;
};

} // namespace ocfkit::ha
