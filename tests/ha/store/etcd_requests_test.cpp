// One real etcd, with requests and answers that are lost, late or wrong.

#include "proxy.hpp"

namespace ocfkit::ha::test {
namespace {

using Reply = std::optional<std::string>;

/// `store` goes through the proxy, and `direct` does not.
struct Scene {
    Scene() {
        EtcdSettings settings = etcd.settings();
        prefix = "/ocfkit/ha/" + settings.cluster + "/";
        direct = open_etcd(settings);
        settings.endpoints = {proxy.port.url()};
        store = open_etcd(settings);
    }

    void pass() {
        proxy.then([this](const std::string& request) { return proxy.pass(request); });
    }

    /// The next request is applied, then `meanwhile` happens, and no answer comes.
    void lose_answer(const std::function<void()>& meanwhile = [] {}) {
        proxy.then([this, meanwhile](const std::string& request) -> Reply {
            proxy.pass(request);
            meanwhile();
            return std::nullopt;
        });
    }

    /// The next request is kept in `held`, and no answer comes.
    void hold_request() {
        proxy.then([this](const std::string& request) -> Reply {
            held = request;
            return std::nullopt;
        });
    }

    void answer(int status, const std::string& body) {
        proxy.then([=](const std::string&) { return Proxy::answer(status, body); });
    }

    [[nodiscard]] std::size_t chunks() const { return etcd.count_keys(prefix + "chunks/"); }

    Etcd& etcd = shared_etcd();
    std::string prefix;
    std::string held;
    Proxy proxy{etcd.ports[0]};
    std::unique_ptr<Store> direct;
    std::unique_ptr<Store> store;
};

void with_scene(const std::function<void(Scene&)>& check) {
    if (!has_etcd())
        return;
    Scene scene;
    check(scene);
}

constexpr std::size_t three_chunks = 1'100'000;

TEST_CASE("a commit whose answer was lost is reported, with its revision") {
    with_scene([](Scene& scene) {
        scene.lose_answer();
        const Revision revision = commit(*scene.store, {{{"a", 0}}, {{"a", "1"}}});
        CHECK(scene.direct->read({}, ample).entries.at("a").revision == revision);
    });
}

TEST_CASE("a commit whose answer was lost is not applied twice, though its preconditions hold again") {
    with_scene([](Scene& scene) {
        scene.lose_answer([&] { commit(*scene.direct, {.writes = {{"command", std::nullopt}}}); });
        commit(*scene.store, {{{"command", 0}}, {{"command", "move"}}});
        CHECK(holds(*scene.direct, {}));
    });
}

TEST_CASE("a late copy of a refused change cannot be applied") {
    with_scene([](Scene& scene) {
        put(*scene.store, "master", "n1");
        scene.hold_request();
        CHECK(scene.store->commit({{{"master", 0}}, {{"master", "n2"}}}, ample).outcome ==
              CommitOutcome::refused);
        commit(*scene.direct, {.writes = {{"master", std::nullopt}}});
        scene.proxy.pass(scene.held);
        CHECK(holds(*scene.direct, {}));
    });
}

TEST_CASE("a change of unknown outcome may land before the next, but never after it") {
    with_scene([](Scene& scene) {
        scene.hold_request();
        scene.answer(502, "Bad Gateway");
        const Store::Receipt receipt = scene.store->commit({.writes = {{"report", "old"}}}, ample);
        CHECK(receipt.outcome == CommitOutcome::unknown);
        CHECK_SAYS(receipt.error, "HTTP 502: Bad Gateway");
        SUBCASE("before") {
            scene.proxy.pass(scene.held);
            CHECK(holds(*scene.direct, {{"report", "old"}}));
        }
        SUBCASE("after") {}
        put(*scene.store, "report", "new");
        scene.proxy.pass(scene.held);
        CHECK(holds(*scene.direct, {{"report", "new"}}));
    });
}

TEST_CASE("an answer that is not etcd's is neither success, nor a refusal, nor an empty store") {
    with_scene([](Scene& scene) {
        for (const std::string body :
             {"", "{}", "[]", "<html>", R"({"succeeded":true})", R"({"header":{"revision":"9"}})",
              R"({"header":{"revision":"9"},"succeeded":true})",
              R"({"header":{"revision":"9"},"succeeded":true,"responses":[1,2]})"}) {
            CAPTURE(body);
            scene.answer(200, body);
            CHECK(scene.store->commit({.writes = {{"a", "1"}}}, ample).outcome == CommitOutcome::unknown);
            scene.answer(200, body);
            CHECK_FAILS(scene.store->read({}, ample), "not an answer of etcd's gateway");
        }
    });
}

TEST_CASE("a learner is passed over, and its refusal does not make it the preferred member") {
    with_scene([](Scene& scene) {
        EtcdSettings settings = scene.etcd.settings();
        settings.endpoints.insert(settings.endpoints.begin(), scene.proxy.port.url());
        const auto store = open_etcd(settings);
        scene.answer(400, R"({"code":9,"message":"etcdserver: rpc not supported for learner"})");
        put(*store, "a", "1");
        CHECK(holds(*store, {{"a", "1"}}));
        CHECK(scene.proxy.requests == 1);
    });
}

TEST_CASE("a floor lets a change through only while its key is at least that new") {
    with_scene([](Scene& scene) {
        const Revision written = put(*scene.direct, "heartbeat", "1");
        const auto outcome_at = [&](const std::string& key, Revision least) {
            return scene.direct->commit({.writes = {{"a", "1"}}, .floors = {{key, least}}}, ample).outcome;
        };
        CHECK(outcome_at("heartbeat", written) == CommitOutcome::committed);
        CHECK(outcome_at("heartbeat", written + 1) == CommitOutcome::refused);
        CHECK(outcome_at("absent", 1) == CommitOutcome::refused);
    });
}

TEST_CASE("a gateway that is off, or that etcd does not trust, is reported with its remedy") {
    with_scene([](Scene& scene) {
        scene.answer(404, "404 page not found");
        CHECK_FAILS(scene.store->read({}, ample), "enable-grpc-gateway");
        for (int tries = 0; tries < 50; ++tries)
            scene.answer(503, R"({"code":14,"message":"remote error: tls: bad certificate"})");
        CHECK_FAILS(scene.store->read({}, 300ms), "allows clientAuth");
    });
}

TEST_CASE("a read with little news is one small request, on a kept connection") {
    with_scene([](Scene& scene) {
        commit(*scene.direct, {.writes = {{"ledger", noise(200'000)}, {"command", "x"}}});
        const Store::Snapshot known = scene.store->read({}, ample);
        commit(*scene.direct, {.writes = {{"heartbeat", "1"}, {"command", std::nullopt}}});
        scene.proxy.requests = scene.proxy.connections = 0;
        scene.proxy.bytes_answered = 0;
        CHECK(scene.store->read(known, ample).entries.size() == 2);
        CHECK(scene.proxy.requests == 1);
        CHECK(scene.proxy.connections == 0);
        CHECK(scene.proxy.bytes_answered < 2000);
    });
}

TEST_CASE("10 MB that do not compress are stored, and their chunks go when they are replaced") {
    with_scene([](Scene& scene) {
        const std::string value = noise(10'000'000);
        put(*scene.direct, "a/b", value);
        CHECK(scene.chunks() == 20);
        put(*scene.direct, "a", "small");
        CHECK(holds(*scene.direct, {{"a", "small"}, {"a/b", value}}));
        put(*scene.direct, "a/b", noise(three_chunks));
        CHECK(scene.chunks() == 3);
        CHECK(scene.direct->commit({{{"a", 0}}, {{"a/b", noise(three_chunks, 2)}}}, ample).outcome ==
              CommitOutcome::refused);
        CHECK(scene.chunks() == 3);
        put(*scene.direct, "a/b", std::string(three_chunks, 'x'));
        CHECK(scene.chunks() == 0);
    });
}

TEST_CASE("an upload that another writer erases is made again") {
    with_scene([](Scene& scene) {
        scene.pass();
        scene.lose_answer([&] { put(*scene.direct, "a", "small"); });
        put(*scene.store, "a", noise(three_chunks));
        CHECK(holds(*scene.direct, {{"a", noise(three_chunks)}}));
        CHECK(scene.chunks() == 3);
    });
}

TEST_CASE("a read starts again if its chunks are compacted away under it") {
    with_scene([](Scene& scene) {
        put(*scene.direct, "a", noise(three_chunks));
        scene.pass();
        scene.lose_answer([&] { scene.direct->compact(put(*scene.direct, "a", "small")); });
        CHECK(holds(*scene.store, {{"a", "small"}}));
    });
}

TEST_CASE("the second compaction sweeps up orphaned chunks and idle receipts, and nothing else") {
    with_scene([](Scene& scene) {
        put(*scene.store, "kept/%2F", noise(three_chunks));
        scene.pass();
        scene.answer(502, "");
        CHECK(scene.store->commit({.writes = {{"lost", noise(three_chunks)}}}, ample).outcome ==
              CommitOutcome::unknown);
        scene.direct->compact(put(*scene.direct, "a", "1"));
        CHECK(scene.chunks() == 4);
        CHECK(scene.etcd.count_keys(scene.prefix + "receipts/") == 2);
        scene.direct->compact(put(*scene.direct, "a", "2"));
        CHECK(scene.chunks() == 3);
        CHECK(scene.etcd.count_keys(scene.prefix + "receipts/") == 1);
        CHECK_SAYS(
            attempt({"etcdctl", "--endpoints=" + scene.etcd.ports[0].url(), "get", "--rev=1", "a"}).output,
            "compacted");
        put(*scene.store, "a", "3");
        CHECK(holds(*scene.direct, {{"a", "3"}, {"kept/%2F", noise(three_chunks)}}));
    });
}

TEST_CASE("version 1 of the packing is read, and what is damaged or later is named") {
    with_scene([](Scene& scene) {
        const auto plant = [&](const std::string& value) {
            scene.etcd.control({"put", scene.prefix + "records/a", value});
        };
        plant("1 plain\nx");
        CHECK(holds(*scene.direct, {{"a", "x"}}));
        for (const auto& [value, words] :
             ByName<std::string>{{"x", "'a' is damaged: it has no header"},
                                 {"1 zlib 999999999999\nx", "cannot be decompressed"},
                                 {"1 chunks 5 id 999999999", "it has no header"},
                                 {"1 chunks 5 id 999999999\n", "a part of it is missing"},
                                 {"2 plain\nx", "has packing 2"}}) {
            plant(value);
            const std::string error = error_of([&] { scene.direct->read({}, ample); });
            CHECK_SAYS(error, words);
        }
        CHECK_FAILS(scene.direct->read({.revision = 1'000'000}, ample), "restored or wiped");
    });
}

TEST_CASE("two clusters, one named like the start of the other, do not meet") {
    if (!has_etcd())
        return;
    EtcdSettings settings = shared_etcd().settings();
    settings.cluster = "web";
    const auto web = open_etcd(settings);
    settings.cluster = "web0";
    const auto web0 = open_etcd(settings);
    const Revision seen = put(*web, "a", "1");
    commit(*web0, {{{"a", 0}}, {{"a", "2"}}});
    CHECK(sleeps(*web, seen));
    CHECK(holds(*web, {{"a", "1"}}));
    CHECK(holds(*web0, {{"a", "2"}}));
}

} // namespace
} // namespace ocfkit::ha::test
