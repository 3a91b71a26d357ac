#include "peers/channel.hpp"

#include "host/clock.hpp"

#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_unsent_letters = 1000;
constexpr std::chrono::hours pause_between_forgery_warnings{1};

} // namespace

PeerChannel::PeerChannel(Parts parts, const Store::Snapshot& snapshot)
    : parts_(std::move(parts)), book_(parts_.log), desk_(parts_.inbox, parts_.health),
      keeper_(parts_.store, book_, parts_.state_folder,
              {parts_.node, parts_.etcd.cluster, parts_.etcd.endpoints}, parts_.log) {
    observe(snapshot, ViewDecoder().decode(snapshot));
    start_thread("peer-listener", [this] { listen(); });
}

void PeerChannel::observe(const Store::Snapshot& snapshot, const View& view) {
    desk_.observe(std::make_shared<const Store::Snapshot>(snapshot));
    take_key(snapshot);
    ChannelKeeper::Needs needs{key_, key_revision_ == 0};
    const std::lock_guard lock(mutex_);
    for (const auto& [node, session] : view.sessions) {
        if (auto& reader = readers_[node]; reader.session != session.revision)
            reader = {session.value->owner, session.value->epoch, session.revision};
        if (!session.value->peer_address.empty() && session.value->state != Session::State::closed)
            needs.addresses[node] = session.value->peer_address;
    }
    keeper_.follow(std::move(needs));
}

// Until the store has a sound key again, the last one serves.
void PeerChannel::take_key(const Store::Snapshot& snapshot) {
    const auto revision = revision_in(snapshot, peer_key_record);
    if (std::exchange(key_revision_, revision) == revision)
        return;
    try {
        if (auto key = peer_key_in(snapshot)) {
            auto next = std::make_shared<const PeerSeal>(key_ = std::move(*key));
            parts_.socket.admit_only(next->mark());
            const std::lock_guard lock(mutex_);
            seal_ = std::move(next);
        }
    } catch (const StoreError& error) {
        parts_.log.error(fmt::format("{}. To mend it, run 'etcdctl del /ocfkit/ha/{}/records/{}'",
                                     error.what(), parts_.etcd.cluster, peer_key_record));
    }
}

std::shared_ptr<const PeerSeal> PeerChannel::seal() {
    const std::lock_guard lock(mutex_);
    return seal_;
}

void PeerChannel::send(SendToPeer effect) {
    if (unsent_ >= most_unsent_letters)
        return;
    ++unsent_;
    sender_.post([this, due = std::move(effect)] {
        deliver(due);
        --unsent_;
    });
}

void PeerChannel::deliver(const SendToPeer& effect) {
    std::unique_lock lock(mutex_);
    const auto sealer = seal_;
    PeerLetter letter{readers_[effect.node].token, 0, effect.message};
    lock.unlock();
    if (!sealer)
        return;
    for (const auto& address : book_.find(effect.address)) {
        letter.number = ++last_number_;
        parts_.socket.send(address, sealer->seal(effect.node, encode(letter)));
    }
}

void PeerChannel::listen() {
    for (;;)
        if (const auto datagram = parts_.socket.receive(-1))
            take(*datagram);
}

void PeerChannel::take(const PeerSocket::Datagram& datagram) {
    const auto opener = seal();
    if (!opener || !datagram.bytes.starts_with(opener->mark())) {
        ++unmarked_;
        return;
    }
    const auto fingerprint = PeerSeal::fingerprint(datagram.bytes);
    auto& known = opened_[fingerprint % opened_.size()];
    if (known == fingerprint) {
        ++replayed_;
        return;
    }
    const auto bytes = opener->open(parts_.node, datagram.bytes);
    if (!bytes)
        return note_forgery(datagram.source);
    known = fingerprint;
    auto content = decode_peer_content(*bytes);
    if (auto* letter = std::get_if<PeerLetter>(&content)) {
        ++(take(std::move(*letter)) ? accepted_ : replayed_);
    } else if (const auto* query = std::get_if<PeerQuery>(&content)) {
        const bool has_expired = AccountDesk::has_expired(*query);
        ++(has_expired ? replayed_ : accepted_);
        if (const auto reply = has_expired ? std::nullopt : desk_.answer(*query))
            if (const auto text = encode(*reply); text.size() <= bytes->size())
                parts_.socket.send(datagram.source, opener->seal(query->asker, text));
    }
}

// A letter names the daemon that it is for, so none that was sent before this one started can pass.
bool PeerChannel::take(PeerLetter letter) {
    const auto& message = letter.message;
    if (letter.reader != parts_.token || !replays_.admits(message.token, letter.number))
        return false;
    // The store may have gone before this node read the sender's new session.
    if (const std::lock_guard lock(mutex_); message.epoch > readers_[message.node].epoch) {
        auto& reader = readers_[message.node];
        reader = {message.token, message.epoch, reader.session};
    }
    parts_.inbox.post(PeerHeard{std::move(letter.message)});
    return true;
}

void PeerChannel::note_forgery(const UdpAddress& source) {
    ++forged_;
    if (const auto now = boot_time(); now >= next_complaint_) {
        next_complaint_ = now + pause_between_forgery_warnings;
        parts_.log.warning(fmt::format("a datagram from {} is forged, or meant for another node, and was "
                                       "dropped. For an hour, more of them are only counted",
                                       source.text()));
    }
}

ByName<std::uint64_t> PeerChannel::datagrams() const {
    return {{"accepted", accepted_},
            {"filtered", parts_.socket.dropped() + unmarked_},
            {"forged", forged_},
            {"replayed", replayed_}};
}

} // namespace ocfkit::ha
