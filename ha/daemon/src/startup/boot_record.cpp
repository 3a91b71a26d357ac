#include "startup/boot_record.hpp"

#include "startup/state_folder.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/runtime/folders.hpp>
#include <ocfkit/runtime/host.hpp>

#include <filesystem>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr std::string_view unnoted_copies = "so a copy whose agent is missing may be taken for stopped";

std::string folder_for(const std::string& state_folder) {
    std::error_code ignored; // the state folder may be gone
    const auto path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(state_folder) / "host", ignored);
    return runtime::make_private_folder(runtime::Host({}).settings(), "daemon-" + digest(path.string()));
}

std::optional<BootRecord::Daemon> daemon_in(const StateFile& file) {
    try {
        const auto fields = file.read(4);
        if (!fields || fields->empty() || fields->at(0) != boot_id())
            return std::nullopt;
        return BootRecord::Daemon{fields->at(1), fields->at(2), fields->at(3)};
    } catch (const InputError&) {
        return std::nullopt; // the state folder has the same facts
    }
}

} // namespace

BootRecord::BootRecord(const std::string& state_folder)
    : folder_(folder_for(state_folder)), lock_(take_daemon_lock(folder_)),
      file_{folder_ + "/last", "last-daemon", false}, started_{folder_ + "/started", "started", false},
      earlier_(daemon_in(file_)) {}

void BootRecord::write(const Daemon& daemon, Log& log) const {
    try {
        file_.write({boot_id(), daemon.node, daemon.host, daemon.etcd_id});
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, so if the next daemon cannot start, the watchdog may reset this node",
                                error.what()));
    }
}

std::set<std::string> BootRecord::started_clones(Log& log) const {
    try {
        if (const auto fields = started_.read(1); fields && !fields->empty() && fields->front() == boot_id())
            return {fields->begin() + 1, fields->end()};
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, {}", error.what(), unnoted_copies));
    }
    return {};
}

void BootRecord::note_started(const std::set<std::string>& clones, Log& log) const {
    Fields fields{boot_id()};
    fields.insert(fields.end(), clones.begin(), clones.end());
    try {
        started_.write(fields);
    } catch (const InputError& error) {
        log.warning(fmt::format("{}, {} by the next daemon", error.what(), unnoted_copies));
    }
}

} // namespace ocfkit::ha
