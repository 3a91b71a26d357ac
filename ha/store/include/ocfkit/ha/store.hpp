#pragma once

// Keys and values with conditional transactions: SQLite for one node, and etcd for several.

#include <ocfkit/ha/view.hpp>

#include <stdexcept>

namespace ocfkit::ha {

/// What is not as it should be.
struct Problem {
    std::string why;
    std::string remedy;

    /// Both, for the log.
    [[nodiscard]] std::string text() const { return remedy.empty() ? why : why + ". To mend it, " + remedy; }
    bool operator==(const Problem&) const = default;
};

/// Its message names the store and the cause, and holds no secret.
class StoreError : public std::runtime_error {
public:
    /// A fault has a remedy if it will not pass by itself.
    explicit StoreError(std::string why, std::string remedy = {})
        : StoreError(Problem{std::move(why), std::move(remedy)}) {}
    explicit StoreError(Problem found) : std::runtime_error(found.text()), problem(std::move(found)) {}

    Problem problem;
};

/// The store is at an earlier revision than the snapshot that the reader knows.
class WentBack : public StoreError {
public:
    using StoreError::StoreError;
};

/// A key that begins with this is written like any other, but no snapshot holds it.
inline constexpr std::string_view archive_prefix = "archive/";

/// Safe to use from several threads, and a slow call does not hold up another.
class Store {
public:
    struct Entry {
        std::shared_ptr<const std::string> value;
        Revision revision = 0;
    };

    struct Snapshot {
        Revision revision = 0;
        ByName<Entry> entries;
        std::string etcd_id; ///< of the etcd cluster that answered; empty for SQLite
    };

    struct Change {
        ByName<Revision> preconditions;            ///< 0: the key is absent
        ByName<std::optional<std::string>> writes; ///< of any size; nothing deletes the key
        ByName<Revision> floors; ///< each key must have this revision, which is above 0, or a later one

        /// Takes in a change of other keys.
        void add(Change other) {
            preconditions.merge(other.preconditions);
            writes.merge(other.writes);
            floors.merge(other.floors);
        }
    };

    struct Receipt {
        CommitOutcome outcome = CommitOutcome::unknown;
        Revision revision = 0;
        std::string error;
        Problem problem; ///< the parts of the error, if it has a remedy
    };

    Store() = default;
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    virtual ~Store() = default;

    /// All keys but those of the archive, as of a moment after the call began. Only what differs from `known`
    /// is fetched. Throws StoreError.
    virtual Snapshot read(const Snapshot& known, Milliseconds timeout) = 0;
    /// Nothing if the key is absent. Throws StoreError, as a store that wraps another always does.
    virtual std::optional<std::string> read_archived(const std::string& key, Milliseconds /*timeout*/) {
        throw StoreError(key + " cannot be read through this store");
    }
    virtual Receipt commit(const Change& change, Milliseconds timeout) = 0;
    /// Returns when there may be a revision after `seen`, at the time-out, or at `interrupt`.
    /// One thread at a time may wait.
    virtual void wait(Revision seen, Milliseconds timeout) = 0;
    /// Ends the present `wait`, or else the next.
    virtual void interrupt() = 0;
    /// Lets the store drop history up to a revision. A failure is ignored.
    virtual void compact(Revision revision) = 0;
};

/// Why the outcome is unknown.
inline Problem problem_of(const Store::Receipt& receipt) {
    return receipt.problem.why.empty() ? Problem{receipt.error} : receipt.problem;
}

struct EtcdSettings {
    std::vector<std::string> endpoints;
    std::string cluster = "default"; ///< gives the prefix of all keys
    std::string ca_file;
    std::string certificate_file;
    std::string key_file;
    std::string user;
    std::string password;
    /// Endpoints of any other etcd cluster are passed over. If it is empty, the first answer sets it.
    std::string etcd_id;
};

/// The file `store.db` in a folder that only its owner may enter. Throws StoreError.
std::unique_ptr<Store> open_sqlite(const std::string& folder, bool may_create);
/// It makes no request yet. Throws StoreError for faulty settings.
std::unique_ptr<Store> open_etcd(EtcdSettings settings);

struct StoreSettings {
    std::string state_dir;            ///< empty for the default
    std::optional<EtcdSettings> etcd; ///< or else SQLite, in the state folder
};

/// /var/lib/ocf-ha for root, and else ocf-ha in $XDG_STATE_HOME or ~/.local/state. Throws StoreError.
std::string default_state_dir();

/// Throws StoreError.
std::unique_ptr<Store> open_store(const StoreSettings& settings, bool may_create);

/// Whether a daemon holds the state folder; with a token, whether it is that one. Not for the daemon itself,
/// which would lose its lock.
bool daemon_runs(const StoreSettings& settings, std::string_view token = {});

/// Lets `daemon_runs` tell the holder of this lock on daemon.lock from an earlier one.
void sign_daemon_lock(int lock, std::string_view token);

} // namespace ocfkit::ha
