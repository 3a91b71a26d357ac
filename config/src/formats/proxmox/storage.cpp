#include "storage.hpp"

#include "format.hpp"
#include "keys.hpp"
#include "syntax/lines.hpp"

#include <ocfkit/config/settings.hpp>

#include <fmt/core.h>

namespace ocfkit::config::proxmox {
namespace {

bool is_mapping_file(const Source& source) {
    return is_named(source, "pci.cfg usb.cfg directory.cfg") && source.text().find("map") != npos &&
           source.text().find("node=") != npos;
}

/// `shared` only states a fact, and some types do not have the key at all.
bool is_local(const Section& section) {
    if (is_one_of(section.type, "lvmthin zfspool"))
        return true;
    const auto* path = find_setting(section.settings, "path");
    const bool is_on_root_disk = path != nullptr && is_one_of(path->value, "/var/lib/vz /var/lib/vz/") &&
                                 !is_on(section, "is_mountpoint");
    return is_one_of(section.type, "dir lvm btrfs") && (is_on_root_disk || !is_on(section, "shared"));
}

} // namespace

bool is_storage_file(const Source& source) {
    if (!is_named(source, "storage.cfg replication.cfg"))
        return is_mapping_file(source);
    std::string_view text = source.text();
    const auto line = take_significant_line(text);
    return line.empty() || header_in(line);
}

std::string_view property(std::string_view list, std::string_view key, bool is_main) {
    for (const auto piece : split(list, ",")) {
        const auto item = trim(piece);
        if (const auto equals = item.find('='); equals == npos ? is_main : item.substr(0, equals) == key)
            return item.substr(equals + 1);
    }
    return {};
}

void Storage::collect(const Source& source) {
    if (is_mapping_file(source)) {
        add_mappings(source);
        return;
    }
    const bool has_stores = is_named(source, "storage.cfg");
    is_given_ = is_given_ || has_stores;
    for (const auto& section : read_sections(source, draft_))
        if (has_stores)
            add_store(section);
        else
            add_job(section);
}

void Storage::add_store(const Section& section) {
    Store store{is_local(section), section.type == "zfspool"};
    // Proxmox lifts any limit from the storage that is called local.
    if (const auto* nodes = find_setting(section.settings, "nodes");
        nodes != nullptr && section.name != "local") {
        const auto names = items_of(nodes->value);
        if (names.size() > most_nodes)
            throw InputError(nodes->span, fmt::format("more than the limit of {} nodes", most_nodes));
        store.nodes.emplace(names.begin(), names.end());
        draft_.cluster.surroundings.guest_nodes.insert(store.nodes->begin(), store.nodes->end());
    }
    if (is_on(section, "disable"))
        store.nodes.emplace();
    stores_[section.name] = std::move(store);
}

/// A job is named NUMBER-JOB.
void Storage::add_job(const Section& section) {
    const auto* target = find_setting(section.settings, "target");
    if (target != nullptr && !is_on(section, "disable") &&
        find_setting(section.settings, "remove_job") == nullptr)
        targets_[section.name.substr(0, section.name.find('-'))].insert(target->value);
}

/// A name stands at the margin, and each indented "map" beneath it gives a node.
void Storage::add_mappings(const Source& source) {
    const auto kind = file_name(source).substr(0, file_name(source).find('.'));
    std::string key;
    for (std::string_view rest = source.text(); !rest.empty();) {
        const auto line = take_significant_line(rest);
        if (const auto words = split(line); words.size() == 1 && words[0].size() == line.size())
            key = fmt::format("{} {}", kind, line);
        else if (words.size() > 1 && words[0] == "map")
            mappings_[key].emplace(property(trim(line).substr(3), "node"));
    }
}

std::optional<Store> Storage::find(std::string_view name) const {
    if (const auto found = stores_.find(name); found != stores_.end())
        return found->second;
    if (name == "local" || (!is_given_ && is_one_of(name, "local-lvm local-zfs local-btrfs")))
        return Store{true, name == "local-zfs"};
    return std::nullopt;
}

Nodes Storage::targets_of(std::string_view number) const {
    const auto found = targets_.find(number);
    return found != targets_.end() ? found->second : Nodes();
}

const Nodes* Storage::mapped_on(std::string_view kind, std::string_view name) const {
    const auto found = mappings_.find(fmt::format("{} {}", kind, name));
    return found != mappings_.end() ? &found->second : nullptr;
}

} // namespace ocfkit::config::proxmox
