#pragma once

// What the daemon and the compatibility tools share. They are files, so that an agent's call needs no daemon.

#include <ocfkit/ha/state_file.hpp>

#include <cstdint>
#include <map>

namespace ocfkit::ha {

inline constexpr const char* node_variable = "OCF_HA_NODE";
inline constexpr const char* node_folder_variable = "OCF_HA_NODE_DIR";

using Attributes = std::map<std::string, std::string, std::less<>>;

enum class Lifetime : std::uint8_t { reboot, forever };

struct Peer {
    bool is_member = false;
    Attributes attributes; ///< none for this node itself

    bool operator==(const Peer&) const = default;
};

using Peers = std::map<std::string, Peer, std::less<>>;

/// A folder in the run folder, with a link to the state folder. Its methods throw InputError.
class NodeFolder {
public:
    explicit NodeFolder(std::string path) : path_(std::move(path)) {}

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string state_link() const { return path_ + "/state"; }

    [[nodiscard]] Attributes attributes(Lifetime lifetime) const;
    /// Of both lifetimes. Those that last until the reboot beat the others.
    [[nodiscard]] Attributes attributes() const;
    /// Nothing deletes it.
    void set(Lifetime lifetime, const std::string& name, const std::optional<std::string>& value) const;

    /// All nodes, as the daemon last saw them.
    [[nodiscard]] Peers peers() const;
    void set_peers(const Peers& peers) const;

private:
    [[nodiscard]] StateFile file_for(Lifetime lifetime) const;
    [[nodiscard]] StateFile peers_file() const { return {path_ + "/peers", "peers", false}; }

    std::string path_;
};

} // namespace ocfkit::ha
