#pragma once

#include <ocfkit/profiles/sameness.hpp>

namespace ocfkit::runtime {

struct HostNames {
    profiles::Resolver resolve;
    std::vector<std::string> unanswered; ///< paths whose file system did not answer in time
};

/// Looks up what an instance's paths and devices are on this host: symbolic links, even dangling ones, and
/// device numbers. A dead network mount delays this by two seconds at most, so that it can still be stopped.
HostNames look_up_on_host(const profiles::Instance& instance);

} // namespace ocfkit::runtime
