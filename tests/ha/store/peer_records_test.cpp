#include <ocfkit/ha/peer_records.hpp>
#include <ocfkit/ha/peer_socket.hpp>

#include <doctest/doctest.h>

#include <random>

namespace ocfkit::ha {
namespace {

const PeerKey key{"cluster", std::string(32, 'k')};
const PeerLetter letter{
    "h2/r", 7, {"n1", "h1/r", 3, Instant(0), {{"h2/r", Instant(5)}}, true, {{"n3", Milliseconds(9)}}}};

PeerAccount some_account() {
    PeerAccount account{{Milliseconds(4000), true, true}, {"why", "remedy"}, {.epoch = 3}, {9}};
    for (const char* name : {"ledger", "history/n1", peer_key_record})
        account.records.entries[name] = {std::make_shared<const std::string>("one\ntwo\xff"), 4};
    return account;
}

TEST_CASE("a datagram opens only unchanged, for its addressee, under its key and in its cluster") {
    const PeerSeal seal(key);
    const auto datagram = seal.seal("n2", "content");
    CHECK(seal.open("n2", datagram) == "content");
    CHECK(datagram.size() == PeerSeal::overhead + 7);
    CHECK(datagram != seal.seal("n2", "content"));
    CHECK(!seal.open("n3", datagram));
    for (const auto& other : {PeerSeal({"other", key.secret}), PeerSeal({"cluster", std::string(32, 'x')})})
        CHECK(!other.open("n2", other.mark() + datagram.substr(other.mark().size())));
    for (std::size_t at = 0; at < datagram.size(); ++at) {
        auto changed = datagram;
        changed[at] ^= 1;
        CHECK(!seal.open("n2", changed));
        CHECK(!seal.open("n2", datagram.substr(0, at)));
    }
}

TEST_CASE("records come back as they were sent") {
    CHECK(std::get<PeerLetter>(decode_peer_content(encode(letter))).message == letter.message);
    const auto account = decode_peer_account(encode(some_account())).value();
    CHECK(account.standing == some_account().standing);
    CHECK(account.report == some_account().report);
    CHECK(account.records.entries.size() == 1); // neither the history nor the key
    CHECK(*account.records.entries.at("ledger").value == "one\ntwo\xff");
}

TEST_CASE("the largest reply is no larger than a query, which needs no fragments on IPv6") {
    constexpr auto most = std::numeric_limits<std::uint64_t>::max();
    const PeerReply reply{most, never, {never, true, true},
                          most, most,  std::string(PeerReply::piece_size, 'x')};
    CHECK(encode(reply).size() <= encode(PeerQuery()).size());
    CHECK(encode(PeerQuery()).size() + PeerSeal::overhead <= 1232);
}

TEST_CASE("garbage is turned down") {
    std::mt19937 chance(1);
    const std::vector sound{encode(letter), encode(PeerQuery{"client/1", 1, Instant(2), 3}).substr(0, 100),
                            encode(PeerReply{1, Instant(2), {}, 5, 0, "piece"}), encode(some_account())};
    int turned_down = 0;
    for (int round = 0; round < 4000; ++round) {
        auto bytes = sound[chance() % sound.size()];
        for (auto changes = 1 + chance() % 4; changes > 0 && !bytes.empty(); --changes)
            bytes.replace(chance() % bytes.size(), chance() % 3, chance() % 12, static_cast<char>(chance()));
        turned_down += decode_peer_content(bytes).index() == 0 && !decode_peer_account(bytes) ? 1 : 0;
    }
    CHECK(turned_down > 3000);
    CHECK(decode_peer_content("letter\n" + std::string(60'000, '[')).index() == 0);
    CHECK(decode_peer_content("letter\n{\"format\":2}\n").index() == 0);
    CHECK(!decode_peer_account("-1\nx"));
}

TEST_CASE("only a name needs resolving") {
    CHECK(numeric_address("[0:0::1]:7390").value().text() == "[::1]:7390");
    CHECK(!numeric_address("localhost:7390"));
    CHECK(std::ranges::count(resolve_address("localhost:7390"), "127.0.0.1:7390", &UdpAddress::text) == 1);
}

} // namespace
} // namespace ocfkit::ha
