#pragma once

// The private etcd, through its JSON gateway. All throws StoreError.

#include "host/folder.hpp"
#include "host/https.hpp"

#include <functional>

namespace ocfkit::ha::members {

/// A member of etcd.
struct Seat {
    std::string id;
    std::string address;
    bool is_learner = false;
    bool has_started = false; ///< ever
    bool answers = false;
    bool leads = false;
};

/// The cluster, as of a moment after the question.
struct Survey {
    Roster roster;
    std::string revision = "0"; ///< of the roster
    std::vector<Seat> seats;
    std::string via;     ///< the address that has told this
    std::string release; ///< of the etcd there

    [[nodiscard]] const Seat* seat_at(std::string_view address) const;
    [[nodiscard]] const Seat* learner() const;
    [[nodiscard]] std::size_t voters() const;
    /// Of the member there, or else the address itself.
    [[nodiscard]] std::string name_at(const std::string& address) const;
    /// The voter that should rather lead than this one: one that answers, and a node before a witness.
    [[nodiscard]] const Seat* successor_of(const Seat& seat) const;
};

/// For one thread at a time.
class Etcd {
public:
    /// It begins with the members that this host knows, and passes over an etcd of an era before its own.
    explicit Etcd(const Self& self);

    /// Asks all members at once. One that has no quorum cannot answer with old data.
    Survey survey();
    /// Repeats the edit on a new survey until it is stored.
    Roster edit_roster(const std::function<void(Roster&)>& edit);

    /// Gives its id.
    std::string add_learner(const Survey& survey, const std::string& address);
    void promote(const Survey& survey, const Seat& learner);
    void move_leadership(const Seat& leader, const Seat& successor);
    /// A leader first hands over, which spares the cluster an election.
    void remove(const Survey& survey, const Seat& seat);

private:
    Https& server_at(const std::string& address);
    Survey ask_all();

    std::int64_t era_;
    std::vector<std::string> addresses_;
    ByName<Https> servers_;
};

} // namespace ocfkit::ha::members
