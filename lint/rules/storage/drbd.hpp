#pragma once

#include "model/model.hpp"

namespace ocfkit::lint {

/// The leaf that manages each DRBD resource, by that resource's name.
inline TextMap<ResourceId> drbd_managers(const Model& model) {
    TextMap<ResourceId> managers;
    for (const auto id : model.structure.leaves())
        for (const auto& variant : model.instances.variants(id))
            for (const auto& key : variant.instance.keys)
                if (key.kind == "drbd-resource" && !key.parts.empty())
                    managers.emplace(key.parts.front().text, id);
    return managers;
}

/// NAME for a path in /dev/drbd/by-res/NAME, and else nothing.
inline std::string_view drbd_resource_of(std::string_view path) {
    constexpr std::string_view folder = "/dev/drbd/by-res/";
    if (!path.starts_with(folder))
        return {};
    path.remove_prefix(folder.size());
    return path.substr(0, path.find('/'));
}

} // namespace ocfkit::lint
