#include "startup/directions.hpp"

#include "copies/contact.hpp"
#include "startup/state_folder.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/local_daemon.hpp>
#include <ocfkit/ha/peer_records.hpp>

#include <filesystem>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

StateFile profiles_file(const std::string& state_folder) {
    return {state_folder + "/profiles", "profiles"};
}

std::optional<Fields> fields_if_sound(const StateFile& file, std::size_t fields_in_row) {
    try {
        return file.read(fields_in_row).value_or(Fields());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

void leave_directions(const std::string& state_folder, const DaemonSettings& settings, Log& log) {
    if (!settings.store.etcd)
        ::unlink((state_folder + "/contact").c_str());
    if (!settings.store.etcd || settings.peer_address.empty())
        ::unlink(peer_directory_path(state_folder).c_str());
    try {
        Fields folders;
        for (const auto& folder : settings.profile_folders)
            folders.push_back(std::filesystem::absolute(folder).string());
        if (const auto file = profiles_file(state_folder); fields_if_sound(file, 1) != folders)
            file.write(folders);
    } catch (const std::runtime_error& error) {
        log.warning(fmt::format("commands on this node will need --profiles: {}", error.what()));
    }
}

LocalDaemon local_daemon(const std::string& state_folder) {
    // Another user must not choose the etcd to which a configuration is sent.
    struct stat status{};
    if (::stat(state_folder.c_str(), &status) != 0 || status.st_uid != ::geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        return {};
    LocalDaemon found{.runs = daemon_runs({state_folder}),
                      .has_run = has_had_daemon(state_folder),
                      .profile_folders = fields_if_sound(profiles_file(state_folder), 1).value_or(Fields())};
    if (::access((state_folder + "/contact").c_str(), F_OK) == 0)
        found.etcd = read_contact(state_folder).etcd;
    return found;
}

std::uint64_t last_applied_version(const std::string& state_folder) {
    const auto fields = fields_if_sound({state_folder + "/remembered", "remembered"}, 2).value_or(Fields());
    return fields.empty() ? 0
                          : static_cast<std::uint64_t>(parse_integer(fields[fields.size() - 2]).value_or(0));
}

} // namespace ocfkit::ha
