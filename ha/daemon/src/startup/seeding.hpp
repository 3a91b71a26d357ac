#pragma once

// Whether the file that the daemon is started with becomes the stored configuration.

#include "telemetry/log.hpp"

#include <ocfkit/ha/state_file.hpp>

namespace ocfkit::ha {

/// What the last daemon in a state folder was started with.
struct LastStart {
    std::string node;
    std::string text;
    std::string version; ///< of the configuration that was stored then

    bool operator==(const LastStart&) const = default;
};

/// Empty if there was none. A damaged file counts as none, with a warning.
LastStart read_last_start(const StateFile& file, Log& log);
/// A failure gives a warning.
void write_last_start(const StateFile& file, const LastStart& start, Log& log);

/// A restart never undoes an `apply`: the file counts only if the store is empty, or has held what the file
/// was since the last start.
class Seeding {
public:
    Seeding(std::string path, const Configuration& file, LastStart last)
        : path_(std::move(path)), file_(file), last_(std::move(last)) {}

    /// What is to be written, if anything. Throws StoreError.
    [[nodiscard]] std::optional<Store::Change> change_for(const Store::Snapshot& snapshot);
    /// Says which configuration counts, once nothing is left to write.
    void explain(const StoredConfiguration& stored, Log& log) const;

private:
    std::string path_;
    const Configuration& file_;
    LastStart last_;
    bool has_offered_ = false;
};

} // namespace ocfkit::ha
