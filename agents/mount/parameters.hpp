#pragma once

#include "outcome.hpp"

#include <optional>

namespace ocfkit::mount {

/// What the environment asks for.
struct Parameters {
    std::string device;
    std::string directory;
    std::string fstype; ///< empty if it is to be detected
    std::string options;
    std::string run_fsck;
    std::string force_unmount;
    std::string state_folder;
    bool force_clones = false;
    bool cloned = false;
    bool deep_check = false;
    Clock::time_point kill_at;    ///< when SIGTERM has had its time
    Clock::time_point give_up_at; ///< early enough to say why before the caller's time-out

    /// The option's value, which is empty for a flag.
    [[nodiscard]] std::optional<std::string> option(const char* name) const;
    [[nodiscard]] bool is_bind() const { return option("bind") || option("rbind"); }
    [[nodiscard]] bool is_network() const;
    /// Whether `device` is a name that only the file system understands, and no disk or image.
    [[nodiscard]] bool has_no_disk() const;
    [[nodiscard]] bool may_signal() const;
};

Parameters read_parameters();

/// Whether several nodes may mount a file system of this type at once.
bool is_cluster_aware(std::string_view fstype);

/// Throws unless the parameters name a mount at all.
void check_identity(const Parameters& parameters);

/// Throws unless they are fit for a start.
void check_for_start(const Parameters& parameters);

} // namespace ocfkit::mount
