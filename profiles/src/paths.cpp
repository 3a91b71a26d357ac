#include "spelling.hpp"

#include <ocfkit/base/text.hpp>

#include <array>

namespace ocfkit::profiles {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::size_t longest_path = 4095;

std::string_view unquote(std::string_view text) {
    const bool quoted =
        text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return quoted ? text.substr(1, text.size() - 2) : text;
}

/// mount(8)'s ways to name a file system by a tag, as the link that udev makes for it.
std::optional<std::string> tagged_device(std::string_view text) {
    struct Tag {
        std::string_view prefix;
        std::string_view folder;
    };
    static constexpr std::array<Tag, 8> tags{{{"UUID=", "by-uuid"},
                                              {"--uuid", "by-uuid"},
                                              {"-U", "by-uuid"},
                                              {"LABEL=", "by-label"},
                                              {"--label", "by-label"},
                                              {"-L", "by-label"},
                                              {"PARTUUID=", "by-partuuid"},
                                              {"PARTLABEL=", "by-partlabel"}}};
    for (const auto& tag : tags)
        if (text.starts_with(tag.prefix)) {
            auto name = text.substr(tag.prefix.size());
            name = unquote(trim(name.starts_with('=') ? name.substr(1) : name));
            if (!name.empty())
                return "/dev/disk/" + std::string(tag.folder) + "/" +
                       replace_all(replace_all(std::string(name), "/", "\\x2f"), " ", "\\x20");
        }
    return std::nullopt;
}

bool is_uuid(std::string_view text) {
    return text.size() == 36 && text[8] == '-' && text.find_first_not_of("0123456789abcdefABCDEF-") == npos;
}

/// "vg-lv" as "vg/lv". A hyphen inside either name is doubled.
std::optional<std::string> logical_volume(std::string_view mapper_name) {
    std::string path;
    int separators = 0;
    for (std::size_t at = 0; at < mapper_name.size(); ++at) {
        const bool doubled = mapper_name.substr(at, 2) == "--";
        const bool separates = mapper_name[at] == '-' && !doubled;
        path += separates ? '/' : mapper_name[at];
        separators += separates ? 1 : 0;
        at += doubled ? 1 : 0;
    }
    if (separators != 1 || path.starts_with('/') || path.ends_with('/') ||
        is_one_of(path.substr(0, path.find('/')), "disk mapper drbd md zvol"))
        return std::nullopt;
    return path;
}

std::optional<std::string> whole_disk(std::string_view device) {
    const auto stem = device.substr(0, device.find_last_not_of(digits) + 1);
    if (stem.size() == device.size())
        return std::nullopt;
    if (stem.ends_with("-part"))
        return std::string(stem.substr(0, stem.size() - 5));
    if (stem.ends_with('p') && digits.find(stem[stem.size() - 2]) != npos)
        return std::string(stem.substr(0, stem.size() - 1));
    return std::nullopt;
}

} // namespace

Normalised normalise_path(std::string_view text) {
    std::string path;
    path.reserve(text.size() + 1);
    for (auto rest = text; !rest.empty();) {
        const auto component = rest.substr(0, rest.find('/'));
        rest.remove_prefix(std::min(component.size() + 1, rest.size()));
        if (component == "..")
            path.resize(path.empty() ? 0 : path.rfind('/'));
        else if (!component.empty() && component != ".")
            path.append("/").append(component);
    }
    if (path_contains("/var/run", path)) // a link to /run wherever there is a /run
        path.erase(0, 4);
    return {path.empty() ? "/" : std::move(path), text.starts_with('/') && text.size() <= longest_path};
}

Normalised normalise_device(std::string_view text) {
    if (!text.starts_with('/')) {
        if (const auto link = is_uuid(text) ? "/dev/disk/by-uuid/" + std::string(text) : tagged_device(text))
            return normalise_device(*link);
        return {std::string(text), false};
    }
    auto device = normalise_path(text);
    const std::string_view name = std::string_view(device.text).substr(device.text.rfind('/') + 1);
    if (device.text.starts_with("/dev/mapper/")) {
        if (const auto volume = logical_volume(name))
            device.text = "/dev/" + *volume;
    } else if (is_uuid(name) && device.text.starts_with("/dev/disk/by-uuid/")) {
        device.text = lower(device.text);
    } else if (enclosing_path(device.text) == "/dev/drbd/by-res") {
        device.text += "/0";
    }
    return device;
}

std::optional<std::string> enclosing_path(std::string_view path) {
    if (path == "/" || !path.starts_with('/'))
        return std::nullopt;
    if (path.starts_with("/dev/")) {
        if (auto disk = whole_disk(path))
            return disk;
        // Every LUN of an iSCSI target, through whichever portal, lies in that target's session.
        const auto target = path.find("-iscsi-");
        const auto lun = path.rfind("-lun-");
        if (path.starts_with("/dev/disk/by-path/ip-") && lun != npos && target < lun)
            return "/dev/disk/by-path/" + lower(path.substr(target + 1, lun - target - 1));
    }
    return std::string(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)));
}

bool path_contains(std::string_view outer, std::string_view inner) {
    return inner.starts_with(outer) &&
           (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

} // namespace ocfkit::profiles
