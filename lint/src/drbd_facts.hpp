#pragma once

#include <ocfkit/lint/lint.hpp>
#include <ocfkit/profiles/value.hpp>

namespace ocfkit::lint {

/// Adds what DRBD's own files say of its devices. A facts file has the last word.
inline Context with_drbd_facts(Context context, const config::Surroundings& surroundings) {
    const auto normal = [](const std::string& path) {
        return profiles::normalise(profiles::ValueType::device, path).text;
    };
    for (const auto& [path, volume] : surroundings.drbd_devices)
        context.facts.paths.emplace(normal(path), normal("/dev/drbd/by-res/" + volume));
    return context;
}

} // namespace ocfkit::lint
