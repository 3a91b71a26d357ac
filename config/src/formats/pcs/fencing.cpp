#include "reader.hpp"

#include <algorithm>

namespace ocfkit::config::pcs {
namespace {

constexpr int highest_level = 9;

/// NODE, node%NODE, regexp%PATTERN or attrib%NAME=VALUE
FencingLevel level_for(const Word& target) {
    FencingLevel level;
    const auto rest = target.text.substr(target.text.find('%') + 1);
    if (target.text.starts_with("regexp%"))
        level.target_pattern = rest;
    else if (target.text.starts_with("attrib%"))
        level.target_attribute = Word{rest, target.span, target.unknown}.setting();
    else
        level.target = rest;
    return level;
}

std::string target_text(const FencingLevel& level) {
    return level.target_attribute ? level.target_attribute->name + "=" + level.target_attribute->value
                                  : level.target + level.target_pattern;
}

std::vector<Reference> take_devices(Words& words) {
    std::vector<Reference> devices;
    while (!words.empty()) {
        const auto& list = words.take("");
        for (const auto id : split(list.text, ","))
            devices.push_back({std::string(id), list.span});
    }
    return devices;
}

} // namespace

void Reader::read_level(Words& words) {
    if (!words.accept("add")) {
        remove_levels(words);
        return;
    }
    const auto& number = words.take("a level");
    const auto index = number.unknown ? 1 : parse_integer(number.text).value_or(0);
    if (index < 1 || index > highest_level)
        throw Refusal(number.span, "a level is a number from 1 to 9");
    auto level = level_for(words.take("a node"));
    level.index = static_cast<int>(index);
    level.span = words.span;
    if (words.empty())
        words.refuse("expected a fence device");
    level.devices = take_devices(words);
    draft_.budget.spend(level.devices.size(), words.span);
    const auto exists = [this](const Reference& device) {
        return device.id == "watchdog" || draft_.existing(device);
    };
    if (call_->option("force") != nullptr || std::ranges::all_of(level.devices, exists))
        cluster_.fencing_levels.push_back(std::move(level));
}

/// remove LEVEL [[target] TARGET] [[stonith] DEVICE...], or clear with one of the two
void Reader::remove_levels(Words& words) {
    const bool has_index = words.accept("remove delete");
    if (!has_index && !words.accept("clear"))
        words.refuse("expected add, remove or clear");
    const auto index = has_index ? parse_integer(words.take("a level").text) : std::nullopt;
    std::optional<std::string> target;
    if (words.accept("target") || (!words.empty() && !words.at("stonith") &&
                                   !draft_.find(words.peek().substr(0, words.peek().find(',')))))
        target = target_text(level_for(words.take("a node")));
    words.accept("stonith");
    const auto devices = take_devices(words);
    draft_.budget.spend(cluster_.fencing_levels.size() / 4, words.span);
    std::erase_if(cluster_.fencing_levels, [&](const FencingLevel& level) {
        return (!index || level.index == *index) && (!target || target_text(level) == *target) &&
               (devices.empty() ||
                std::ranges::equal(level.devices, devices, {}, &Reference::id, &Reference::id));
    });
}

} // namespace ocfkit::config::pcs
