#pragma once

// The Pacemaker compatibility tools. They are one program, ocf-ha-compat, which agents call through links.

#include <span>
#include <string>
#include <string_view>

namespace ocfkit::ha {

/// Those of the second line answer no call. They are there so that an agent's need of them is noticed.
inline constexpr std::string_view compat_tool_names =
    "attrd_updater crm_attribute crm_master crm_node crm_mon crm_resource cibadmin "
    "crm_failcount crm_simulate crm_standby crm_ticket stonith_admin";

/// Acts as the tool that `argv[0]` names, and gives the exit status.
int run_compat_tool(std::span<char*> argv);

/// Where ocf-ha-compat belongs: beside the program that is running.
std::string compat_program();

/// If `argv[0]` names a tool, this process becomes ocf-ha-compat, or else ends with a message. A daemon of
/// release 0.1.0 links the tools to ocf-ha, and may run on while the package is upgraded.
void forward_compat_call(char** argv);

} // namespace ocfkit::ha
