#include <ocfkit/ha/memory_store.hpp>

namespace ocfkit::ha {
namespace {

Revision revision_of(const View& view, const Key& key) {
    switch (key.kind) {
    case Key::Kind::configuration: return view.configuration.revision;
    case Key::Kind::master: return view.master.revision;
    case Key::Kind::manager_status: return view.manager_status.revision;
    case Key::Kind::session: return entry_of(view.sessions, key.name).revision;
    case Key::Kind::heartbeat: return entry_of(view.heartbeats, key.name).revision;
    case Key::Kind::report: return entry_of(view.reports, key.name).revision;
    case Key::Kind::copies: return view.copies.revision;
    case Key::Kind::command: break;
    }
    return entry_of(view.commands, key.name).revision;
}

template <class Value>
void put(Stored<Value>& entry, const Transaction::Write& write, Revision revision) {
    if (std::holds_alternative<std::monostate>(write.value))
        entry = {};
    else
        entry = {std::get<std::shared_ptr<const Value>>(write.value), revision};
}

template <class Value>
void put(ByName<Stored<Value>>& entries, const Transaction::Write& write, Revision revision) {
    if (std::holds_alternative<std::monostate>(write.value))
        entries.erase(write.key.name);
    else
        put(entries[write.key.name], write, revision);
}

void write_to(View& view, const Transaction::Write& write) {
    switch (write.key.kind) {
    case Key::Kind::configuration: return put(view.configuration, write, view.revision);
    case Key::Kind::master: return put(view.master, write, view.revision);
    case Key::Kind::manager_status: return put(view.manager_status, write, view.revision);
    case Key::Kind::session: return put(view.sessions, write, view.revision);
    case Key::Kind::heartbeat: return put(view.heartbeats, write, view.revision);
    case Key::Kind::report: return put(view.reports, write, view.revision);
    case Key::Kind::copies: return put(view.copies, write, view.revision);
    case Key::Kind::command: return put(view.commands, write, view.revision);
    }
}

} // namespace

bool commit_to(std::shared_ptr<const View>& view, const Transaction& transaction) {
    for (const auto& precondition : transaction.preconditions)
        if (revision_of(*view, precondition.key) != precondition.revision)
            return false;
    if (transaction.writes.empty())
        return true;
    auto next = std::make_shared<View>(*view);
    ++next->revision;
    for (const auto& write : transaction.writes)
        write_to(*next, write);
    view = std::move(next);
    return true;
}

} // namespace ocfkit::ha
