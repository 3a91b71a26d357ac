#pragma once

// Who votes in etcd. With one or two members it is one, and else all, up to five. etcd allows one learner,
// and cannot demote a voter, so two voters are passed through on each way between one and three.

#include "cluster/etcd.hpp"

namespace ocfkit::ha::members {

inline constexpr std::size_t most_voters = 5;

/// Starts an etcd of which this host is the first member, and waits for it.
void start_first_seat(Etcd& etcd, const Self& self);

/// Whether `take_seat` has something to do.
bool lacks_seat(const Survey& survey, const Self& self);
/// Makes this host a voter, a learner or nothing, as there is room. If that fails, no pair of voters is left.
void take_seat(Etcd& etcd, const Self& self);

/// Takes whoever is at this address out of etcd. The only voter hands over to the learner.
void vacate_seat(Etcd& etcd, const std::string& address);
/// If there are two voters, it leaves one. The other's keeper then makes it a learner.
void end_pair(Etcd& etcd);

} // namespace ocfkit::ha::members
