#pragma once

// The commands that do more than read. Each gives its exit status.

#include "snapshot.hpp"

namespace ocfkit::cli {

int apply(const Arguments& arguments);
/// All that is a command to the master.
int send_command(const Arguments& arguments);
int simulate(const Arguments& arguments);

/// Waits until each service is settled or held, and says how it ended. False unless all are settled.
bool await_services(Connection& connection, const std::vector<std::string>& names);
/// Waits until a node in maintenance runs nothing, or what is left there is held.
bool await_empty_node(Connection& connection, const std::string& node);
/// Waits until a node is out of maintenance, and the services are settled or held.
bool await_return(Connection& connection, const std::string& node);
/// Waits until every daemon has taken up the stored configuration. False if one cannot.
bool await_configuration(Connection& connection);

} // namespace ocfkit::cli
