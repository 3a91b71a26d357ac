#pragma once

// Faults of an etcd that a read does not show. Each check makes connections of its own.

#include <ocfkit/ha/store.hpp>

namespace ocfkit::ha {

struct EndpointSurvey {
    std::string etcd_id;          ///< of the endpoints that answered, unless they are split
    std::size_t answers = 0;      ///< how many did
    std::optional<Problem> split; ///< if they are not one etcd cluster
};

/// Asks each endpoint by itself, and compares those that answer. Throws StoreError if none does.
EndpointSurvey survey_endpoints(const EtcdSettings& settings, Milliseconds timeout);

/// Whether etcd refuses writes because it is full. It writes nothing. Throws StoreError if it cannot tell.
std::optional<Problem> check_space(const EtcdSettings& settings, Milliseconds timeout);

/// Whether etcd will fill up, because this user may not compact it and nobody else does. Throws StoreError if
/// it cannot tell.
std::optional<Problem> check_compaction(const EtcdSettings& settings, Milliseconds timeout);

} // namespace ocfkit::ha
