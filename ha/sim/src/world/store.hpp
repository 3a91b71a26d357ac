#pragma once

// The store, and each node's way to it.

#include "random/random.hpp"
#include "world/agenda.hpp"

#include <ocfkit/ha/engine.hpp>

namespace ocfkit::ha::sim {

class Link;

class Store {
public:
    explicit Store(Agenda& agenda) : agenda_(agenda) {}

    [[nodiscard]] const std::shared_ptr<const View>& view() const { return view_; }
    [[nodiscard]] const ManagerStatus& manager_status() const;
    /// Whether its guards held.
    bool commit(const Transaction& transaction);
    void attach(Link& link) { links_.push_back(&link); }

    [[nodiscard]] bool has_quorum() const { return has_quorum_; }
    void set_quorum(bool has_quorum);

private:
    Agenda& agenda_;
    std::shared_ptr<const View> view_ = std::make_shared<View>();
    std::vector<Link*> links_;
    bool has_quorum_ = true;
};

/// Nothing if the commit is not a node's write of its own session.
const Session* session_written_by(const Commit& commit);

class Link {
public:
    enum class State : std::uint8_t {
        sound,
        cut,     ///< nothing passes
        deaf,    ///< requests land, and nothing comes back
        mute,    ///< views come, and no write arrives
        choked,  ///< the same, but only reports are lost
        stalled, ///< a deposed leader serves its old view, and holds writes that may land later
        flaky,   ///< requests and answers are lost or late, and views are old
    };

    using Listener = std::function<void(Event)>;

    Link(Agenda& agenda, Store& store, Random random, Listener listener);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    [[nodiscard]] State state() const { return state_; }
    void set_state(State state);
    /// It takes that state as the node next sends a write of its session.
    void set_state_at_session_write(State state) { awaited_state_ = state; }
    [[nodiscard]] bool is_sound() const { return state_ == State::sound && !awaited_state_; }

    /// A new daemon listens. It gets no answer that was meant for an earlier one.
    void connect();
    void disconnect();
    void send(Commit commit);
    /// Brings the daemon a view, if one can pass.
    void refresh();
    /// Some of the writes that were held land, if the store can be reached.
    void release_held();

private:
    struct Request {
        Commit commit;
        Milliseconds deadline{0};
        std::uint64_t connection = 0;
    };

    Milliseconds latency(Milliseconds timeout);
    bool drops();
    void arrive(const Request& request);
    void answer(const Request& request, Milliseconds delay, CommitDone done);
    void time_out(const Request& request);
    void show_view();

    Agenda& agenda_;
    Store& store_;
    Random random_;
    Listener listener_;
    State state_ = State::sound;
    std::optional<State> awaited_state_;
    std::shared_ptr<const View> old_view_; ///< what a stalled or flaky link shows
    std::vector<Transaction> held_;
    std::uint64_t connection_ = 0;
    bool is_connected_ = false;
    bool is_refreshing_ = false;
};

} // namespace ocfkit::ha::sim
