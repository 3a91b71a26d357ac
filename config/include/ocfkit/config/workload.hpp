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
    bool is_attached = true; ///< to one node at a time, and without drawing its pods there
    bool is_linstor = false;
    bool suits_writers = false; ///< its class names a cluster file system, or an export by NFS
    Span two_primaries;         ///< where its class allows them
};

/// The pods of one workload, as users of a claim.
struct Claimant {
    std::string id;
    std::int64_t replicas = 1;
    bool is_on_every_node = false;
    bool is_brief = false;        ///< a job
    bool overlaps_itself = false; ///< an update ends the old pod only when the new one is ready
    bool follows_pods = false;    ///< it must run on the node of certain pods
    std::string node;             ///< the only one that it may run on
    Span span;
};

/// A PersistentVolumeClaim, or a template for one.
struct VolumeClaim {
    enum class Access : std::uint8_t { unknown, one_pod, one_node, many_readers, many_writers };

    std::string name;
    Access access = Access::unknown;
    bool is_block = false;
    Volume storage;
    std::vector<Claimant> users;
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
