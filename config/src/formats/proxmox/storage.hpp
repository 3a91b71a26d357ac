#pragma once

// Where disks and devices are: storage.cfg, replication.cfg, and the files in mapping/.

#include "sections.hpp"

#include <set>

namespace ocfkit::config::proxmox {

bool is_storage_file(const Source& source);

using Nodes = std::set<std::string>;

struct Store {
    bool is_local = false; ///< each node has its own
    bool can_replicate = false;
    std::optional<Nodes> nodes; ///< if it is limited to some
};

class Storage {
public:
    explicit Storage(Draft& draft) : draft_(draft) {}

    void collect(const Source& source);

    /// Whether storage.cfg is among the files.
    [[nodiscard]] bool is_given() const { return is_given_; }
    /// Without storage.cfg, only those that the installer makes are known.
    [[nodiscard]] std::optional<Store> find(std::string_view name) const;
    /// The nodes that a guest's replication jobs copy it to.
    [[nodiscard]] Nodes targets_of(std::string_view number) const;
    /// The nodes that have a mapped device. `kind` is pci, usb or directory. Null if that is not known.
    [[nodiscard]] const Nodes* mapped_on(std::string_view kind, std::string_view name) const;

private:
    void add_store(const Section& section);
    void add_job(const Section& section);
    void add_mappings(const Source& source);

    Draft& draft_;
    bool is_given_ = false;
    TextMap<Store> stores_;
    TextMap<Nodes> targets_;
    TextMap<Nodes> mappings_;
};

/// A value of a list such as "local:disk,size=8G". With `is_main`, the key may be left out.
std::string_view property(std::string_view list, std::string_view key, bool is_main = false);

} // namespace ocfkit::config::proxmox
