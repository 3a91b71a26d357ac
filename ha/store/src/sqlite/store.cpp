// Each call opens the file anew, so no cache hides damage or replacement, and nothing is left to recover
// after an error. The journal is a rollback one: unlike a write-ahead log, it lets a full disk be read.

#include "file.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/store.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>
#include <zlib.h>

namespace ocfkit::ha {
namespace sqlite {
namespace {

constexpr Milliseconds open_timeout{10'000};
constexpr Milliseconds look_interval{50}; ///< when no event can be counted on

std::int64_t checksum(const std::string& key, const std::string& value) {
    uLong sum = 0;
    for (const std::string* part : {&key, &value})
        sum = ::crc32_z(sum, reinterpret_cast<const Bytef*>(part->data()), part->size());
    return static_cast<std::int64_t>(sum);
}

Revision revision_of(Connection& connection, const std::string& key) {
    Statement row(connection, "SELECT revision FROM entries WHERE key = ?");
    return row.bind_text(key).step() ? row.number(0) : 0;
}

void put(Connection& connection, const std::string& key, const std::string& value, Revision revision) {
    Statement(connection, "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)")
        .bind_text(key)
        .bind(revision)
        .bind(checksum(key, value))
        .bind_bytes(value)
        .step();
}

class SqliteStore final : public Store {
public:
    SqliteStore(std::string folder, const Deadline& deadline)
        : folder_(std::move(folder)), path_(file_in(folder_)) {
        Connection connection(path_, deadline);
        id_ = begin(connection, "BEGIN").id;
        Statement verdict(connection, "PRAGMA quick_check(1)");
        if (verdict.step() && verdict.bytes(0) != "ok")
            fail(path_, "is damaged: " + printable(split(verdict.bytes(0), "\n").back()));
    }

    Snapshot read(const Snapshot& known, Milliseconds timeout) override {
        Connection connection = connect(timeout);
        const Head head = begin(connection, "BEGIN");
        Snapshot snapshot{head.revision};
        Statement row(connection, "SELECT key, revision FROM entries");
        std::int64_t count = 0;
        for (; row.step(); ++count) {
            const std::string key = row.bytes(0);
            if (key.starts_with(archive_prefix))
                continue;
            const auto old = known.entries.find(key);
            const bool is_known = old != known.entries.end() && old->second.revision == row.number(1);
            snapshot.entries[key] = is_known ? old->second : fetch(connection, key);
        }
        if (count != head.entries)
            fail(path_,
                 fmt::format("is damaged: it should hold {} records, but holds {}", head.entries, count));
        return snapshot;
    }

    std::optional<std::string> read_archived(const std::string& key, Milliseconds timeout) override {
        Connection connection = connect(timeout);
        begin(connection, "BEGIN");
        if (revision_of(connection, key) == 0)
            return std::nullopt;
        return *fetch(connection, key).value;
    }

    Receipt commit(const Change& change, Milliseconds timeout) override {
        try {
            return apply(change, timeout);
        } catch (const StoreError& error) {
            return {CommitOutcome::unknown, 0, error.what()};
        }
    }

    void wait(Revision seen, Milliseconds timeout) override {
        const Deadline deadline(timeout);
        while (!interruption_.take()) {
            const bool is_watched = watch_file();
            drop_events();
            const std::optional<Revision> present = present_revision();
            // A new failure is news, once. A lasting one must not make the caller spin.
            const bool was_sound = std::exchange(was_sound_, present.has_value());
            if (present ? *present > seen || !was_sound : was_sound)
                return;
            if (deadline.has_passed())
                return;
            const Milliseconds pause =
                is_watched && present ? deadline.left() : std::min(deadline.left(), look_interval);
            std::array<pollfd, 2> sources{
                {{interruption_.descriptor(), POLLIN, 0}, {events_.get(), POLLIN, 0}}};
            ::poll(sources.data(), sources.size(), static_cast<int>(pause.count()));
        }
    }

    void interrupt() override { interruption_.raise(); }

    /// No history is kept.
    void compact(Revision /*revision*/) override {}

private:
    struct Head {
        std::string id;
        Revision revision = 0;
        std::int64_t entries = 0;
    };

    [[nodiscard]] Connection connect(Milliseconds timeout) const {
        if (!has_private_file(folder_))
            fail(path_, "has been deleted");
        return {path_, Deadline(timeout)};
    }

    /// Starts a transaction, on what must still be the same store.
    Head begin(Connection& connection, const char* statement) {
        const Revision least = highest_;
        connection.run(statement);
        check_layout(connection, path_);
        Statement row(connection, "SELECT id, revision, entries FROM store");
        if (!row.step())
            fail(path_, "is damaged: it has no revision");
        Head head{row.bytes(0), row.number(1), row.number(2)};
        if (!id_.empty() && head.id != id_)
            fail(path_, "has been replaced by another; restart ocf-ha to use that");
        if (head.revision < least)
            fail(path_, "has been replaced by an older copy; restart ocf-ha to use that");
        highest_ = head.revision;
        return head;
    }

    Entry fetch(Connection& connection, const std::string& key) const {
        Statement row(connection, "SELECT revision, checksum, value FROM entries WHERE key = ?");
        if (row.bind_text(key).step()) {
            auto value = std::make_shared<const std::string>(row.bytes(2));
            if (checksum(key, *value) == row.number(1))
                return {std::move(value), row.number(0)};
        }
        fail(path_, fmt::format("is damaged: the record '{}' is not as it was written", printable(key)));
    }

    Receipt apply(const Change& change, Milliseconds timeout) {
        Connection connection = connect(timeout);
        const Head head = begin(connection, "PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE");
        for (const auto& [key, expected] : change.preconditions)
            if (revision_of(connection, key) != expected)
                return {CommitOutcome::refused};
        for (const auto& [key, least] : change.floors)
            if (revision_of(connection, key) < least)
                return {CommitOutcome::refused};
        const Revision revision = head.revision + 1;
        std::int64_t entries = head.entries;
        for (const auto& [key, value] : change.writes) {
            entries += (value ? 1 : 0) - (revision_of(connection, key) != 0 ? 1 : 0);
            if (value)
                put(connection, key, *value, revision);
            else
                Statement(connection, "DELETE FROM entries WHERE key = ?").bind_text(key).step();
        }
        Statement(connection, "UPDATE store SET revision = ?, entries = ?")
            .bind(revision)
            .bind(entries)
            .step();
        connection.run("COMMIT");
        highest_ = revision;
        return {CommitOutcome::committed, revision};
    }

    /// A writer holds its lock while it changes the file, so after an event this waits for its commit.
    std::optional<Revision> present_revision() {
        try {
            Connection connection = connect(look_interval);
            return begin(connection, "BEGIN").revision;
        } catch (const StoreError&) {
            return std::nullopt;
        }
    }

    bool watch_file() {
        if (!events_)
            events_.reset(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
        return ::inotify_add_watch(events_.get(), path_.c_str(), IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF) >= 0;
    }

    void drop_events() const {
        std::array<char, 4096> buffer{};
        while (::read(events_.get(), buffer.data(), buffer.size()) > 0) {
        }
    }

    std::string folder_;
    std::string path_;
    std::string id_;
    std::atomic<Revision> highest_ = 0; ///< one that the file has surely reached
    bool was_sound_ = true;
    Descriptor events_;
    Interruption interruption_;
};

} // namespace
} // namespace sqlite

std::unique_ptr<Store> open_sqlite(const std::string& folder, bool may_create) {
    if (folder.empty())
        throw StoreError("the store's folder has no name");
    // SQLite would take a name that begins with "file:" for a URI.
    const std::string place = folder.starts_with("file:") ? "./" + folder : folder;
    const Deadline deadline(sqlite::open_timeout);
    if (may_create)
        sqlite::create_if_absent(place, deadline);
    if (!sqlite::has_private_file(place))
        sqlite::fail(sqlite::file_in(place), "does not exist; 'ocf-ha run' makes it");
    return std::make_unique<sqlite::SqliteStore>(place, deadline);
}

} // namespace ocfkit::ha
