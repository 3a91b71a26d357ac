#pragma once

#include "model.hpp"

namespace ocfkit::lint {

/// What a leaf is, as far as its profile says. Each of the first three can rest on those before it.
enum class Layer : std::uint8_t { volume, mount, server, address, other };

inline bool is_storage(Layer layer) {
    return layer <= Layer::mount;
}

/// What a configuration itself suggests about stacks that no parameter shows.
class Evidence {
public:
    /// Resources that run once, and that groups and positive colocations join. A clone joins nothing.
    struct Company {
        std::vector<ResourceId> leaves;
        std::vector<const WrittenColocation*> with_clones;
        bool only_addresses = true; ///< it has no server and no storage
    };

    explicit Evidence(const Model& model);

    [[nodiscard]] Layer layer(ResourceId leaf) const { return layers_[leaf]; }
    /// Whether a resource is or holds a leaf of this layer.
    [[nodiscard]] bool holds(ResourceId id, Layer layer) const { return (held_[id] & bit(layer)) != 0; }
    /// Whether a profile describes the leaf. One that none describes counts as a server.
    [[nodiscard]] bool is_described(ResourceId leaf) const;
    [[nodiscard]] bool mounts_a_disk(ResourceId leaf) const;
    /// The first thing of this kind that a leaf provides, or null.
    [[nodiscard]] const profiles::Provision* provision(ResourceId leaf, std::string_view kind) const;
    [[nodiscard]] bool needs(ResourceId leaf, std::string_view kind) const;

    /// Whether another finding is about this resource's stack or constraints, so that a guess would echo it.
    [[nodiscard]] bool is_reported(ResourceId id) const { return reported_[id]; }
    /// Whether all of the input was read, so that a constraint which is not there is really missing.
    [[nodiscard]] bool is_whole() const { return is_whole_; }
    /// Whether a known need of the leaf is met by storage.
    [[nodiscard]] bool rests_on_storage(ResourceId leaf) const { return rests_[leaf]; }
    /// Whether a server or storage is known to need the leaf.
    [[nodiscard]] bool carries(ResourceId leaf) const { return carries_[leaf]; }
    /// Whether a location follows a node attribute that may tell where some other resource is.
    [[nodiscard]] bool is_steered(ResourceId leaf) const { return steered_[leaf]; }

    [[nodiscard]] const std::vector<Company>& companies() const { return companies_; }
    /// Null for what is in a clone.
    [[nodiscard]] const Company* company_of(ResourceId id) const;

private:
    static unsigned bit(Layer layer) { return 1U << static_cast<unsigned>(layer); }

    [[nodiscard]] Layer find_layer(ResourceId leaf) const;
    void find_reported();
    void find_steered();
    void find_companies();

    const Model& model_;
    const Structure& structure_;
    bool is_whole_;
    // By resource:
    std::vector<Layer> layers_;
    std::vector<unsigned> held_;
    std::vector<bool> reported_;
    std::vector<bool> rests_;
    std::vector<bool> carries_;
    std::vector<bool> steered_;
    std::vector<std::optional<std::size_t>> company_;
    std::vector<Company> companies_;
};

} // namespace ocfkit::lint
