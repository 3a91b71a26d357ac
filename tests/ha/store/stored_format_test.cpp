// format-1.txt is what version 1 wrote, a key and its value on each line. It never changes.

#include "support.hpp"

#include "ha/store/src/format/fields.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/plan.hpp>

namespace ocfkit::ha::test {
namespace {

using Kind = Key::Kind;

template <class Value>
std::shared_ptr<const Value> shared(Value value) {
    return std::make_shared<const Value>(std::move(value));
}

Store::Snapshot snapshot_of(const ByName<std::optional<std::string>>& values, Revision revision = 1) {
    Store::Snapshot snapshot{revision};
    for (const auto& [key, value] : values)
        snapshot.entries[key] = {shared(value.value()), revision};
    return snapshot;
}

Store::Snapshot frozen_sample() {
    const std::string text = first_bytes(OCFKIT_SOURCE "/tests/ha/store/format-1.txt", 1 << 20);
    ByName<std::optional<std::string>> values;
    for (const std::string_view line : split(text, "\n"))
        values[std::string(line.substr(0, line.find(' ')))] = line.substr(line.find(' ') + 1);
    return snapshot_of(values);
}

ValidatedDeployment no_services() {
    static const Source source("empty.toml", "version = 1\n");
    const lint::Context context;
    return lint::validated_deployment(lint::check(std::array{&source}, context));
}

struct Sample {
    Command command{Command::Kind::confirm_down, "0001", "db", "n2", Requested::ignored};
    std::string text = "# é\r\n[service.db]\n";
    Load load{{8, 1024}, {0.1, 512}};
    std::vector<HistoryEvent> history{
        {1'700'000'000'000, "n1", {LogEntry::Level::warning, "db", "it failed"}}};
    ServiceStatusRecord record{.state = ServiceState::migrate,
                               .node = "n1",
                               .uid = 5,
                               .target = "n2",
                               .pending = ServiceStatusRecord::Move{"n4", true},
                               .running = true,
                               .failed_nodes = {"n2"},
                               .maintenance_node = "n3",
                               .reason = "asked",
                               .definition = "d1",
                               .identity_keys = {"c1", "c2"},
                               .arrived_from = "n5",
                               .sweep_node = "n6"};
    ManagerStatus manager_status{.last_uid = UINT64_MAX,
                                 .nodes = {{"n1", NodeState::online}, {"n2", NodeState::fence}},
                                 .services = {{"db", record}, {"idle", {}}},
                                 .overrides = {{"db", {Requested::disabled, Requested::stopped}}},
                                 .holds = {{"db", {Hold::Cause::no_fencing, "n2 is silent", "confirm"}}},
                                 .maintenance = {"n3"},
                                 .disarm = Disarm{false, true},
                                 .answers = {{"0000", true, {"a", "b"}}}};
    ServiceReport service{.uid = 5,
                          .result = Result::failed_hard,
                          .is_probing = true,
                          .is_active = true,
                          .copy_runs = true,
                          .copy_failed = true,
                          .has_leftovers = true,
                          .detail = "timed out",
                          .resources = {{"db.disk", ResourceState::promoted}}};
    Report report{.epoch = 3,
                  .configuration = 7,
                  .mode = Mode::shutdown,
                  .fault = "no agent",
                  .services = {{"db", service}},
                  .attributes = {{"master-db", "10"}}};
    Session session{.state = Session::State::parked,
                    .epoch = 3,
                    .owner = "t1",
                    .has_watchdog = true,
                    .fence_timeout = 20s};

    [[nodiscard]] Store::Snapshot encoded() const {
        Store::Change change =
            encode({.writes = {{{Kind::command, "0001"}, shared(command)},
                               {{Kind::configuration}, shared(Configuration{7, text, no_services()})},
                               {{Kind::heartbeat, "n1"}, shared(Heartbeat{"t1", load})},
                               {{Kind::manager_status}, shared(manager_status)},
                               {{Kind::master}, shared(Mastership{"n1", "t1"})},
                               {{Kind::report, "n1"}, shared(report)},
                               {{Kind::session, "n1"}, shared(session)}}});
        change.writes.merge(encode_history("n1", history).writes);
        return snapshot_of(change.writes);
    }

    void check_is_in(const Store::Snapshot& snapshot) const {
        const View view = ViewDecoder().decode(snapshot);
        CHECK(*view.commands.at("0001").value == command);
        CHECK(view.heartbeats.at("n1").value->load == load);
        CHECK(view.heartbeats.at("n1").value->owner == "t1");
        CHECK(*view.manager_status.value == manager_status);
        CHECK(view.master.value->node == "n1");
        CHECK(view.master.value->owner == "t1");
        CHECK(*view.reports.at("n1").value == report);
        CHECK(*view.sessions.at("n1").value == session);
        const StoredConfiguration configuration = configuration_in(snapshot).value();
        CHECK(std::tie(configuration.version, configuration.text, configuration.revision) ==
              std::tuple(7U, text, 1));
        const HistoryEvent read = history_in(snapshot).at(0);
        CHECK(std::tie(read.time, read.node, read.entry.level, read.entry.service, read.entry.text) ==
              std::tie(history[0].time, history[0].node, history[0].entry.level, history[0].entry.service,
                       history[0].entry.text));
    }
};

TEST_CASE_FIXTURE(Sample, "what version 1 wrote is read, and is still what is written") {
    check_is_in(frozen_sample());
    const ByName<std::string> written = values_in(encoded());
    for (const auto& [key, value] : values_in(frozen_sample()))
        CHECK(written.at(key) == value);
}

TEST_CASE_FIXTURE(Sample, "text that is not UTF-8 comes back as it was") {
    text = std::string("# caf\xe9\0\xed\xa0\x80\n", 11);
    manager_status.services["db"].reason = report.attributes["master-db"] = history[0].entry.text = "\xff";
    manager_status.disarm = Disarm();
    check_is_in(encoded());
    report.attributes = {{"a\xff", "1"}};
    CHECK(ViewDecoder().decode(encoded()).reports.at("n1").value->attributes.contains("a\uFFFD"));
}

struct Anything {
    template <class Type>
    operator Type() const;
};

template <class Type, class... Members>
constexpr std::size_t count_members() {
    if constexpr (requires { Type{Members()..., Anything()}; })
        return count_members<Type, Members..., Anything>();
    else
        return sizeof...(Members);
}

#pragma GCC diagnostic ignored "-Wconversion"

TEST_CASE_TEMPLATE("every member has a stored name", Type, LogEntry, HistoryEvent, Command, Answer,
                   ServiceStatusRecord::Move, ServiceStatusRecord, Hold, Override, Disarm, ManagerStatus,
                   ServiceReport, Report, Session, Capacity, Load, Heartbeat, Mastership) {
    std::set<std::string> names;
    format::fields(format::Of<Type>(), [&](const char* name, auto) { names.insert(name); });
    CHECK(names.size() == count_members<Type>());
}

TEST_CASE_TEMPLATE("every enumerator is stored by the name that users see", Type, ServiceState, NodeState,
                   Mode, Requested, Result, ResourceState, Session::State) {
    const auto names = format::names(Type());
    for (std::size_t index = 0; index < names.size(); ++index)
        CHECK(std::string(name_of(static_cast<Type>(index))) == names.at(index));
    CHECK_THROWS(name_of(static_cast<Type>(names.size())));
}

TEST_CASE("unknown keys and fields are passed over") {
    const View view = ViewDecoder().decode(
        snapshot_of({{"master", R"({"format":1,"node":"n1","new":[{}]})"}, {"ledgers", "?"}}));
    CHECK(view.master.value->node == "n1");
    CHECK(view.manager_status.value == nullptr);
}

TEST_CASE("a hold whose cause is of a later release keeps its text") {
    const View view = ViewDecoder().decode(
        snapshot_of({{"ledger", R"({"format":1,"holds":{"a":{"cause":"new","text":"why"}}})"}}));
    CHECK(view.manager_status.value->holds.at("a") == Hold{Hold::Cause::unknown, "why"});
}

TEST_CASE("a damaged or later record is refused, with its key and place") {
    const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
    for (const auto& [text, words] : ByName<std::string>{
             {"", "'ledger' is damaged: it is not a JSON object"},
             {"{}", "has no format version"},
             {R"({"format":2,"services":7})", "'ledger' has format 2, and this ocf-ha reads only format 1"},
             {R"({"format":1,"last_uid":-1})", "/last_uid is out of range"},
             {R"({"format":1,"last_uid":1.5})", "/last_uid is not a whole number"},
             {R"({"format":1,"services":[]})", "/services is not an object"},
             {R"({"format":1,"services":{"a\n":{"state":"new"}}})",
              "/state is a word that this version does not know"},
             {R"({"format":1,"services":{"a":{"running":1}}})",
              "/services/a/running is neither true nor false"},
             {R"({"format":1,"services":{"a":{"node":{"base64":"!!!!"}}}})", "/services/a/node is not text"},
             {R"({"format":1,"services":{"a":{"node":{"base64":"QQ=A"}}}})", "/services/a/node is not text"},
             {R"({"format":1,"services":{"a":{"node":{"base64":"    "}}}})", "/services/a/node is not text"},
             {R"({"format":1,"maintenance":)" + deep + "}", "/maintenance is not text"}}) {
        const Store::Snapshot snapshot = snapshot_of({{"ledger", text}});
        const std::string error = error_of([&] { ViewDecoder().decode(snapshot); });
        CHECK_SAYS(error, words);
        CHECK(error == printable(error));
    }
}

TEST_CASE("a mirror decodes only what has changed, and outlasts a damaged record") {
    ViewDecoder decoder;
    Store::Snapshot snapshot = frozen_sample();
    const View before = decoder.decode(snapshot);
    snapshot.entries.erase("command/0001");
    snapshot.entries["session/n1"] = {shared(std::string("?")), 2};
    CHECK_FAILS(decoder.decode(snapshot), "'session/n1' is damaged");
    snapshot.entries["session/n1"] = {shared(std::string(R"({"format":1,"epoch":4})")), 3};
    const View after = decoder.decode(snapshot);
    CHECK(after.manager_status.value == before.manager_status.value);
    CHECK(after.commands.empty());
    CHECK(after.sessions.at("n1").revision == 3);
    CHECK(*after.sessions.at("n1").value == Session{.epoch = 4});
}

TEST_CASE("a release that knows no vouchers takes a session with them for one without a watchdog") {
    const auto stored = [](const Session& session) {
        const auto change = encode({.writes = {{{Kind::session, "n1"}, shared(session)}}});
        CHECK(*ViewDecoder().decode(snapshot_of(change.writes)).sessions.at("n1").value == session);
        return change.writes.at("session/n1").value_or("");
    };
    Session session{.has_watchdog = true, .peer_address = "192.0.2.1:7390"};
    CHECK_SAYS(stored(session), R"("has_watchdog":true)");
    session.vouchers = {{"n2", "h2"}};
    CHECK(stored(session).find(R"("has_watchdog")") == std::string::npos);
    session.has_watchdog = false;
    CHECK(stored(session).find("watchdog") == std::string::npos);
}

TEST_CASE("a transaction keeps its preconditions and deletions, and one that makes no sense is refused") {
    const Store::Change change =
        encode({{{{Kind::master}, 4}, {{Kind::session, "n1"}, 0}}, {{{Kind::command, "1"}, {}}}});
    CHECK(change.preconditions == ByName<Revision>{{"master", 4}, {"session/n1", 0}});
    CHECK_FALSE(change.writes.at("command/1").has_value());
    CHECK_FAILS(encode({.preconditions = {{{Kind::master}, 4}, {{Kind::master}, 5}}}),
                "two revisions of master");
    CHECK_FAILS(encode({.writes = {{{Kind::manager_status}, shared(Session())}}}), "another kind");
}

TEST_CASE("the nodes' histories are merged by time") {
    Store::Change change = encode_history("n1", std::vector<HistoryEvent>{{1, "n1"}, {3, "n1"}});
    change.writes.merge(encode_history("n2", std::vector<HistoryEvent>{{2, "n2"}}).writes);
    std::string order;
    for (const HistoryEvent& event : history_in(snapshot_of(change.writes)))
        order += event.node;
    CHECK(order == "n1n2n1");
}

} // namespace
} // namespace ocfkit::ha::test
