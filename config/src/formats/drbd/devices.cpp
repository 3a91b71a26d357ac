#include "devices.hpp"

#include "format.hpp"

#include <fmt/core.h>

namespace ocfkit::config::drbd {
namespace {

/// From "device NAME", "device minor N" or "device NAME minor N". The last is the kernel's own.
std::vector<std::string> paths_of(const Statement& device) {
    const auto& words = device.words;
    const bool has_minor = words.size() > 2 && words[words.size() - 2] == "minor";
    const auto names = words.size() - (has_minor ? 3 : 1);
    if (names > 1 || words.size() == 1)
        throw InputError(device.span, "a device has a name, 'minor' and a number, or both, and then a ';'");
    std::vector<std::string> paths;
    if (names == 1)
        paths.push_back(words[1].starts_with('/') ? words[1] : "/dev/" + words[1]);
    if (has_minor)
        paths.push_back("/dev/drbd" + words.back());
    return paths;
}

} // namespace

std::vector<std::pair<std::string, const Statement*>> hosts_of(const Statement& resource) {
    std::vector<std::pair<std::string, const Statement*>> hosts;
    for (const auto& child : resource.children)
        if (child.key() == "on")
            for (const auto& name : std::span(child.words).subspan(1))
                hosts.emplace_back(name, &child);
        else if (is_one_of(child.key(), "floating stacked-on-top-of _this_host _remote_host"))
            hosts.emplace_back(child.words.back(), &child);
    return hosts;
}

bool are_read_together(Span left, Span right) {
    return left.source == right.source ||
           (folder_name(*left.source) == "drbd.d" && folder_name(*right.source) == "drbd.d");
}

void Devices::gather(const Statement& section, const std::string& number, Volumes& volumes) {
    for (const auto& child : section.children)
        if (child.key() == "device")
            volumes[number].device = &child;
        else if (child.key() == "disk" && !child.is_section)
            volumes[number].disk = &child;
        else if (child.key() == "volume")
            gather(child, child.words.back(), volumes);
}

void Devices::add(const Statement& resource) {
    Volumes shared;
    gather(resource, "0", shared);
    auto hosts = hosts_of(resource);
    if (hosts.empty())
        hosts.emplace_back("", &resource);
    for (const auto& [host, section] : hosts) {
        draft_.budget.spend(shared.size() + section->children.size(), section->span);
        auto volumes = shared;
        gather(*section, "0", volumes);
        for (const auto& [number, volume] : volumes) {
            const auto id = resource.words[1] + "/" + number;
            if (volume.device != nullptr)
                add_device(*volume.device, host, id);
            if (volume.disk != nullptr && volume.disk->words.size() > 2)
                throw InputError(volume.disk->span, "a disk has one name, and then a ';'");
            if (volume.disk != nullptr && volume.disk->words.back().starts_with("/dev/"))
                name("/dev/drbd/by-disk" + volume.disk->words.back().substr(4), id);
        }
    }
}

void Devices::add_device(const Statement& device, const std::string& host, const std::string& volume) {
    const auto paths = paths_of(device);
    for (const auto& path : paths)
        name(path, volume);
    const auto& holder =
        holders_.emplace(host + " " + paths.back(), Holder{volume, device.span}).first->second;
    if (holder.volume != volume && reported_.insert(volume).second)
        draft_.note(
            {ParseIssue::Kind::value,
             fmt::format("the DRBD volumes {} and {} are both {}", holder.volume, volume, paths.back()),
             {volume.substr(0, volume.rfind('/')), holder.volume.substr(0, holder.volume.rfind('/'))},
             device.span,
             "drbdadm refuses a configuration that has both",
             "give each volume its own minor",
             are_read_together(holder.span, device.span)});
}

void Devices::name(const std::string& path, const std::string& volume) {
    auto& known = draft_.cluster.surroundings.drbd_devices;
    if (!path.starts_with("/dev/drbd") || ambiguous_.contains(path) ||
        known.emplace(path, volume).first->second == volume)
        return;
    known.erase(path);
    ambiguous_.insert(path);
}

} // namespace ocfkit::config::drbd
