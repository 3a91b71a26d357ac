// The client as a library, on a SQLite store. The real manager decides, and the test plays the daemons.

#include "tests/ha/core/cluster.hpp"
#include "tests/ha/store/support.hpp"

#include <ocfkit/ha/client/client.hpp>
#include <ocfkit/ha/client/json.hpp>

#include <fmt/core.h>
#include <future>

namespace ocfkit::ha::test {
namespace {

using client::Client;
using client::Explanation;
using Refused = client::Refusal::Kind;

const std::string one_node = "[cluster]\nnodes = ['n1']\n";
const std::string three_nodes = "[cluster]\nnodes = ['n1', 'n2', 'n3']\n";
const Command stop_web{.kind = Command::Kind::request, .service = "web", .requested = Requested::stopped};

std::string service(const std::string& name, const std::string& settings = "") {
    return fmt::format("[service.{0}]\n{1}\n[service.{0}.resource.r]\nagent = 'ocf:pacemaker:Stateful'\n"
                       "params = {{ state = '/run/{0}' }}\n",
                       name, settings);
}

std::string affinity(std::string_view kind, std::string_view first, std::string_view second) {
    return fmt::format("[rule.{0}]\nservices = ['{1}', '{2}']\naffinity = '{0}'\n", kind, first, second);
}

std::string only_on(std::string_view name, std::string_view node) {
    return fmt::format("[rule.home]\nservices = ['{}']\nnodes = ['{}']\nstrict = true\n", name, node);
}

const Validator& validator() {
    static const Validator shared;
    return shared;
}

std::shared_ptr<const Configuration> validated(const std::string& text) {
    return validator().validate(Source("ha.toml", text), 1).configuration;
}

/// Holds a state folder's lock as a daemon does. It takes a process, since none sees its own lock.
class LockHolder {
public:
    static constexpr auto token = "token";

    explicit LockHolder(const std::string& folder) : pid_(::fork()) {
        if (pid_ == 0) {
            ::prctl(PR_SET_PDEATHSIG, SIGKILL);
            const int lock = ::open((folder + "/daemon.lock").c_str(), O_RDWR | O_CREAT, 0600);
            struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
            ::fcntl(lock, F_SETLK, &whole);
            sign_daemon_lock(lock, token);
            static_cast<void>(::raise(SIGSTOP));
            ::_exit(0);
        }
        REQUIRE(pid_ > 0);
        ::waitpid(pid_, nullptr, WUNTRACED);
    }
    LockHolder(const LockHolder&) = delete;
    ~LockHolder() {
        ::kill(pid_, SIGKILL);
        ::waitpid(pid_, nullptr, 0);
    }

private:
    pid_t pid_;
};

/// A cluster whose every member has the one lock holder for its daemon, and so is heard.
struct StoredCluster : Cluster {
    Folder folder;
    std::unique_ptr<Store> store = open_sqlite(folder.path, true);
    std::optional<LockHolder> daemon{std::in_place, folder.path};
    std::shared_ptr<const Configuration> configuration;

    explicit StoredCluster(const std::string& text)
        : Cluster("", text.starts_with(one_node) ? "n1" : "n1 n2 n3") {
        configure(text);
    }

    void configure(const std::string& text) {
        configuration = validated(text);
        REQUIRE_MESSAGE(configuration, text);
        deployment = *configuration->deployment.get();
    }

    void run_copy(const std::string& node, const std::string& name, const std::string& score = "") {
        on(node, name).copy_runs = true;
        if (!score.empty())
            reports.at(node).attributes["master-" + name + ".r"] = score;
    }

    template <class Value>
    void put(Transaction& transaction, Key key, Value value) {
        transaction.writes.push_back({std::move(key), std::make_shared<const Value>(std::move(value))});
    }

    /// A client of the cluster as it is now.
    Client client() {
        Transaction transaction;
        put(transaction, {Key::Kind::configuration}, *configuration);
        put(transaction, {Key::Kind::manager_status}, manager_status);
        put(transaction, {Key::Kind::master}, Mastership{"n1", LockHolder::token});
        for (const auto& [node, facts] : input.nodes) {
            const auto state = facts.is_member ? Session::State::open : Session::State::closed;
            put(transaction, {Key::Kind::session, node}, Session{state, 0, LockHolder::token});
            put(transaction, {Key::Kind::report, node}, reports.at(node));
        }
        REQUIRE(store->commit(encode(transaction), ample).outcome == CommitOutcome::committed);
        return {{folder.path}, validator()};
    }

    [[nodiscard]] Revision revision() const { return store->read({}, ample).revision; }
    [[nodiscard]] bool has_command() const {
        return !ViewDecoder().decode(store->read({}, ample)).commands.empty();
    }

    /// What `explain` says of one node, up to its first remark.
    std::string explained(const std::string& name, const std::string& node) {
        const auto nodes = std::get<Explanation>(client().explain(name)).nodes;
        const auto found = std::ranges::find(nodes, node, &Explanation::Node::name);
        REQUIRE(found != nodes.end());
        return fmt::format("{}{}", name_of(found->eligibility),
                           found->remarks.empty() ? "" : ": " + found->remarks.front());
    }
};

template <class Result>
Refused refusal_of(const Result& result) {
    REQUIRE(result.refusals.size() == 1);
    return result.refusals[0].kind;
}

TEST_CASE("a status is typed, and outlives its client") {
    StoredCluster cluster(one_node + service("web") + service("disk", "promotable = true"));
    cluster.run_copy("n1", "disk");
    cluster.on("n1", "web").resources["web.r"] = ResourceState::running;
    cluster.settle();
    const auto status = cluster.client().status();
    CHECK(status.master == "n1");
    CHECK(status.nodes.at(0).state == NodeState::online);
    const auto& disk = status.services.at(0);
    CHECK(std::get<Hold::Cause>(disk.cause.value()) == Hold::Cause::no_promotable_copy);
    CHECK(disk.copies.at(0).role == client::CopyRole::running);
    CHECK(disk.is_held);
    CHECK(std::get<ServiceState>(status.services.at(1).state) == ServiceState::started);
    CHECK(status.services.at(1).is_settled);
    CHECK(has(status_as_json(status), R"("cause": "no-promotable-copy")"));

    cluster.daemon.reset();
    const auto web = cluster.client().status().services.at(1);
    CHECK(!web.is_running);
    CHECK(std::get<client::Cause>(web.cause.value()) == client::Cause::no_daemon);
}

TEST_CASE("a command's refusal has a kind") {
    StoredCluster cluster(three_nodes + service("web"));
    CHECK(refusal_of(Client({cluster.folder.path}, validator()).send(stop_web)) == Refused::no_configuration);
    cluster.settle();
    auto client = cluster.client();
    const auto before = cluster.revision();
    using enum Command::Kind;
    CHECK(refusal_of(client.send({.kind = request, .service = "wep"})) == Refused::unknown_service);
    CHECK(refusal_of(client.send({.kind = migrate, .service = "web", .node = "n9"})) ==
          Refused::unknown_node);
    CHECK(refusal_of(client.send({.kind = fence})) == Refused::unknown_node);
    CHECK(refusal_of(client.send({.kind = restart, .service = "web", .resource = "web.s"})) ==
          Refused::unknown_resource);
    CHECK(refusal_of(client.send({.kind = enter_maintenance})) == Refused::node_not_named);
    CHECK(refusal_of(client.send({.kind = confirm_down, .node = "n2"}, {.is_dry_run = true})) ==
          Refused::by_master);
    CHECK(std::get<client::Refusal>(client.explain("wep")).kind == Refused::unknown_service);
    CHECK(client.send(stop_web, {.is_dry_run = true}).effects == Words{"web is to be stopped"});

    cluster.daemon.reset();
    const auto result = client.send(stop_web);
    CHECK(refusal_of(result) == Refused::no_daemon);
    CHECK(has(result.refusals[0].remedy, "ocf-ha run"));
    CHECK(cluster.revision() == before);
}

TEST_CASE("no command is stored that a running daemon cannot read") {
    StoredCluster cluster(three_nodes + service("web"));
    cluster.settle();
    cluster.reports.at("n2").tracks_copies = false;
    auto client = cluster.client();
    const auto before = cluster.revision();
    CHECK(refusal_of(client.send({.kind = Command::Kind::cleanup, .service = "web"})) == Refused::old_daemon);
    CHECK(cluster.revision() == before);
}

TEST_CASE("the list of versions outlasts a release that does not keep it") {
    StoredCluster cluster(one_node + service("web"));
    auto client = cluster.client();
    REQUIRE(client.apply(Source("second", one_node + service("second"))).version == 2);
    const auto third = encode(StoredConfiguration{3, one_node + service("third")});
    REQUIRE(cluster.store->commit({.writes = {{"configuration", third}}}, ample).outcome ==
            CommitOutcome::committed);
    REQUIRE(client.apply(Source("fourth", one_node + service("fourth"))).version == 4);
    Words listed;
    for (const auto& about : client.versions())
        listed.push_back(fmt::format("{} {}", about.version, about.origin));
    CHECK(listed == Words{"1 ", "3 ", "4 fourth"});
    CHECK(has(std::get<client::ConfigurationText>(client.configuration(3, client::Secrets::shown)).text,
              "third"));
    CHECK(std::get<client::Refusal>(client.configuration(2, client::Secrets::shown)).kind ==
          Refused::unknown_version);
    for (const auto& entry : cluster.store->read({}, ample).entries)
        CHECK(!entry.first.starts_with(archive_prefix));
}

TEST_CASE("apply stores nothing that fails a check") {
    StoredCluster cluster(one_node + service("web"));
    cluster.settle();
    auto client = cluster.client();
    const auto before = cluster.revision();
    const auto twin = replace_all(service("twin"), "/run/twin", "/run/web");
    for (const auto& [text, kind] : std::vector<std::pair<std::string, Refused>>{
             {one_node + service("web") + twin, Refused::unsafe},
             {three_nodes + service("web"), Refused::wrong_store},
             {"[cluster]\nnodes = ['n2']\n" + service("web"), Refused::node_in_use},
             {one_node + replace_all(service("web"), "Stateful", "Statefool"), Refused::unknown_agent}}) {
        INFO(std::string(text));
        const auto result = client.apply(Source("next.toml", text));
        CHECK(result.refusal.value().kind == kind);
        CHECK(has(result.findings, "duplicate-instance") == (kind == Refused::unsafe));
    }
    CHECK_THROWS_AS(client.apply(Source("next.toml", "[service\n")), InputError);
    CHECK(cluster.revision() == before);
}

TEST_CASE("apply tells its changes before it stores them") {
    StoredCluster cluster(one_node + service("web"));
    auto client = cluster.client();
    const Source next("next.toml", one_node + service("web") + service("db"));
    const auto before = cluster.revision();
    const auto foreseen = client.apply(next, {.is_dry_run = true});
    REQUIRE(foreseen.changes.size() == 1);
    CHECK(foreseen.changes[0].kind == client::Change::Kind::start);
    CHECK(foreseen.changes[0].subject == "db.r");

    std::vector<client::ApplyStage> stages;
    const auto result = client.apply(next, {.on_progress = [&](auto stage, const auto&) {
                                         stages.push_back(stage);
                                         CHECK(cluster.revision() == before);
                                     }});
    CHECK(stages == std::vector{client::ApplyStage::validated, client::ApplyStage::planned});
    CHECK(!result.refusal);
    CHECK(client.status().configuration == 2);
    CHECK(client.apply(next).was_stored_before);
}

TEST_CASE("an apply that another has overtaken is a conflict") {
    StoredCluster cluster(one_node + service("web"));
    auto other = cluster.client();
    const auto overtake = [&](client::ApplyStage stage, const auto&) {
        if (stage == client::ApplyStage::planned)
            CHECK(!other.apply(Source("other.toml", one_node + service("db"))).refusal);
    };
    const auto result =
        cluster.client().apply(Source("next.toml", one_node + service("mail")), {.on_progress = overtake});
    CHECK(result.refusal.value().kind == Refused::conflict);
    CHECK(other.status().services.at(0).name == "db");
}

TEST_CASE("a stop token withdraws a command that no master has taken") {
    StoredCluster cluster(one_node + service("web"));
    auto client = cluster.client();
    std::stop_source source;
    auto sent =
        std::async(std::launch::async, [&] { return client.send(stop_web, {.stop = source.get_token()}); });
    while (!cluster.has_command() && sent.wait_for(1ms) == std::future_status::timeout) {
    }
    source.request_stop();
    CHECK(refusal_of(sent.get()) == Refused::interrupted);
    CHECK(!cluster.has_command());

    const auto before = cluster.revision();
    CHECK(refusal_of(client.send(stop_web, {.stop = source.get_token()})) == Refused::interrupted);
    CHECK(cluster.revision() == before);
}

TEST_CASE("a wait lasts until the service is as requested, or its stop token ends it") {
    StoredCluster cluster(one_node + service("web"));
    cluster.on("n1", "web").resources["web.r"] = ResourceState::running;
    cluster.settle();
    cluster.request("web", Requested::stopped);
    auto client = cluster.client();
    std::stop_source source;
    auto waited =
        std::async(std::launch::async, [&] { return client.wait_for(stop_web, source.get_token()); });
    CHECK(waited.wait_for(300ms) == std::future_status::timeout);
    SUBCASE("the token") {
        source.request_stop();
        CHECK(refusal_of(waited.get()) == Refused::interrupted);
    }
    SUBCASE("the service") {
        cluster.on("n1", "web").resources["web.r"] = ResourceState::stopped;
        cluster.settle();
        cluster.client();
        CHECK(waited.get().has_succeeded());
    }
}

TEST_CASE("threads with a client each share one validator") {
    StoredCluster cluster(one_node + service("web"));
    cluster.settle();
    const auto expected = status_as_json(cluster.client().status());
    const Validator unused_so_far;
    std::vector<std::future<std::string>> answers(4);
    for (auto& answer : answers)
        answer = std::async(std::launch::async, [&] {
            return status_as_json(Client({cluster.folder.path}, unused_so_far).status());
        });
    for (auto& answer : answers)
        CHECK(answer.get() == expected);
}

TEST_CASE("explain gives what is wrong with a node") {
    StoredCluster cluster(three_nodes + service("web"));
    cluster.settle();
    CHECK(cluster.explained("web", "n2") == "can");
    std::string expected;
    SUBCASE("silent, though the master has not noticed") {
        cluster.input.nodes["n2"].is_member = false;
        expected = "its daemon is not heard";
    }
    SUBCASE("heard, but not online") {
        cluster.manager_status.nodes["n2"] = NodeState::fence;
        expected = "its state is fence";
    }
    SUBCASE("dropped") {
        cluster.configure("[cluster]\nnodes = ['n1', 'n3']\n" + service("web"));
        expected = "the configuration does not list it";
    }
    SUBCASE("in maintenance") {
        cluster.manager_status.maintenance.insert("n2");
        expected = "it is in maintenance";
    }
    SUBCASE("leaving") {
        cluster.reports["n2"].mode = Mode::shutdown;
        expected = "its mode is shutdown";
    }
    SUBCASE("at fault") {
        cluster.reports["n2"].fault = "no agent";
        expected = "it cannot use the configuration: no agent";
    }
    SUBCASE("forbidden") {
        cluster.configure(three_nodes + service("web") + only_on("web", "n1"));
        expected = "the strict rule home does not list it";
    }
    CHECK(cluster.explained("web", "n2") == "cannot: " + expected);
}

TEST_CASE("explain gives what is wrong with a node's copies") {
    StoredCluster cluster(three_nodes + service("disk", "promotable = true") +
                          service("web", "needs = ['disk:promoted']"));
    cluster.run_copy("n1", "disk", "10");
    cluster.run_copy("n2", "disk");
    cluster.settle();
    for (const auto* name : {"disk", "web"})
        CHECK(cluster.explained(name, "n1") == "cannot: copies of disk are still starting");

    cluster.on("n3", "disk").copy_failed = true;
    cluster.settle();
    for (const auto* name : {"disk", "web"}) {
        CHECK(cluster.explained(name, "n1") == "can: disk.r has the promotion score 10");
        CHECK(cluster.explained(name, "n2") == "cannot: its copy of disk has no promotion score above 0");
        CHECK(cluster.explained(name, "n3") == "cannot: no copy of disk can run there");
    }
    cluster.on("n3", "disk").copy_failed = false;
    CHECK(cluster.explained("disk", "n3") == "cannot: no copy of disk runs there");
}

TEST_CASE("explain gives an apart partner that is there, on its way, or ignored") {
    StoredCluster cluster(three_nodes + service("a") + service("b") + affinity("apart", "a", "b"));
    REQUIRE(cluster.settled() == "a@n1 b@n2");
    CHECK(cluster.explained("a", "n2") == "cannot: b, which must be apart from it, is there");
    cluster.move("b", "n3");
    CHECK(cluster.explained("a", "n3") == "cannot: b, which must be apart from it, is on its way there");
    cluster.settle();
    cluster.request("b", Requested::ignored);
    REQUIRE(cluster.settled() == "a@n1");
    CHECK(cluster.explained("a", "n2") == "can");
    CHECK(cluster.explained("a", "n3") == "cannot: b, which must be apart from it, is there");
}

TEST_CASE("explain gives what holds a together partner") {
    StoredCluster cluster(three_nodes + service("a") + service("b") + affinity("together", "a", "b"));
    REQUIRE(cluster.settled() == "a@n1 b@n1");
    cluster.manager_status.services["b"].failed_nodes = {"n2"};
    CHECK(cluster.explained("a", "n2") == "cannot: it has failed there");

    cluster.manager_status.services.erase("a");
    cluster.reports["n1"].mode = Mode::restart;
    CHECK(cluster.explained("a", "n3") == "cannot: its partners are on n1, which takes no services now");
}

TEST_CASE("no node can take a service that is in error") {
    StoredCluster cluster(three_nodes + service("web"));
    cluster.failures["web@n1"] = Result::fatal;
    REQUIRE(cluster.settled() == "web@n1:error web!error");
    CHECK(cluster.explained("web", "n1") == "cannot: it has failed there");
    CHECK(cluster.explained("web", "n2") == "cannot: the service is in error");
}

struct RandomClusters {
    std::mt19937 engine;

    bool chance(unsigned percent) { return engine() % 100 < percent; }

    std::string text() {
        const std::array needs{"", "needs = ['lock']", "needs = ['disk']", "needs = ['disk:promoted']"};
        auto made = three_nodes + service("disk", "promotable = true") + service("lock", "clone = true");
        for (const auto* name : {"a", "b"})
            made += service(name, needs.at(engine() % needs.size()));
        if (chance(60))
            made += affinity(chance(50) ? "apart" : "together", "a", "b");
        if (chance(40))
            made += only_on("a", chance(50) ? "n2" : "n3");
        return made;
    }

    void shake(StoredCluster& cluster, const std::string& node) {
        if (node != "n1" && chance(20))
            cluster.silence(node, true);
        if (chance(10))
            cluster.reports[node].fault = "no agent";
        if (chance(15))
            cluster.failures["b@" + node] = chance(50) ? Result::fatal : Result::failed_hard;
        for (const auto* name : {"disk", "lock"}) {
            if (chance(75))
                cluster.run_copy(node, name, chance(50) ? "5" : "0");
            else
                cluster.on(node, name).copy_failed = chance(60);
        }
    }
};

TEST_CASE("explain and the manager agree on random clusters") {
    using enum Hold::Cause;
    const std::set on_no_node{error,    no_node,         strict_rule,       apart,
                              together, copies_starting, no_promotable_copy};
    int placed = 0;
    int held = 0;
    for (unsigned seed = 1; seed <= 150; ++seed) {
        RandomClusters random{std::mt19937(seed)};
        const auto text = random.text();
        if (!validated(text))
            continue;
        StoredCluster cluster(text);
        for (const auto* node : {"n1", "n2", "n3"})
            random.shake(cluster, node);
        cluster.settle();
        auto client = cluster.client();
        for (const auto* name : {"a", "b", "disk"}) {
            INFO("seed ", seed, ", service ", std::string(name), ": ", cluster.picture());
            const auto explanation = std::get<Explanation>(client.explain(name));
            std::set<std::string> able;
            for (const auto& node : explanation.nodes)
                if (node.eligibility != Explanation::Eligibility::cannot)
                    able.insert(node.name);
            const auto hold = cluster.manager_status.holds.find(name);
            if (hold == cluster.manager_status.holds.end()) {
                CHECK(able.contains(explanation.status.node));
                ++placed;
            } else if (on_no_node.contains(hold->second.cause)) {
                CHECK(able.empty());
                ++held;
            }
        }
    }
    CHECK(placed > 100);
    CHECK(held > 100);
}

} // namespace
} // namespace ocfkit::ha::test
