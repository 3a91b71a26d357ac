#pragma once

// What the daemon and the compatibility tools share. They are files, so that an agent can stop its resource
// with neither a daemon nor a store.

#include <ocfkit/ha/state_file.hpp>

#include <cstdint>
#include <functional>
#include <map>

namespace ocfkit::ha {

inline constexpr const char* node_variable = "OCF_HA_NODE";
inline constexpr const char* node_folder_variable = "OCF_HA_NODE_DIR";

inline constexpr std::string_view ban_attribute_prefix = "ban-"; ///< the engine's `ban_prefix`

using Attributes = std::map<std::string, std::string, std::less<>>;

enum class Lifetime : std::uint8_t { reboot, forever };

/// The cluster, as the daemon last saw it.
struct ClusterPicture {
    struct Node {
        bool is_member = false;
        bool is_master = false;
        bool is_in_maintenance = false;
        bool awaits_fencing = false;
        Attributes reboot;     ///< none for this node itself
        Attributes forever;    ///< likewise
        Attributes configured; ///< the others beat these

        bool operator==(const Node&) const = default;
    };

    std::map<std::string, Node, std::less<>> nodes;
    Attributes properties;

    bool operator==(const ClusterPicture&) const = default;
};

/// A resource, or one copy of it.
struct PlacedResource {
    std::string service;
    std::string kind; ///< single, clone or promotable
    std::string id;
    std::string agent;
    std::string node;  ///< empty if it is stopped
    std::string state; ///< stopped, running, promoted, failed or stuck

    bool operator==(const PlacedResource&) const = default;
};

/// A folder in the run folder, with a link to the state folder. Its methods throw InputError.
class NodeFolder {
public:
    explicit NodeFolder(std::string path) : path_(std::move(path)) {}

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string state_link() const { return path_ + "/state"; }

    /// This node's. Nothing if their file is missing.
    [[nodiscard]] std::optional<Attributes> attributes(Lifetime lifetime) const;
    /// Changes them while nobody else can, and says whether they differ afterwards.
    bool edit(Lifetime lifetime, const std::function<void(std::optional<Attributes>&)>& change) const;
    [[nodiscard]] StateFile file_for(Lifetime lifetime) const;

    [[nodiscard]] ClusterPicture picture() const;
    void set_picture(const ClusterPicture& picture) const;

    /// Those of one service are together.
    [[nodiscard]] std::vector<PlacedResource> resources() const;
    void set_resources(const std::vector<PlacedResource>& resources) const;

private:
    [[nodiscard]] StateFile picture_file() const { return {path_ + "/cluster", "cluster", false}; }
    [[nodiscard]] StateFile resources_file() const { return {path_ + "/resources", "resources", false}; }

    std::string path_;
};

/// Nothing if the file is missing. Both throw InputError.
std::optional<Attributes> read_attributes(const StateFile& file);
void write_attributes(const StateFile& file, const Attributes& attributes);

} // namespace ocfkit::ha
