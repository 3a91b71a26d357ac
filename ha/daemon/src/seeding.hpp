#pragma once

// Whether the file that the daemon is started with becomes the stored configuration.

#include "log.hpp"
#include "state_file.hpp"

namespace ocfkit::ha {

/// What the last daemon in a state folder was started with.
struct LastStart {
    std::string node;
    std::string text;

    bool operator==(const LastStart&) const = default;
};

/// Empty if there was none. A damaged file counts as none, with a warning.
LastStart read_last_start(const StateFile& file, Log& log);
/// A failure gives a warning.
void write_last_start(const StateFile& file, const LastStart& start, Log& log);

/// A restart never undoes an `apply`: the file counts only if the store is empty, or holds what the file was.
class Seeding {
public:
    Seeding(std::string path, const Configuration& file, std::string earlier_text)
        : path_(std::move(path)), file_(file), earlier_text_(std::move(earlier_text)) {}

    /// What is to be written, if anything. Throws StoreError.
    [[nodiscard]] std::optional<Store::Change> change_for(const Store::Snapshot& snapshot);
    /// Says which configuration counts, once nothing is left to write.
    void explain(const StoredConfiguration& stored, Log& log) const;

private:
    std::string path_;
    const Configuration& file_;
    std::string earlier_text_;
    bool has_offered_ = false;
};

} // namespace ocfkit::ha
