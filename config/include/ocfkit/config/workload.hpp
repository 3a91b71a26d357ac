#pragma once

#include <ocfkit/base/source.hpp>

#include <string>
#include <vector>

namespace ocfkit::config {

struct Volume {
    enum class Kind : std::uint8_t {
        replicated, ///< the loss of its quorum sets off a fail-over
        unwatched,  ///< of the same storage, but it sets off none
        portable,   ///< it does not stand in the way of one
        host,       ///< it lies on one host
        foreign,    ///< other storage, which no quorum guards
        unknown,
    };

    Kind kind = Kind::unknown;
    std::string name;
    std::string what; ///< in words, such as "the host path /srv"
    std::string host_path;
    bool is_written = true;
    Span span;
};

/// Containers that a controller moves when their replicated storage loses its quorum.
struct Workload {
    std::string id;
    std::vector<Volume> volumes;
    bool has_owner = true;              ///< something would make it anew on another node
    bool moves_with_any_volume = false; ///< the controller is told to overlook other storage
    Span span;
};

} // namespace ocfkit::config
