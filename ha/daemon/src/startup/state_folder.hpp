#pragma once

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/ha/state_file.hpp>
#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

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

private:
    std::string path_;
    Descriptor lock_;
};

} // namespace ocfkit::ha
