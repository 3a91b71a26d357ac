#pragma once

// The store as the core sees it: a snapshot to read, and guarded transactions to write.

#include <ocfkit/ha/records.hpp>

#include <variant>

namespace ocfkit::ha {

/// Rises with every commit. A key that is absent has 0.
using Revision = std::int64_t;

struct Configuration {
    std::uint64_t version = 0; ///< rises with every `apply`
    std::string text;
    ValidatedDeployment deployment;
};

template <class Value>
struct Stored {
    std::shared_ptr<const Value> value;
    Revision revision = 0; ///< of its last write
};

/// Consistent, but perhaps old: only a precondition proves anything about the present.
struct View {
    Revision revision = 0;
    Stored<Configuration> configuration; ///< the last that this node could use
    std::string configuration_fault;     ///< why it cannot use the latest
    Stored<Mastership> master;
    Stored<ManagerStatus> manager_status;
    ByName<Stored<Session>> sessions;
    ByName<Stored<Heartbeat>> heartbeats;
    ByName<Stored<Report>> reports;
    ByName<Stored<Command>> commands; ///< by id
    Stored<CopyRecords> copies;
};

struct Key {
    enum class Kind : std::uint8_t {
        configuration,
        master,
        manager_status,
        session,
        heartbeat,
        report,
        command,
        copies,
    };

    Kind kind = Kind::manager_status;
    std::string name; ///< of the node or command
};

/// All of the writes happen, if every precondition holds; or none does.
struct Transaction {
    struct Precondition {
        Key key;
        Revision revision = 0;
    };

    struct Write {
        Key key;
        /// The first deletes the key.
        std::variant<std::monostate, std::shared_ptr<const Configuration>, std::shared_ptr<const Mastership>,
                     std::shared_ptr<const ManagerStatus>, std::shared_ptr<const Session>,
                     std::shared_ptr<const Heartbeat>, std::shared_ptr<const Report>,
                     std::shared_ptr<const Command>, std::shared_ptr<const CopyRecords>>
            value;
    };

    std::vector<Precondition> preconditions; ///< at most 100
    std::vector<Write> writes;               ///< at most 100
};

enum class CommitOutcome : std::uint8_t {
    committed,
    refused, ///< a precondition did not hold
    unknown, ///< no answer came; it may have happened, or may still happen
};

/// An entry that is empty if there is no such name.
template <class Value>
const Stored<Value>& entry_of(const ByName<Stored<Value>>& entries, std::string_view name) {
    static const Stored<Value> absent;
    const auto found = entries.find(name);
    return found == entries.end() ? absent : found->second;
}

/// The services that are, or may be, active on a node, or on their way to it.
std::vector<std::string> services_on(const View& view, const std::string& node);

/// Whether promises may be keeping the node at work.
bool has_vouchers(const View& view, std::string_view node);

/// Empties the list of a node's vouchers, unless it has written since this view. Any node may then judge by
/// its deadline. Only a voucher whose promises have run out may commit this, or an operator.
Transaction release_from_vouchers(const View& view, const std::string& node);

} // namespace ocfkit::ha
