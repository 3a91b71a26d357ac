#pragma once

// The text of a claim: one file for each action that holds or awaits locks.
// docs/reference/run-folder.md has the format.

#include "locks/processes.hpp"

#include <ocfkit/profiles/sameness.hpp>

namespace ocfkit::runtime {

struct ClaimRecord {
    bool readable = true; ///< false for a later format, which is taken to conflict with everything
    std::string boot;
    std::uint64_t pid_namespace = 0;
    int runner = 0;
    std::string purpose; ///< "start of fs-data (ocf:heartbeat:Filesystem)"
    Milliseconds since{0};
    Milliseconds timeout{0};
    std::vector<profiles::LockKey> keys;
    std::optional<AgentProcess> agent;
    bool ending = false; ///< its process group was signalled, so the claim lasts until all of that is gone
};

/// A key as claims store it: each stretch between slashes becomes a digest, since a key may hold a secret.
/// Keys that conflict still do in this form.
profiles::LockKey stored_form(profiles::LockKey key);

std::string format_claim(const ClaimRecord& record);
ClaimRecord parse_claim(std::string_view text);

/// Records the calling process as the agent. Safe between fork and exec.
bool append_agent(int claim);
void append_ending(int claim);
/// For the next agent that runs under the claim.
void append_timeout(int claim, Milliseconds timeout);

} // namespace ocfkit::runtime
