#pragma once

#include <ocfkit/runtime/plan.hpp>

namespace ocfkit::runtime {

inline constexpr std::string_view parameter_prefix = "OCF_RESKEY_";
inline constexpr std::string_view meta_prefix = "CRM_meta_";

/// A meta-attribute that is a length of time. A bare number is milliseconds. Throws a Refusal.
std::optional<Milliseconds> meta_duration(const Request& request, const std::string& name);

/// The variables that OCF 1.1 and Pacemaker give an agent.
Variables agent_variables(const Settings& settings, const schema::AgentName& agent, const Request& request,
                          const std::string& name, Milliseconds timeout);

/// Our own environment with `variables` on top. Inherited parameters are dropped, since no lock would
/// cover them. So is NOTIFY_SOCKET, or a child could speak to systemd in our name, and whatever begins with
/// one of `also_dropped`.
std::vector<std::string> full_environment(const Variables& variables,
                                          std::initializer_list<std::string_view> also_dropped = {});

/// The shell library expects its folder for state files to exist.
void make_state_folder(const Variables& variables);

} // namespace ocfkit::runtime
