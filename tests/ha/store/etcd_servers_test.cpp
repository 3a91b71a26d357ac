// Real etcd servers that fail, or ask who is calling.

#include "support.hpp"

#include <ocfkit/ha/etcd_checks.hpp>

namespace ocfkit::ha::test {
namespace {

std::size_t leader_of(const Etcd& etcd) {
    const std::string table = etcd.control({"endpoint", "status"});
    for (const std::string_view line : split(table, "\n"))
        for (std::size_t member = 0; member < etcd.ports.size(); ++member)
            if (line.starts_with(etcd.ports[member].url() + ",") &&
                line.find(", true, ") != std::string_view::npos)
                return member;
    FAIL("no leader in ", table);
    return 0;
}

/// Makes NAME.key and NAME.crt, signed by the authority `signer` if one is named.
void make_certificate(const std::string& name, const std::string& subject, const std::string& signer = {}) {
    run(Words{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
              "-nodes", "-keyout", name + ".key", "-out", name + ".crt", "-subj", subject} +
        (signer.empty() ? Words()
                        : Words{"-CA", signer + ".crt", "-CAkey", signer + ".key", "-addext",
                                "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"}));
}

TEST_CASE("faulty settings are refused at once, and no password is shown") {
    const Port port;
    const auto error_for = [](const EtcdSettings& settings) {
        return error_of([&] { open_etcd(settings); });
    };
    CHECK(error_for({{port.url() + "/", "https://[::1]:2379", " http://n1.example:2379"}}).empty());
    CHECK_SAYS(error_for({}), "no etcd endpoint");
    for (const char* url : {"", "n1:2379", "http://n1", "http://:1", "http://n1:0", "http://n1:1/v3",
                            "file://n1:1", "http://a/b:1"})
        CHECK_SAYS(error_for({{url}}), "is neither http://HOST:PORT");
    for (const std::string& name : Words{"", "a/b", "a b", std::string(64, 'a')})
        CHECK_SAYS(error_for({{port.url()}, name}), "the cluster's name");
    CHECK_SAYS(error_for({{"http://me:hunter2@n1:1"}}), "holds a user's name");
    CHECK(error_for({{"http://me:hunter2@n1:1"}}).find("hunter2") == std::string::npos);
    CHECK_SAYS(error_for({.endpoints = {port.url()}, .ca_file = "/dev/null"}), "write https://");
    CHECK_SAYS(error_for({.endpoints = {port.url("https")}, .ca_file = "/no/such"}),
               "CA file /no/such: No such file");
    CHECK_SAYS(error_for({.endpoints = {port.url("https")}, .key_file = "/dev/null"}),
               "without its certificate");
    CHECK_SAYS(error_for({.endpoints = {port.url()}, .user = "me"}), "both a user and a password");
}

TEST_CASE("when no member answers, the error says what each did") {
    const Port closed;
    const Port silent;
    REQUIRE(::listen(silent.socket.get(), 16) == 0);
    CHECK_FAILS(open_etcd({{closed.url()}})->read({}, ample),
                "etcd cannot be reached: " + closed.url() + ": cannot connect");
    const auto store = open_etcd({{closed.url(), silent.url()}});
    const Store::Receipt receipt = store->commit({.writes = {{"a", "1"}}}, 300ms);
    CHECK(receipt.outcome == CommitOutcome::unknown);
    CHECK_SAYS(receipt.error, "did not answer within 300ms");
    CHECK_SAYS(receipt.error, silent.url() + ": no answer");
    CHECK(sleeps(*store, 1));
    CHECK(is_woken(*store, 1, [&] { store->interrupt(); }));
}

TEST_CASE("a silent member is asked once, and then left alone by every thread") {
    if (!has_etcd())
        return;
    const Port silent;
    REQUIRE(::listen(silent.socket.get(), 16) == 0);
    ::fcntl(silent.socket.get(), F_SETFL, O_NONBLOCK);
    const auto was_asked = [&] {
        return static_cast<bool>(Descriptor(::accept(silent.socket.get(), nullptr, nullptr)));
    };
    EtcdSettings settings = shared_etcd().settings();
    settings.endpoints.insert(settings.endpoints.begin(), silent.url());
    const auto store = open_etcd(settings);
    const Revision seen = put(*store, "a", "1");
    CHECK(was_asked());
    while (was_asked()) {
    }
    settings.endpoints.erase(settings.endpoints.begin());
    CHECK(is_woken(*store, seen, [&] { put(*open_etcd(settings), "a", "2"); }));
    std::jthread([&] { CHECK(holds(*store, {{"a", "2"}})); }).join();
    CHECK_FALSE(was_asked());
}

TEST_CASE("three members: a stopped leader and a dead member are passed over, and a minority gives nothing") {
    if (!has_etcd())
        return;
    Etcd etcd(3);
    const std::size_t leader = leader_of(etcd);
    EtcdSettings settings = etcd.settings();
    std::swap(settings.endpoints[0], settings.endpoints[leader]);
    const auto store = open_etcd(settings);
    const auto watcher = open_etcd(settings);
    Revision last = put(*store, "a", "1");
    CHECK(sleeps(*watcher, last));

    etcd.signal(leader, SIGSTOP);
    CHECK(is_woken(*watcher, last, [&] {
        last = commit(*store, {{{"a", last}}, {{"a", "2"}}});
        CHECK(holds(*watcher, {{"a", "2"}}));
    }));
    etcd.signal(leader, SIGCONT);
    etcd.kill((leader + 1) % 3);
    CHECK(is_woken(*watcher, last, [&] { last = commit(*store, {{{"a", last}}, {{"a", "3"}}}); }));

    etcd.kill((leader + 2) % 3);
    CHECK_FAILS(store->read({}, 300ms), "did not answer");
    CHECK(store->commit({.writes = {{"b", "1"}}}, 300ms).outcome == CommitOutcome::unknown);
    etcd.start((leader + 1) % 3);
    put(*store, "b", "2");
    CHECK(holds(*watcher, {{"a", "3"}, {"b", "2"}}));
}

TEST_CASE("an etcd of another cluster is told apart, and never answers for ours") {
    if (!has_etcd())
        return;
    Etcd ours;
    Etcd stranger;
    EtcdSettings settings = ours.settings();
    CHECK_FALSE(survey_endpoints(settings, ample).split);
    put(*open_etcd(settings), "a", "1");
    settings.etcd_id = open_etcd(settings)->read({}, ample).etcd_id;
    settings.endpoints.insert(settings.endpoints.begin(), stranger.ports[0].url());
    CHECK_SAYS(survey_endpoints(settings, ample).split.value_or(Problem{}).why, "not one etcd cluster");
    CHECK(holds(*open_etcd(settings), {{"a", "1"}}));
    ours.kill(0);
    CHECK_FAILS(open_etcd(settings)->read({}, 1s), "belongs to the etcd cluster");
    CHECK(open_etcd(settings)->commit({.writes = {{"a", "2"}}}, 1s).outcome == CommitOutcome::unknown);
}

TEST_CASE("an etcd at its quota says so, can be read, and takes commits again after the documented cure") {
    if (!has_etcd())
        return;
    Etcd etcd(1, {"--quota-backend-bytes=1000000"});
    const EtcdSettings settings = etcd.settings();
    const auto store = open_etcd(settings);
    CHECK_FALSE(check_space(settings, ample));
    Store::Receipt receipt;
    eventually([&] {
        receipt = store->commit({.writes = {{"a", noise(100'000)}}}, ample);
        return receipt.outcome != CommitOutcome::committed;
    });
    CHECK(receipt.outcome == CommitOutcome::unknown);
    CHECK_SAYS(receipt.error, "database space exceeded");
    CHECK_SAYS(check_space(settings, ample).value_or(Problem{}).remedy, "defrag");
    etcd.control({"compact", "--physical", std::to_string(store->read({}, ample).revision)});
    etcd.control({"defrag"});
    etcd.control({"alarm", "disarm"});
    put(*store, "a", "1");
    CHECK(holds(*store, {{"a", "1"}}));
}

TEST_CASE("TLS: each side checks the other's certificate") {
    if (!has_etcd() || !can_run({"openssl", "version"}))
        return;
    const Folder folder;
    const std::string at = folder.path + "/";
    make_certificate(at + "ca", "/CN=ca");
    make_certificate(at + "other", "/CN=other");
    make_certificate(at + "server", "/O=server", at + "ca");
    make_certificate(at + "client", "/O=client", at + "ca");
    Etcd etcd(
        1,
        {"--cert-file=" + at + "server.crt", "--key-file=" + at + "server.key", "--client-cert-auth",
         "--trusted-ca-file=" + at + "ca.crt"},
        {.ca_file = at + "ca.crt", .certificate_file = at + "client.crt", .key_file = at + "client.key"});
    EtcdSettings settings = etcd.settings();
    const auto store = open_etcd(settings);
    CHECK(is_woken(*store, put(*store, "a", "1"), [&] { put(*store, "a", "2"); }));
    CHECK(holds(*store, {{"a", "2"}}));

    EtcdSettings distrusting = settings;
    distrusting.ca_file = at + "other.crt";
    CHECK_FAILS(open_etcd(distrusting)->read({}, ample), "SSL certificate problem");
    settings.certificate_file = settings.key_file = "";
    CHECK_FAILS(open_etcd(settings)->read({}, ample), "etcd cannot be reached");
}

TEST_CASE("a user needs only its cluster's prefix, and its token is renewed") {
    if (!has_etcd())
        return;
    Etcd etcd;
    EtcdSettings settings = etcd.settings();
    const auto anonymous = open_etcd(settings);
    settings.user = "ha";
    settings.password = "hunter\"2";
    const auto store = open_etcd(settings);
    const auto watcher = open_etcd(settings);
    Revision last = put(*store, "a", "before");

    etcd.control({"user", "add", "root:root"});
    etcd.control({"user", "add", "ha:" + settings.password});
    etcd.control({"role", "add", "ha"});
    etcd.control(
        {"role", "grant-permission", "ha", "--prefix", "readwrite", "/ocfkit/ha/" + settings.cluster + "/"});
    etcd.control({"user", "grant-role", "ha", "ha"});
    etcd.control({"auth", "enable"});
    CHECK(is_woken(*watcher, last, [&] { last = put(*store, "a", noise(1'100'000)); }));
    CHECK_FAILS(anonymous->read({}, ample), "give --etcd-user");

    // Later releases of etcd let only root compact it.
    const bool may_compact = attempt({"etcdctl", "--endpoints=" + settings.endpoints[0],
                                      "--user=ha:" + settings.password, "compact", "0"})
                                 .output.find("permission denied") == std::string::npos;
    CHECK(check_compaction(settings, ample).has_value() == !may_compact);
    etcd.control({"--user=root:root", "compact", std::to_string(last)});
    CHECK_FALSE(check_compaction(settings, ample));

    // Deleting a user ends its tokens, and the restart ends the watch.
    etcd.control({"--user=root:root", "user", "delete", "ha"});
    etcd.control({"--user=root:root", "user", "add", "ha:" + settings.password});
    etcd.control({"--user=root:root", "user", "grant-role", "ha", "ha"});
    last = put(*store, "a", "renewed");
    etcd.kill(0);
    etcd.start(0);
    etcd.await();
    CHECK(is_woken(*watcher, last, [&] { put(*store, "a", "after"); }));
    CHECK(holds(*store, {{"a", "after"}}));

    EtcdSettings stranger = settings;
    stranger.cluster = "other";
    CHECK_FAILS(open_etcd(stranger)->read({}, ample), "permission denied");
    settings.password = "hunter3";
    const Store::Receipt receipt = open_etcd(settings)->commit({.writes = {{"a", "x"}}}, ample);
    CHECK(receipt.outcome == CommitOutcome::unknown);
    CHECK_SAYS(receipt.error, "refuses the user ha: etcdserver: authentication failed");
    CHECK(receipt.error.find("hunter") == std::string::npos);
}

} // namespace
} // namespace ocfkit::ha::test
