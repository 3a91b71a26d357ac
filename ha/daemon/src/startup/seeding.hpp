#pragma once

// Which configuration a starting daemon stores, if any.

#include "telemetry/log.hpp"

#include <ocfkit/ha/cluster_identity.hpp>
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

/// A restart never undoes an `apply`. A store that has lost its configuration gets the one that this node
/// last applied, and the file counts only if there is none, or if the store has held what the file was since
/// the last start.
class Seeding {
public:
    struct Sources {
        std::string path;
        std::shared_ptr<const Configuration> file;    ///< none if it cannot be used
        std::shared_ptr<const Configuration> applied; ///< the last on this node, if it can be used
        std::string applied_copy;
        LastStart last;
        bool is_alone = false;
    };

    Seeding(Sources sources, Log& log) : sources_(std::move(sources)), log_(log) {}

    /// This node's part in a founding.
    [[nodiscard]] Arrival arrival(std::string owner) const;
    /// What is to be written, if anything. Throws StoreError.
    [[nodiscard]] std::optional<Store::Change> change_for(const Store::Snapshot& snapshot);
    /// Says which configuration counts, once nothing is left to write.
    void explain(const StoredConfiguration& stored) const;

private:
    [[nodiscard]] bool file_is_edit_of(std::uint64_t version, const std::string& text) const;
    [[nodiscard]] std::optional<StoredConfiguration>
    successor_of(const std::optional<StoredConfiguration>& stored);

    Sources sources_;
    Log& log_;
    bool has_offered_file_ = false;
    bool has_offered_applied_ = false;
};

} // namespace ocfkit::ha
