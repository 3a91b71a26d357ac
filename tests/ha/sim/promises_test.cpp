// One engine, whose store and peers the test plays. The scenarios in tests/ha/scenarios/outage have whole
// clusters.

#include <ocfkit/ha/engine.hpp>
#include <ocfkit/ha/memory_store.hpp>
#include <ocfkit/lint/deployment.hpp>
#include <ocfkit/lint/plan.hpp>

#include <algorithm>
#include <array>
#include <doctest/doctest.h>
#include <utility>

namespace ocfkit::ha::test {
namespace {

using namespace std::chrono_literals;

/// n1, with n2 as its voucher.
struct VouchedNode {
    Engine engine{{.node = "n1", .token = "h1/1", .peer_address = "a1"}};
    std::shared_ptr<const View> view = std::make_shared<View>();
    std::vector<Event> events;
    std::vector<PeerMessage> sent;
    Instant now = 1000s;
    bool has_store = true;
    bool voucher_beats = true;

    VouchedNode() {
        static const Source source("two.toml", "[cluster]\nnodes = [\"n1\", \"n2\"]\n");
        const lint::Context context;
        const auto deployment = lint::validated_deployment(lint::check(std::array{&source}, context));
        write({Key::Kind::configuration}, Configuration{1, "", deployment});
        write({Key::Kind::session, "n2"}, session_of_n2(Session::State::open));
        pass(5s);
        REQUIRE(engine.peer_status().vouchers == std::vector<std::string>{"n2"});
    }

    static Session session_of_n2(Session::State state) {
        return {.state = state, .epoch = 1, .owner = "h2/1", .fence_timeout = 20s, .peer_address = "a2"};
    }

    template <class Value>
    void write(Key key, Value value) {
        commit_to(view, {{}, {{std::move(key), std::make_shared<const Value>(std::move(value))}}});
    }

    void carry_out(const Commit& commit) {
        const auto outcome = !has_store                            ? CommitOutcome::unknown
                             : commit_to(view, commit.transaction) ? CommitOutcome::committed
                                                                   : CommitOutcome::refused;
        events.emplace_back(CommitDone{commit.lane, outcome, view->revision});
    }

    void pass(Milliseconds time) {
        for (const auto end = now + time; now < end; now += 100ms) {
            if (has_store && voucher_beats)
                write({Key::Kind::heartbeat, "n2"}, Heartbeat{"h2/1"});
            if (has_store)
                events.emplace_back(Observed{view});
            for (const auto& effect : engine.step(std::exchange(events, {}), now))
                if (const auto* commit = std::get_if<Commit>(&effect))
                    carry_out(*commit);
                else if (const auto* send = std::get_if<SendToPeer>(&effect))
                    sent.push_back(send->message);
        }
    }

    /// Whether it is still a member after 20 s without the store, and with this promise every second.
    bool outlives(const std::string& voucher, const std::string& asker, Milliseconds age = 0ms) {
        has_store = false;
        for (int second = 0; second < 20; ++second) {
            events.emplace_back(PeerHeard{{.node = "n2", .token = voucher, .promise = {{asker, now - age}}}});
            pass(1s);
        }
        return engine.is_member();
    }

    bool promises(std::uint64_t epoch = 1) {
        sent.clear();
        events.emplace_back(PeerHeard{{.node = "n2", .token = "h2/1", .epoch = epoch, .asked_at = 7ms}});
        pass(100ms);
        return std::ranges::count(sent, PeerMessage::Promise{"h2/1", 7ms}, &PeerMessage::promise) == 1;
    }
};

TEST_CASE("only a timely promise of the listed host, to this very daemon, moves the deadline") {
    CHECK(VouchedNode().outlives("h2/1", "h1/1"));
    CHECK(VouchedNode().outlives("h2/2", "h1/1", 7s));
    CHECK_FALSE(VouchedNode().outlives("h3/1", "h1/1"));
    CHECK_FALSE(VouchedNode().outlives("h2/1", "h1/0"));
    CHECK_FALSE(VouchedNode().outlives("h2/1", "h1/1", 9s));
    CHECK_FALSE(VouchedNode().outlives("h2/1", "h1/1", -1s));
}

TEST_CASE("promises only prolong: a lapsed lease needs a committed heartbeat") {
    VouchedNode node;
    node.has_store = false;
    node.pass(10s);
    CHECK_FALSE(node.outlives("h2/1", "h1/1"));
    node.has_store = true;
    node.pass(1s);
    CHECK(node.engine.is_member());
}

TEST_CASE("no promise counts once the list of vouchers is empty") {
    VouchedNode node;
    node.voucher_beats = false;
    node.pass(10s);
    REQUIRE(node.engine.peer_status().vouchers.empty());
    CHECK_FALSE(node.outlives("h2/1", "h1/1"));
}

TEST_CASE("a node promises only while it misses the store, and just after") {
    VouchedNode node;
    CHECK_FALSE(node.promises());
    node.has_store = false;
    node.pass(3s);
    CHECK(node.promises());
    CHECK(node.engine.peer_status().store_lost_at.has_value());
    node.has_store = true;
    node.pass(3s);
    CHECK(node.promises());
    node.pass(3s);
    CHECK_FALSE(node.promises());
    CHECK_FALSE(node.engine.peer_status().store_lost_at.has_value());
}

TEST_CASE("a node promises nothing to a session that it has seen ended") {
    VouchedNode node;
    node.write({Key::Kind::session, "n2"}, VouchedNode::session_of_n2(Session::State::ended));
    node.pass(100ms);
    node.has_store = false;
    node.pass(3s);
    CHECK_FALSE(node.promises());
    CHECK(node.promises(2));
}

TEST_CASE("a member whose messages do not arrive is named") {
    VouchedNode node;
    CHECK(node.engine.peer_status().unheard.empty());
    node.pass(5s);
    CHECK(node.engine.peer_status().unheard == std::vector<std::string>{"n2"});
    node.promises();
    CHECK(node.engine.peer_status().unheard.empty());
}

} // namespace
} // namespace ocfkit::ha::test
