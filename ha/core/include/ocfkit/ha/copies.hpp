#pragma once

// Which copies of a promotable service have all its writes. docs/explanation/replicated-storage.md has the
// argument.

#include <ocfkit/ha/manager.hpp>
#include <ocfkit/ha/view.hpp>

namespace ocfkit::ha {

/// The answer to a copy that has lost its peers, and asks to write without them.
struct SoleWriterAnswer {
    /// None for a refusal. The leave counts only once this is known to be committed.
    std::optional<Transaction> transaction;
    std::string text;
};

/// `name` is that of a SyncTest.
[[nodiscard]] SoleWriterAnswer ask_to_write_alone(const View& view, std::string_view name,
                                                  const std::string& node);

/// What the output of a test's commands says.
[[nodiscard]] SyncFinding read_sync_test(const SyncTest& test, std::string_view output);

enum class Sync : std::uint8_t { in_sync, behind, unknown };
std::string_view name_of(Sync sync);

struct CopySync {
    std::string node;
    Sync state = Sync::unknown;
    bool is_split = false; ///< it is behind, and has writes of its own too
    std::string why;       ///< empty if it is in sync
};

struct Replication {
    std::vector<CopySync> copies; ///< one for each node that may run a copy
    std::vector<SyncWarning> warnings;
};

/// By promotable service, for `status` and the metrics. Only the reports of members are believed.
[[nodiscard]] ByName<Replication> replication_in(const ManagerStatus& manager_status,
                                                 const SchedulerInput& input);

} // namespace ocfkit::ha
