#include "guests.hpp"

#include "format.hpp"
#include "syntax/lines.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::proxmox {
namespace {

using Tie = Guest::Tie;

constexpr std::string_view digits = "0123456789";

/// "scsi" for "scsi0".
std::string_view family_of(std::string_view key) {
    return key.substr(0, key.find_last_not_of(digits) + 1);
}

bool is_on_every_host(std::string_view path) {
    const auto parts = split(path, "/");
    if (!path.starts_with('/') || parts.empty() || is_one_of(parts[0], "proc sys"))
        return true;
    return parts.size() > 1 &&
           ((parts[0] == "dev" && is_one_of(parts[1], "net fuse kvm kmsg null zero random urandom ppp")) ||
            (parts[0] == "etc" && is_one_of(parts[1], "pve localtime timezone")));
}

class GuestReader {
public:
    GuestReader(const Source& source, std::string id, const Storage& storage, Draft& draft)
        : source_(source), storage_(storage), draft_(draft),
          guest_{std::move(id), std::string(node_of_guest(source))} {}

    Guest read() && {
        std::string_view rest = source_.text();
        for (auto line = trim(take_significant_line(rest)); !line.empty() && !line.starts_with('[');
             line = trim(take_significant_line(rest))) {
            const auto end = line.find_first_of(":=");
            if (end == npos)
                continue;
            key_ = trim(line.substr(0, end));
            value_ = trim(line.substr(end + 1));
            span_ = span_of_view(source_, line);
            read_setting();
        }
        return std::move(guest_);
    }

private:
    [[nodiscard]] bool has_flag(std::string_view name, std::string_view values) const {
        return is_one_of(lower(property(value_, name)), values);
    }

    void tie(Tie::Kind kind, std::string what, const Nodes& nodes) {
        draft_.budget.spend(1 + nodes.size(), span_);
        guest_.ties.push_back({kind, std::move(what), {nodes.begin(), nodes.end()}, span_});
    }

    void tie_to_its_node(Tie::Kind kind, std::string what) { tie(kind, std::move(what), {guest_.node}); }

    void read_setting() {
        const auto family = family_of(key_);
        if (key_ == "cdrom" || (family != key_ && is_one_of(family, "ide sata scsi virtio efidisk tpmstate")))
            read_volume(property(value_, "file", true).empty() ? property(value_, "volume")
                                                               : property(value_, "file", true));
        else if (is_one_of(family, "rootfs mp"))
            read_volume(property(value_, "volume", true));
        else if (family == "hostpci")
            read_device("pci", "PCI device", property(value_, "mapping"));
        else if (family == "usb" && lower(property(value_, "host", true)) != "spice")
            read_device("usb", "USB device", property(value_, "mapping"));
        else if (family == "virtiofs")
            read_device("directory", "directory", property(value_, "dirid", true));
        else if (is_one_of(family, "serial parallel dev"))
            read_host_path(property(value_, "path", true));
        else if (key_ == "lxc.mount.entry")
            read_host_path(value_.substr(0, value_.find_first_of(blanks)));
    }

    void read_host_path(std::string_view path) {
        if (is_on_every_host(path))
            return;
        if (path.starts_with("/dev/"))
            tie_to_its_node(Tie::Kind::device, fmt::format("the passed-through device {} ({})", path, key_));
        else
            tie_to_its_node(Tie::Kind::host_path, fmt::format("the bind mount of {} ({})", path, key_));
    }

    void read_device(std::string_view kind, std::string_view noun, std::string_view mapping) {
        if (mapping.empty())
            tie_to_its_node(Tie::Kind::device, fmt::format("the passed-through {} {}", noun, key_));
        else if (const auto* nodes = storage_.mapped_on(kind, mapping))
            tie(Tie::Kind::device, fmt::format("the {} {}, which is mapped as {}", noun, key_, mapping),
                *nodes);
        else
            note_unseen(fmt::format("the mapping {}", mapping), fmt::format("mapping/{}.cfg", kind));
    }

    void read_volume(std::string_view volume) {
        if (volume.empty() || volume == "none" || has_flag("shared", "1 on yes true"))
            return;
        const auto name = volume.substr(0, volume.find(':'));
        if (volume == "cdrom")
            tie_to_its_node(Tie::Kind::image, fmt::format("the host's CD drive ({})", key_));
        else if (volume.starts_with('/'))
            read_host_path(volume);
        else if (const auto store = storage_.find(name))
            read_stored(volume, name, *store);
        else if (!storage_.is_given())
            note_unseen(fmt::format("the storage {}", name), "storage.cfg");
        else
            draft_.note(
                {ParseIssue::Kind::reference,
                 fmt::format("{} of {} names '{}', and there is no such storage", key_, guest_.id, name),
                 {guest_.id, std::string(name)},
                 span_,
                 "the guest does not start on any node",
                 "",
                 false});
    }

    void read_stored(std::string_view volume, std::string_view name, const Store& store) {
        // A cloud-init drive is made anew at each start.
        if (!store.is_local || volume.find("cloudinit") != npos) {
            if (store.nodes)
                tie(Tie::Kind::storage, fmt::format("the storage {}, which holds {}", name, key_),
                    *store.nodes);
            return;
        }
        if (volume.find(":iso/") != npos || has_flag("media", "cdrom")) {
            tie_to_its_node(Tie::Kind::image,
                            fmt::format("the ISO image in {}, on the local storage {}", key_, name));
            return;
        }
        Nodes nodes;
        if (store.can_replicate && !has_flag("replicate", "0 off no false"))
            nodes = storage_.targets_of(guest_number(source_));
        std::erase_if(nodes,
                      [&](const std::string& node) { return store.nodes && !store.nodes->contains(node); });
        const auto copies = nodes.empty() ? "not replicated"
                                          : "replicated only to " + enumerate({nodes.begin(), nodes.end()});
        nodes.insert(guest_.node);
        tie(Tie::Kind::disk,
            fmt::format("the disk {}, which is on the local storage {} and {}", key_, name, copies), nodes);
    }

    void note_unseen(std::string_view what, std::string_view file) {
        if (!std::exchange(has_unseen_, true))
            draft_.note({ParseIssue::Kind::unfollowed,
                         fmt::format("{}: the files do not show which nodes have {}", guest_.id, what),
                         {guest_.id},
                         span_,
                         "",
                         fmt::format("check {} with it", file),
                         false});
    }

    const Source& source_;
    const Storage& storage_;
    Draft& draft_;
    Guest guest_;
    bool has_unseen_ = false;
    // Of the line that is being read:
    std::string_view key_;
    std::string_view value_;
    Span span_;
};

} // namespace

std::string_view guest_number(const Source& source) {
    return file_name(source).substr(0, file_name(source).find_first_not_of(digits));
}

bool is_guest_file(const Source& source) {
    const auto number = guest_number(source);
    if (number.empty() || file_name(source).substr(number.size()) != ".conf")
        return false;
    if (is_one_of(folder_name(source), "qemu-server lxc"))
        return true;
    for (std::string_view rest = source.text(); !rest.empty();)
        if (const auto line = take_significant_line(rest);
            line.find(':') != npos && is_one_of(family_of(line.substr(0, line.find(':'))),
                                                "rootfs ostype smbios vmgenid scsihw scsi virtio sata ide"))
            return true;
    return false;
}

std::string_view node_of_guest(const Source& source) {
    return folder_name(source, 3) == "nodes" ? folder_name(source, 2) : std::string_view();
}

Guest read_guest(const Source& source, std::string id, const Storage& storage, Draft& draft) {
    return GuestReader(source, std::move(id), storage, draft).read();
}

} // namespace ocfkit::config::proxmox
