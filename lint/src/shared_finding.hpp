#pragma once

#include "model/structure.hpp"

#include <ocfkit/lint/lint.hpp>

#include <algorithm>

namespace ocfkit::lint {

/// A warning about all the resources that one cause affects. It names each, and shows the first few.
struct SharedFinding : Finding {
    static constexpr std::size_t most_labels = 6;

    SharedFinding() : Finding{.severity = Severity::warning} {}

    void add(const Resource& resource, Label label) {
        if (resources.empty() || resources.back() != resource.id)
            resources.push_back(resource.id);
        show(std::move(label));
    }

    void show(Label label) {
        const auto is_shown = [&](const Label& other) {
            return other.span.source == label.span.source && other.span.offset == label.span.offset;
        };
        if (label.span && labels.size() < most_labels && std::ranges::none_of(labels, is_shown))
            labels.push_back(std::move(label));
    }

    /// Each format has its own order of resources, and the finding is to be the same in all.
    void sort() { std::ranges::sort(resources); }

    /// The resources, and then the verb that agrees with them.
    [[nodiscard]] std::string subject(std::string_view one, std::string_view several) const {
        return enumerate(resources).append(" ").append(resources.size() == 1 ? one : several);
    }
};

/// Shows a setting that holds no secret.
inline Label label_of(const config::Setting& setting, std::string text = "") {
    return {setting.span, std::move(text), setting.value_span};
}

/// Such as "Pacemaker 2.1.5".
inline std::string pacemaker_named(const config::Version& version) {
    auto name = "Pacemaker " + std::to_string(version[0]) + "." + std::to_string(version[1]);
    return version[2] == 0 ? name : name + "." + std::to_string(version[2]);
}

} // namespace ocfkit::lint
