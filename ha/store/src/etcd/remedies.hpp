#pragma once

// What an operator can do about a fault of etcd. Each function gives nothing for a fault that may pass.

#include <string>
#include <string_view>

namespace ocfkit::ha::etcd {

inline constexpr const char* remedy_for_quota =
    "run 'etcdctl compact REVISION' with the revision from 'etcdctl endpoint status -w json', then 'etcdctl "
    "defrag --cluster' and 'etcdctl alarm disarm', and set ETCD_AUTO_COMPACTION_RETENTION=5m on every member";

inline constexpr const char* remedy_for_stranger =
    "correct --etcd or that member. If etcd was restored or set up anew, restart ocf-ha on every node";

std::string remedy_for_denial(const std::string& cluster);
/// For libcurl's words.
std::string remedy_for_transport(std::string_view failure);
/// For the words of the gateway, when it cannot reach its own member.
std::string remedy_for_gateway(std::string_view message);
/// For an answer that is not the gateway's.
std::string remedy_for_status(long http_status);

} // namespace ocfkit::ha::etcd
