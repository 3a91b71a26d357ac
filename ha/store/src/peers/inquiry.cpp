#include <ocfkit/ha/peer_inquiry.hpp>

#include <ocfkit/base/system.hpp>
#include <ocfkit/ha/peer_socket.hpp>

#include <algorithm>

namespace ocfkit::ha {
namespace {

constexpr Milliseconds pause_before_repeating{50};
constexpr int patience_with_the_living = 6;
constexpr std::size_t pieces_at_once = 16;
constexpr std::uint64_t largest_account = 64U << 20U;

/// The client pulls an account piece by piece, so a daemon keeps nothing for it, and sends nothing unasked.
class Inquiry {
public:
    using Clock = std::chrono::steady_clock;

    struct Source {
        std::string node;
        std::vector<UdpAddress> addresses;
        std::optional<PeerReply> ticket;
        Instant made_at{0};
        std::uint64_t total = 0;
        std::map<std::uint64_t, std::string> pieces; ///< by offset
        std::size_t awaited = 0;
        Clock::time_point next_query;
        Clock::time_point progress = Clock::now();

        [[nodiscard]] bool is_whole() const {
            return total > 0 && pieces.size() * PeerReply::piece_size >= total;
        }
    };

    Inquiry(const PeerDirectory& directory, bool wants_accounts)
        : seal_(directory.key), wants_accounts_(wants_accounts) {
        socket_.admit_only(seal_.mark());
        for (const auto& [node, texts] : directory.addresses) {
            auto& source = sources_.emplace_back(Source{node});
            for (const auto& text : texts)
                if (const auto address = numeric_address(text))
                    source.addresses.push_back(*address);
        }
    }

    std::vector<Source> run(Milliseconds patience) {
        for (;;) {
            bool waits = false;
            for (auto& source : sources_) {
                const bool is_done = wants_accounts_ ? source.is_whole() : source.ticket.has_value();
                if (is_done || source.addresses.empty() ||
                    Clock::now() >
                        source.progress + patience * (source.ticket ? patience_with_the_living : 1))
                    continue;
                waits = true;
                if (source.awaited == 0 || Clock::now() >= source.next_query)
                    ask(source);
            }
            // On a busy host, a reply may lie in the queue when the time is up.
            const auto datagram = socket_.receive(waits ? 10 : 0);
            if (!(datagram && take(*datagram)) && !waits)
                return std::move(sources_);
        }
    }

private:
    void ask(Source& source) {
        PeerQuery query{asker_, static_cast<std::uint64_t>(&source - sources_.data())};
        if (source.ticket)
            query.ticket = source.ticket->time;
        source.awaited = 0;
        source.next_query = Clock::now() + pause_before_repeating;
        for (; query.offset < std::max<std::uint64_t>(source.total, 1) && source.awaited < pieces_at_once;
             query.offset += PeerReply::piece_size) {
            if (source.pieces.contains(query.offset))
                continue;
            ++source.awaited;
            for (const auto& address : source.addresses)
                socket_.send(address, seal_.seal(source.node, encode(query)));
        }
    }

    /// False if it brings nothing new.
    bool take(const PeerSocket::Datagram& datagram) {
        auto content = decode_peer_content(seal_.open(asker_, datagram.bytes).value_or(""));
        auto* const reply = std::get_if<PeerReply>(&content);
        if (reply == nullptr || reply->tag >= sources_.size() || !note(*reply, sources_[reply->tag]))
            return false;
        auto& source = sources_[reply->tag];
        source.progress = Clock::now();
        source.awaited -= std::min<std::size_t>(source.awaited, 1);
        return true;
    }

    static bool note(PeerReply& reply, Source& source) {
        if (reply.total == 0) {
            const bool is_first = !source.ticket;
            if (is_first)
                source.ticket = reply;
            return is_first;
        }
        if (reply.total > largest_account || reply.time < source.made_at)
            return false;
        if (std::exchange(source.made_at, reply.time) != reply.time)
            source.pieces.clear();
        source.total = reply.total;
        return source.pieces.try_emplace(reply.offset, std::move(reply.piece)).second;
    }

    const PeerSeal seal_;
    const bool wants_accounts_;
    const std::string asker_ = "client/" + random_id(); ///< no node's name has a slash
    const PeerSocket socket_;
    std::vector<Source> sources_;
};

} // namespace

ByName<PeerStanding> ask_for_standings(const PeerDirectory& directory, Milliseconds patience) {
    ByName<PeerStanding> standings;
    for (const auto& source : Inquiry(directory, false).run(patience))
        if (source.ticket)
            standings[source.node] = source.ticket->standing;
    return standings;
}

ByName<PeerAccount> ask_for_accounts(const PeerDirectory& directory, Milliseconds patience) {
    ByName<PeerAccount> accounts;
    for (const auto& source : Inquiry(directory, true).run(patience)) {
        std::string bytes;
        for (const auto& [offset, piece] : source.pieces)
            bytes += piece;
        if (auto account = source.is_whole() ? decode_peer_account(bytes) : std::nullopt)
            accounts[source.node] = std::move(*account);
    }
    return accounts;
}

} // namespace ocfkit::ha
