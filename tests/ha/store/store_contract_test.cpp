// What the engine relies on, shown for each store.

#include "support.hpp"

#include <atomic>

namespace ocfkit::ha::test {
namespace {

/// Runs a check on two handles of one empty store, for each kind of store.
void for_each_store(const std::function<void(Store&, Store&)>& check) {
    SUBCASE("SQLite") {
        const Folder folder;
        const auto first = open_sqlite(folder.path, true);
        check(*first, *open_sqlite(folder.path, false));
    }
    SUBCASE("etcd") {
        if (!has_etcd())
            return;
        const EtcdSettings settings = shared_etcd().settings();
        check(*open_etcd(settings), *open_etcd(settings));
    }
}

TEST_CASE("what one commits, another reads, byte for byte") {
    for_each_store([](Store& store, Store& other) {
        const Store::Snapshot empty = other.read({}, ample);
        CHECK(empty.entries.empty());
        const ByName<std::string> values{{"a", ""},
                                         {"a/b", std::string("\0\xff\n", 3)},
                                         {"ä %2F'\"", "1 zlib 5\n"},
                                         {"long", std::string(100'000, 'x')}};
        const Revision revision = commit(store, {.writes = {values.begin(), values.end()}});
        const Store::Snapshot snapshot = other.read(empty, ample);
        CHECK(revision > empty.revision);
        CHECK(snapshot.revision == revision);
        CHECK(values_in(snapshot) == values);
        for (const auto& [key, entry] : snapshot.entries)
            CHECK(entry.revision == revision);
    });
}

TEST_CASE("a change is refused whole unless every precondition holds") {
    for_each_store([](Store& store, Store& other) {
        const Revision old = put(store, "a", "old");
        const Revision present = put(store, "a", "new");
        for (const ByName<Revision>& preconditions :
             std::vector<ByName<Revision>>{{{"a", 0}},
                                           {{"a", old}},
                                           {{"a", present + 1}},
                                           {{"b", present}},
                                           {{"a", present}, {"b", old}}}) {
            CHECK(other.commit({preconditions, {{"a", std::nullopt}, {"c", "x"}}}, ample).outcome ==
                  CommitOutcome::refused);
            CHECK(other.commit({preconditions, {}}, ample).outcome == CommitOutcome::refused);
        }
        CHECK(holds(store, {{"a", "new"}}));
        commit(other,
               {{{"a", present}, {"b", 0}}, {{"a", std::nullopt}, {"c", "x"}, {"never", std::nullopt}}});
        commit(other, {{{"a", 0}}, {}});
        CHECK(holds(store, {{"c", "x"}}));
    });
}

TEST_CASE("a read shares what is unchanged, and notices a deletion beside a creation") {
    for_each_store([](Store& store, Store& other) {
        commit(store, {.writes = {{"kept", "1"}, {"changed", "2"}, {"deleted", "3"}}});
        const Store::Snapshot before = other.read({}, ample);
        commit(store, {.writes = {{"changed", "4"}, {"deleted", std::nullopt}, {"made", "5"}}});
        Store::Snapshot after = other.read(before, ample);
        CHECK(values_in(after) == ByName<std::string>{{"kept", "1"}, {"changed", "4"}, {"made", "5"}});
        CHECK(after.entries.at("kept").value == before.entries.at("kept").value);
        after.entries.erase("kept");
        CHECK(*other.read(after, ample).entries.at("kept").value == "1");
    });
}

TEST_CASE("the largest transaction fits, although its values together exceed one request") {
    for_each_store([](Store& store, Store& other) {
        Store::Change change;
        ByName<std::string> values;
        for (unsigned index = 0; index < 100; ++index) {
            const std::string key = "key/" + std::to_string(index);
            change.preconditions[key] = 0;
            change.writes[key] = values[key] = noise(index < 4 ? 450'000 : 20, index);
        }
        commit(store, change);
        CHECK(holds(other, values));
    });
}

TEST_CASE("one read can bring more than the 4 MiB that gRPC allows by default") {
    for_each_store([](Store& store, Store& other) {
        ByName<std::string> values;
        for (const char* key : {"a", "b", "c", "d", "e"})
            put(store, key, values[key] = noise(900'000));
        CHECK(holds(other, values));
    });
}

TEST_CASE("racing writers lose no update, and a reader never sees half of one") {
    for_each_store([](Store& store, Store& other) {
        commit(store, {.writes = {{"left", "0"}, {"right", "0"}}});
        std::atomic<int> faults = 0;
        const auto count_up = [&](Store& handle) {
            Store::Snapshot seen;
            for (int done = 0; done < 10 && faults == 0;) {
                seen = handle.read(seen, ample);
                const Store::Entry& left = seen.entries.at("left");
                const std::string next = std::to_string(std::stoi(*left.value) + 1);
                const CommitOutcome outcome =
                    handle.commit({{{"left", left.revision}}, {{"left", next}, {"right", next}}}, ample)
                        .outcome;
                faults += *left.value != *seen.entries.at("right").value || outcome == CommitOutcome::unknown;
                done += outcome == CommitOutcome::committed;
            }
        };
        std::vector<std::jthread> threads;
        for (Store* handle : {&store, &store, &other, &other})
            threads.emplace_back(count_up, std::ref(*handle));
        threads.clear();
        CHECK(faults == 0);
        CHECK(holds(store, {{"left", "40"}, {"right", "40"}}));
    });
}

TEST_CASE("a wait ends at a commit, before it or during it, and otherwise lasts") {
    for_each_store([](Store& store, Store& other) {
        const Revision first = put(other, "a", "1");
        CHECK(is_woken(store, first - 1, [] {}));
        CHECK(sleeps(store, first));
        Revision last = first;
        CHECK(is_woken(store, last, [&] { last = put(other, "a", "2"); }));
        CHECK(is_woken(store, last, [&] { last = commit(store, {.writes = {{"a", std::nullopt}}}); }));
        CHECK(is_woken(store, first, [] {}));
        CHECK(sleeps(store, last));
    });
}

TEST_CASE("an interruption ends the present wait, or else the next, and only one") {
    for_each_store([](Store& store, Store&) {
        const Revision seen = put(store, "a", "1");
        CHECK(is_woken(store, seen, [&] { store.interrupt(); }));
        store.interrupt();
        store.interrupt();
        CHECK(is_woken(store, seen, [] {}));
        CHECK(sleeps(store, seen));
    });
}

TEST_CASE("compaction loses no record, no deletion and no wake-up") {
    for_each_store([](Store& store, Store& other) {
        commit(store, {.writes = {{"kept", "1"}, {"deleted", "2"}}});
        const Store::Snapshot old = other.read({}, ample);
        commit(store, {.writes = {{"deleted", std::nullopt}}});
        const Revision last = put(store, "made", "3");
        store.compact(last);
        store.compact(last);
        store.compact(last + 1'000'000);
        CHECK(is_woken(other, old.revision, [] {}));
        const Store::Snapshot present = other.read(old, ample);
        CHECK(values_in(present) == ByName<std::string>{{"kept", "1"}, {"made", "3"}});
        CHECK(is_woken(other, present.revision, [&] { put(store, "made", "4"); }));
    });
}

} // namespace
} // namespace ocfkit::ha::test
