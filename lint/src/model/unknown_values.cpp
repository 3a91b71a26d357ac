#include "unknown_values.hpp"

#include <algorithm>

namespace ocfkit::lint {
namespace {

/// The profile's values that an unknown parameter bears on.
class Taint {
public:
    Taint(const profiles::Profile& profile, const Variant& variant) : tainted_(profile.names.size()) {
        for (const auto& definition : profile.definitions) {
            const auto* given = definition.is_parameter ? variant.parameter(definition.name) : nullptr;
            if (given != nullptr
                    ? given->is_unknown
                    : touches(definition.condition) || (definition.text && any(definition.text->slots)))
                tainted_[definition.slot] = true;
        }
    }

    [[nodiscard]] bool touches(const profiles::Condition& condition) const {
        return any(condition.all_set) || any(condition.none_set);
    }

private:
    [[nodiscard]] bool any(const std::vector<profiles::Slot>& slots) const {
        return std::ranges::any_of(slots,
                                   [this](auto slot) { return slot < tainted_.size() && tainted_[slot]; });
    }

    std::vector<bool> tainted_;
};

/// "/srv/data/${share}" lies in /srv/data whatever the rest is. Under /dev that holds only for a volume
/// group.
bool has_known_folder(const profiles::Item& item) {
    const auto known = std::string_view(item.text).substr(0, item.text.find_first_of("${"));
    const auto folder = known.substr(0, known.rfind('/') + 1);
    return profiles::is_path(item.type) && known.size() < item.text.size() && folder.starts_with('/') &&
           !is_one_of(folder, "/ /dev/ /dev/mapper/") && !folder.starts_with("/dev/disk/") &&
           !folder.starts_with("/dev/drbd/");
}

} // namespace

bool is_unknown(const Variant& variant, const profiles::Item& item) {
    const auto* source = variant.parameter(item.parameter);
    return (source != nullptr && source->is_unknown) ||
           (config::holds_unknown(item.text) &&
            std::ranges::any_of(variant.parameters, &config::Setting::is_unknown));
}

void forget_unknown(const profiles::Profile& profile, Variant& variant) {
    if (std::ranges::none_of(variant.parameters, &config::Setting::is_unknown))
        return;
    auto& instance = variant.instance;
    const Taint taint(profile, variant);
    const auto has_unknown_part = [&](const auto& whole) {
        return std::ranges::any_of(whole.parts, [&](const auto& part) { return is_unknown(variant, part); });
    };
    // A variable that holds whole settings may hold the one that tells two instances apart.
    const bool is_incomplete = std::ranges::any_of(variant.parameters, [](const config::Setting* setting) {
        return config::holds_unknown(setting->name);
    });
    std::erase_if(instance.keys, [&](const profiles::Key& key) {
        return is_incomplete || has_unknown_part(key) || config::holds_unknown(key.qualifier);
    });
    std::erase_if(instance.excluded, has_unknown_part);
    std::erase_if(instance.needs, [&](const profiles::Need& need) {
        return (is_unknown(variant, need.value) && !has_known_folder(need.value)) ||
               (is_incomplete && variant.parameter(need.value.parameter) == nullptr);
    });
    const auto is_unsure = [&](const auto* statement) {
        return is_incomplete || taint.touches(statement->condition);
    };
    std::erase_if(instance.clone_limits, is_unsure);
    std::erase_if(instance.clone_options, is_unsure);
    std::erase_if(instance.cautions, is_unsure);
    for (const auto& statement : profile.multi_primary)
        instance.allows_multi_primary = instance.allows_multi_primary || is_unsure(&statement);
}

} // namespace ocfkit::lint
