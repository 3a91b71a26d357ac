#pragma once

#include "connection.hpp"

namespace ocfkit::ha::client {

/// The id of the service's resource that an attribute of this name bans. Empty if it bans none.
std::string banned_resource(std::string_view attribute, const std::string& service);

/// Deletes the bans that a clean-up covers, and says which.
std::vector<std::string> lift_bans(Connection& connection, const Command& cleanup, bool is_dry_run);

/// Whether a node still reports a ban of the service that has been deleted.
bool has_stale_ban(const Connection& connection, const std::string& service);

} // namespace ocfkit::ha::client
