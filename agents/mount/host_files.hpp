#pragma once

// What the agent keeps on a host: its locks, and a note of the mounts that it made.

#include "parameters.hpp"
#include "table.hpp"

#include <ocfkit/base/descriptor.hpp>

namespace ocfkit::mount {

/// Opens the lock file, and makes its folder if need be. Throws a Failure.
Descriptor open_locks(const Parameters& parameters);

/// Keeps other starts and stops away from the mount point, the bind source, and all above and beneath them,
/// until `locks` is closed. Throws a Failure when the time is up.
void take_locks(const Descriptor& locks, const Parameters& parameters);

/// Tells our mount from a stranger's once `device` no longer leads to it.
class Record {
public:
    Record(const Parameters& parameters, const std::string& directory);

    [[nodiscard]] bool lists(const Table& table, const Mount& mount) const;
    /// What `device` stood for when the record was made.
    [[nodiscard]] const std::string& origin() const { return origin_; }
    /// False if it cannot be written.
    [[nodiscard]] bool write(const Table& table, const std::string& origin,
                             const std::vector<const Mount*>& mounts) const;
    void remove() const;

private:
    std::string path_;
    std::string origin_;
    std::unordered_map<std::string, std::string> fingerprints_; ///< by signature
};

} // namespace ocfkit::mount
