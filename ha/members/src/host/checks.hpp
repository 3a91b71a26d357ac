#pragma once

// What `init` and `join` find out about this host before they change it. All throw Refused.

#include "host/folder.hpp"

#include <ocfkit/ha/members.hpp>

namespace ocfkit::ha::members {

/// Such as "3.4".
std::string release_of_etcd(std::string_view version);
std::string installed_etcd();

/// The units, etcd, the disk and the ports.
void check_host(const std::string& address, const Say& say);

/// A host's name keeps its domain only if the configuration lists it so.
std::string choose_name(const OwnDaemon& daemon, const Choices& choices,
                        const std::vector<std::string>& listed);
/// Empty for none.
std::string choose_watchdog(const OwnDaemon& daemon, const Choices& choices);

/// A command that is repeated must mean the same member. It may name another watchdog.
void check_repetition(Self& self, const OwnDaemon& daemon, const Choices& choices);
/// Refuses if another command was interrupted, and must be finished first.
void check_nothing_pending(const Self& self);

} // namespace ocfkit::ha::members
