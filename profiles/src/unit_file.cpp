#include <ocfkit/profiles/unit_file.hpp>

#include "unit_settings.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/unit_name.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <sys/stat.h>

namespace ocfkit::profiles {
namespace {

/// A setting of a unit that names what it needs.
struct NeedSetting {
    enum class Form : std::uint8_t {
        last,  ///< one value, which replaces earlier ones
        each,  ///< one value more; an empty one drops those before
        words, ///< a list that only grows
    };

    std::string_view key;
    Form form;
    Needs declared;
};

const std::vector<NeedSetting>& need_settings() {
    using enum NeedSetting::Form;
    const auto setting = [](std::string_view key, NeedSetting::Form form, std::string_view kind,
                            bool soft = false) {
        return NeedSetting{key,
                           form,
                           {{.kind = std::string(kind),
                             .soft = soft,
                             .verb = fmt::format("needs (by {}=)", key.substr(key.find('.') + 1))}}};
    };
    static const std::vector settings{setting("Unit.RequiresMountsFor", words, "path"),
                                      setting("Unit.WantsMountsFor", words, "path", true),
                                      setting("Unit.AssertPathIsMountPoint", each, "path"),
                                      setting("Unit.ConditionPathIsMountPoint", each, "path"),
                                      setting("Service.WorkingDirectory", last, "path"),
                                      setting("Service.RootDirectory", last, "path"),
                                      setting("Service.RootImage", last, "path"),
                                      setting("Mount.What", last, "path"),
                                      setting("Unit.Requires", words, unit_kind),
                                      setting("Unit.Requisite", words, unit_kind),
                                      setting("Unit.BindsTo", words, unit_kind),
                                      setting("Unit.Wants", words, unit_kind, true)};
    return settings;
}

std::vector<std::string> values_in_force(const UnitSettings& settings, std::string_view key,
                                         NeedSetting::Form form) {
    std::vector<std::string> values;
    const auto found = settings.find(key);
    if (found == settings.end())
        return values;
    for (const auto& value : found->second) {
        if (form == NeedSetting::Form::words) {
            std::ranges::move(unit_words(value), std::back_inserter(values));
            continue;
        }
        if (form == NeedSetting::Form::last || value.empty())
            values.clear();
        if (!value.empty())
            values.push_back(value);
    }
    return values;
}

void add_path_need(const Needs& declared, const std::string& path, std::vector<Need>& needs) {
    if (!path.starts_with('/')) // such as "-/optional", or "!/not/mounted"
        return;
    const auto type = path.starts_with("/dev/") ? ValueType::device : ValueType::path;
    needs.push_back({&declared, {normalise(type, path).text, {}, type}});
}

std::vector<Need> needs_of_unit(const UnitSettings& settings, const std::vector<std::string>& folders) {
    // A mount unit stands for the mount, whoever has made it.
    static const std::array<Needs, 2> of_mount{{{{.kind = "path", .verb = "requires the mount"}},
                                                {{.kind = "path", .soft = true, .verb = "wants the mount"}}}};
    std::vector<Need> needs;
    for (const auto& [key, form, declared] : need_settings())
        for (const auto& value : values_in_force(settings, key, form))
            if (declared.kind != unit_kind) {
                add_path_need(declared, value, needs);
            } else if (const auto mount_point = mount_point_of(value); !mount_point.empty()) {
                add_path_need(of_mount.at(declared.soft ? 1 : 0), mount_point, needs);
            } else if (value.find('/') == npos) {
                needs.push_back({&declared, {value}});
                if (const auto other = locate_unit(value, folders); other && other->name != value)
                    needs.push_back({&declared, {other->name}});
            }
    return needs;
}

/// The unit whose folder of links pulls this one in, as `systemctl enable` arranges. Empty if there is none.
std::string enabler_of(const std::string& unit, const std::vector<std::string>& folders) {
    for (const auto& folder : folders)
        for (const auto& name : names_in(folder)) {
            struct stat status{};
            if ((name.ends_with(".wants") || name.ends_with(".requires")) &&
                ::lstat(fmt::format("{}/{}/{}", folder, name, unit).c_str(), &status) == 0)
                return name.substr(0, name.rfind('.'));
        }
    return "";
}

std::vector<UnitFile::Hazard> hazards_of_unit(const std::string& unit, const UnitSettings& settings,
                                              const std::vector<std::string>& folders) {
    std::vector<UnitFile::Hazard> hazards;
    if (const auto enabler = enabler_of(unit, folders); !enabler.empty())
        hazards.push_back({fmt::format("{} is enabled, and starts with {}", unit, enabler),
                           fmt::format("run 'systemctl disable {}' on every node", unit)});
    if (!unit.ends_with(".service"))
        return hazards;
    for (const char* type : {".socket", ".timer", ".path"})
        if (const auto trigger = unit.substr(0, unit.rfind('.')) + type;
            locate_unit(trigger, folders) && !enabler_of(trigger, folders).empty())
            hazards.push_back({fmt::format("{} is enabled, and can start {}", trigger, unit),
                               fmt::format("run 'systemctl disable --now {}' on every node", trigger)});
    for (const auto& restart : values_in_force(settings, "Service.Restart", NeedSetting::Form::last))
        if (restart != "no")
            hazards.push_back({fmt::format("{} has Restart={}, so systemd restarts it unseen", unit, restart),
                               "set Restart=no in a drop-in on every node"});
    return hazards;
}

} // namespace

std::optional<UnitFile> read_unit_file(const std::string& unit) {
    const auto folders = unit_search_path();
    auto location = locate_unit(unit, folders);
    if (location && location->name != unit) // a stronger folder may replace the file that the alias points to
        if (auto own = locate_unit(location->name, folders))
            location = std::move(own);
    if (!location)
        return std::nullopt;
    const auto settings = read_unit_settings(*location, folders);
    return UnitFile{location->name, needs_of_unit(settings, folders),
                    hazards_of_unit(location->name, settings, folders)};
}

} // namespace ocfkit::profiles
