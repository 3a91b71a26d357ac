#pragma once

#include "parameters.hpp"
#include "table.hpp"

namespace ocfkit::mount {

/// What the parameter `device` stands for at this moment.
struct Source {
    enum class Kind : std::uint8_t { bind, disk, image, name, missing };

    Kind kind = Kind::missing;
    std::string path; ///< resolved; for a name, as given
    dev_t disk = 0;

    /// One word that changes when `device` comes to mean something else.
    [[nodiscard]] std::string origin() const;
};

Source find_source(const Parameters& parameters, const Table& table);

/// Whether the mount shows what a start would mount now. If `options` names no btrfs subvolume, any passes
/// here.
bool shows(const Mount& mount, const Source& source, const Parameters& parameters, const Table& table);

/// Whether it shows what `device` meant before that was covered, removed or replaced.
bool showed(const Mount& mount, const Source& source, const Table& table);

} // namespace ocfkit::mount
