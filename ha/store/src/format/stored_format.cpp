#include "record_text.hpp"

namespace ocfkit::ha {
namespace {

constexpr std::string_view warnings_prefix = "warnings/";

std::optional<std::string> text_of(const Transaction::Write& write) {
    // The variant lists its records in the order of Key::Kind.
    if (write.value.index() != 0 && write.value.index() != static_cast<std::size_t>(write.key.kind) + 1)
        throw StoreError("a record of another kind cannot be stored as " + printable(stored_key(write.key)));
    return std::visit(
        []<class Pointer>(const Pointer& value) -> std::optional<std::string> {
            if constexpr (std::is_same_v<Pointer, std::monostate>)
                return std::nullopt;
            else if (value == nullptr)
                throw StoreError("an empty record cannot be stored");
            else if constexpr (std::is_same_v<Pointer, std::shared_ptr<const Configuration>>)
                return format::record_to_text(StoredConfiguration{value->version, value->text});
            else
                return format::record_to_text(*value);
        },
        write.value);
}

template <class Value>
Stored<Value> refreshed(const Stored<Value>& last, std::string_view key, const Store::Entry& entry) {
    if (last.value != nullptr && last.revision == entry.revision)
        return last;
    return {std::make_shared<const Value>(format::record_from_text<Value>(key, *entry.value)),
            entry.revision};
}

template <class Value>
Stored<Value> single(const Store::Snapshot& snapshot, Key::Kind kind, const Stored<Value>& last) {
    const auto found = snapshot.entries.find(stored_key({kind}));
    return found == snapshot.entries.end() ? Stored<Value>() : refreshed(last, found->first, found->second);
}

template <class Value>
ByName<Stored<Value>> named(const Store::Snapshot& snapshot, Key::Kind kind,
                            const ByName<Stored<Value>>& last) {
    const std::string prefix = stored_key({kind});
    ByName<Stored<Value>> result;
    for (const auto& [key, entry] : snapshot.entries)
        if (key.starts_with(prefix)) {
            const std::string name = key.substr(prefix.size());
            result[name] = refreshed(entry_of(last, name), key, entry);
        }
    return result;
}

} // namespace

std::string stored_key(const Key& key) {
    constexpr std::array kinds{"configuration", "master",  "ledger",   "session/",
                               "heartbeat/",    "report/", "command/", "copies"};
    const std::string kind = kinds.at(static_cast<std::size_t>(key.kind));
    return kind.ends_with('/') ? kind + key.name : kind;
}

Revision revision_in(const Store::Snapshot& snapshot, std::string_view key) {
    const auto found = snapshot.entries.find(key);
    return found == snapshot.entries.end() ? 0 : found->second.revision;
}

Store::Change encode(const Transaction& transaction) {
    Store::Change change;
    for (const Transaction::Precondition& precondition : transaction.preconditions) {
        const auto entry =
            change.preconditions.emplace(stored_key(precondition.key), precondition.revision).first;
        if (entry->second != precondition.revision)
            throw StoreError("a transaction expects two revisions of " + printable(entry->first));
    }
    for (const Transaction::Write& write : transaction.writes)
        change.writes[stored_key(write.key)] = text_of(write);
    return change;
}

std::optional<StoredConfiguration> configuration_in(const Store::Snapshot& snapshot) {
    const auto found = snapshot.entries.find(stored_key({Key::Kind::configuration}));
    if (found == snapshot.entries.end())
        return std::nullopt;
    auto configuration = format::record_from_text<StoredConfiguration>(found->first, *found->second.value);
    configuration.revision = found->second.revision;
    return configuration;
}

std::string encode(const StoredConfiguration& configuration) {
    return format::record_to_text(configuration);
}

View ViewDecoder::decode(const Store::Snapshot& snapshot) {
    View view;
    view.revision = snapshot.revision;
    view.master = single(snapshot, Key::Kind::master, last_.master);
    view.manager_status = single(snapshot, Key::Kind::manager_status, last_.manager_status);
    view.sessions = named(snapshot, Key::Kind::session, last_.sessions);
    view.heartbeats = named(snapshot, Key::Kind::heartbeat, last_.heartbeats);
    view.reports = named(snapshot, Key::Kind::report, last_.reports);
    view.commands = named(snapshot, Key::Kind::command, last_.commands);
    view.copies = single(snapshot, Key::Kind::copies, last_.copies);
    last_ = view;
    return view;
}

Store::Change encode_history(const std::string& node, std::span<const HistoryEvent> events) {
    Store::Change change;
    change.writes[std::string(history_prefix) + node] =
        format::record_to_text(format::History{{events.begin(), events.end()}});
    return change;
}

std::vector<HistoryEvent> history_in(const Store::Snapshot& snapshot) {
    std::vector<HistoryEvent> all;
    for (const auto& [key, entry] : snapshot.entries)
        if (key.starts_with(history_prefix))
            std::ranges::move(format::record_from_text<format::History>(key, *entry.value).events,
                              std::back_inserter(all));
    std::ranges::stable_sort(all, {}, &HistoryEvent::time);
    return all;
}

Store::Change encode_warnings(const std::string& node, const NodeWarnings& warnings) {
    Store::Change change;
    change.writes[std::string(warnings_prefix) + node] =
        warnings.problems.empty() ? std::nullopt : std::optional(format::record_to_text(warnings));
    return change;
}

NodeWarnings warnings_in(const Store::Snapshot& snapshot, const std::string& node) {
    const auto found = snapshot.entries.find(std::string(warnings_prefix) + node);
    return found == snapshot.entries.end()
               ? NodeWarnings()
               : format::record_from_text<NodeWarnings>(found->first, *found->second.value);
}

std::string encode(const ClusterIdentity& identity) {
    return format::record_to_text(identity);
}

std::string encode(const Arrival& arrival) {
    return format::record_to_text(arrival);
}

Stored<ClusterIdentity> identity_in(const Store::Snapshot& snapshot) {
    const auto found = snapshot.entries.find(identity_key);
    return found == snapshot.entries.end() ? Stored<ClusterIdentity>()
                                           : refreshed<ClusterIdentity>({}, found->first, found->second);
}

ByName<Stored<Arrival>> arrivals_in(const Store::Snapshot& snapshot) {
    ByName<Stored<Arrival>> arrivals;
    for (const auto& [key, entry] : snapshot.entries)
        if (key.starts_with(arrival_prefix))
            arrivals[key.substr(arrival_prefix.size())] = refreshed<Arrival>({}, key, entry);
    return arrivals;
}

} // namespace ocfkit::ha
