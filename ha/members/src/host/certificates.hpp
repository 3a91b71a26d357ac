#pragma once

// The cluster's authority, and the certificate that each member issues to itself with it. All is PEM.

#include <string>
#include <string_view>

namespace ocfkit::ha::members {

struct Credentials {
    std::string certificate;
    std::string key;
};

std::string new_key();
/// It never expires, since etcd reads it only at its start.
Credentials new_authority();
/// For servers and clients at this address, for a year.
std::string issue_certificate(const Credentials& authority, const std::string& key,
                              const std::string& address);
/// Whether it is unreadable, is for another key, or has used up half of its time.
bool needs_renewal(const Credentials& own);

/// 32 hex digits that nobody can guess.
std::string new_secret();
/// The first 32 hex digits of SHA-256.
std::string fingerprint(std::string_view bytes);

} // namespace ocfkit::ha::members
