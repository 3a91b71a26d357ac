#pragma once

#include <ocfkit/ha/tool_socket.hpp>

namespace ocfkit::ha {

/// The cluster, as one call of a tool sees it. Its methods throw CallFailure and InputError.
class Cluster {
public:
    /// It has every write that was acknowledged before. If the daemon or the store is away, it is as they
    /// left it.
    explicit Cluster(ToolRequest::Kind depth = ToolRequest::Kind::sync);

    [[nodiscard]] const std::string& node() const { return node_; }
    /// With this node's own attributes.
    [[nodiscard]] const ClusterPicture& picture() const { return picture_; }
    [[nodiscard]] std::vector<PlacedResource> resources() const { return folder_.resources(); }
    /// Its place among the sorted names, from 1.
    [[nodiscard]] int id_of(const std::string& node) const;

    /// The node that an agent means by this name, or by none.
    [[nodiscard]] std::string resolve(const std::string& name) const;
    [[nodiscard]] Attributes attributes(const std::string& node, Lifetime lifetime) const;

    // Nothing deletes it.
    void set(const std::string& node, Lifetime lifetime, const std::string& name,
             const std::optional<std::string>& value) const;
    void set_property(const std::string& name, const std::optional<std::string>& value) const;

private:
    void change(Fields words, const std::optional<std::string>& value) const;

    std::string node_;
    NodeFolder folder_;
    ClusterPicture picture_;
};

/// Throws CallFailure unless ocf-ha runs the caller.
std::string own_node();

/// The resource that the caller serves, or the one named, without the number of a clone's copy.
std::string resource_id(const std::string& named);

/// Has the daemon log a call that got no answer, and show it in `status`.
void report_unanswered(const std::string& call, const std::string& why);

} // namespace ocfkit::ha
