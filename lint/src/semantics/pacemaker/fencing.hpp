#pragma once

// How Pacemaker's fencer would go about fencing each node.

#include "model/model.hpp"

#include <ocfkit/base/duration.hpp>
#include <ocfkit/base/pattern.hpp>
#include <ocfkit/profiles/fence_catalogue.hpp>

namespace ocfkit::lint {

struct FenceDevice {
    ResourceId id = 0;
    std::string_view type;
    const profiles::FenceAgent* agent = nullptr; ///< null if it is not in the catalogue
    const Variant* variant = nullptr;
    /// What names the nodes that it is for. Null if it answers for itself, which may be for any node.
    const config::Setting* list = nullptr;
    const config::Setting* plug = nullptr;      ///< a fixed one, which it switches whichever node is meant
    std::map<std::string, std::string> targets; ///< in lower case, each with the plug that it is mapped to
    NodeSet executors;                          ///< the nodes that may use it
    bool is_disabled = false;
    bool is_doubtful = false; ///< rules, variables or a misspelling hide some of its parameters

    [[nodiscard]] const config::Setting* parameter(std::string_view name) const;
    [[nodiscard]] bool lists(std::string_view node) const {
        return list == nullptr || is_doubtful || targets.contains(lower(node));
    }
    /// Whether it does more than watch, as fence_kdump and fence_heuristics_ping do.
    [[nodiscard]] bool acts() const;
    /// The fixed wait before it fences this node.
    [[nodiscard]] Milliseconds delay_for(std::string_view node) const;
};

/// Devices that must all succeed: a fencing level, or one device where a node has no levels.
struct FenceAttempt {
    std::vector<const FenceDevice*> devices; ///< null for a name that is no fence device
    const config::FencingLevel* level = nullptr;
};

class Fencing {
public:
    explicit Fencing(const Model& model);

    std::vector<FenceDevice> devices;
    /// The full members: those that are listed, or else those that every device names. Empty if not known.
    std::vector<std::string> members;

    /// Whether Pacemaker runs resources here, with fencing switched on.
    static bool is_on(const Model& model);
    /// Whether sbd's watchdog stands in for a device.
    [[nodiscard]] bool has_watchdog() const;
    /// From `members` or corosync.conf. It is 0 if neither tells.
    [[nodiscard]] std::size_t member_count() const;
    [[nodiscard]] const FenceDevice* find(std::string_view id) const;
    /// In the order in which they are tried.
    [[nodiscard]] std::vector<FenceAttempt> attempts_on(const std::string& node) const;
    /// Whether a member other than this node may use the device.
    [[nodiscard]] bool is_usable_against(const FenceDevice& device, std::string_view node) const;
    [[nodiscard]] bool succeeds(const FenceAttempt& attempt, std::string_view node) const;

private:
    void add_device(ResourceId id);
    void apply_negative_scores();
    void find_members();
    [[nodiscard]] std::vector<const config::FencingLevel*> levels_of(const std::string& node) const;

    const Model& model_;
    std::unordered_map<std::string_view, std::size_t> by_id_;
    TextMap<std::vector<const config::FencingLevel*>> named_levels_;
    std::vector<std::pair<const config::FencingLevel*, std::optional<Pattern>>> other_levels_;
};

/// In lower case: "stop" if it is not set, and empty if it cannot be known.
std::string policy_without_quorum(const Structure& structure);

/// The leaves whose data two nodes could write at once: disks, guests, and clones that have a primary.
std::vector<ResourceId> shared_storage(const Model& model);

} // namespace ocfkit::lint
