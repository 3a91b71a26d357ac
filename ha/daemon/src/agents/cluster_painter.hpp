#pragma once

#include "telemetry/log.hpp"

#include <ocfkit/ha/node_folder.hpp>

namespace ocfkit::ha {

/// Writes what the compatibility tools know of the cluster. Safe to use from any thread.
class ClusterPainter {
public:
    struct Subject {
        std::shared_ptr<const Store::Snapshot> snapshot;
        std::shared_ptr<const Configuration> configuration;
        bool is_member = false;
    };

    ClusterPainter(NodeFolder folder, std::string node, Log& log)
        : folder_(std::move(folder)), node_(std::move(node)), outage_(log) {}

    /// It asks for the subject in its turn, so that no older picture follows a newer one.
    void paint(const std::function<Subject()>& subject, bool with_resources);

private:
    [[nodiscard]] ClusterPicture picture_of(const Subject& subject, const View& view) const;

    NodeFolder folder_;
    std::string node_;
    std::mutex mutex_;
    ViewDecoder decoder_;
    std::optional<ClusterPicture> picture_;
    std::optional<std::vector<PlacedResource>> resources_;
    Outage outage_;
};

} // namespace ocfkit::ha
