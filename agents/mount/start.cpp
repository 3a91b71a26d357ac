#include "actions.hpp"
#include "calls.hpp"
#include "mount_state.hpp"

#include <ocfkit/base/files.hpp>

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ocfkit::mount {
namespace {

Source require_source(const Parameters& parameters, const Table& table) {
    auto source = find_source(parameters, table);
    if (source.kind == Source::Kind::missing ||
        (source.kind == Source::Kind::bind && ::access(source.path.c_str(), F_OK) != 0))
        throw Failure(OcfCode::err_installed, "there is no " + parameters.device + " on this host");
    return source;
}

void refuse_to_cover(const MountState& state) {
    if (state.fault)
        throw Failure(OcfCode::err_generic, *state.fault);
    for (const auto& mount : state.table.mounts())
        if (is_within(mount.target, state.directory) && state.table.is_visible(mount))
            throw Failure(OcfCode::err_generic, fmt::format("a mount at {} would hide {} at {}",
                                                            state.directory, describe(mount), mount.target));
}

void make_mount_point(const std::string& path, bool as_file) {
    const auto inherited = ::umask(022); // Pacemaker's would shut other users out of the parents
    for (auto end = path.find('/', 1);; end = path.find('/', end + 1)) {
        const auto step = path.substr(0, end);
        const bool last = end == std::string::npos;
        if (::access(step.c_str(), F_OK) != 0 &&
            (last && as_file ? ::mknod(step.c_str(), S_IFREG | 0644, 0) : ::mkdir(step.c_str(), 0755)) != 0)
            if (const int error = errno; error != EEXIST)
                fail_with(error, "cannot make " + step);
        if (last)
            break;
    }
    ::umask(inherited);
}

void check_filesystem(const Parameters& parameters, const Source& source) {
    const bool wanted =
        parameters.run_fsck == "force" || (parameters.run_fsck == "auto" && parameters.fstype == "ext2");
    if (!wanted || (source.kind != Source::Kind::disk && source.kind != Source::Kind::image))
        return;
    std::vector<std::string> words{"fsck", "-M", "-T", "-p", source.path}; // -M: never while it is mounted
    if (!parameters.fstype.empty())
        words.insert(words.begin() + 1, {"-t", parameters.fstype});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    if (const int error = ::posix_spawn(&child, "/sbin/fsck", nullptr, nullptr, arguments.data(), environ))
        throw Failure(OcfCode::err_installed, "cannot run /sbin/fsck: " + error_text(error));
    constexpr int errors_left = 4;
    if (int status = 0;
        ::waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) >= errors_left)
        throw Failure(OcfCode::err_generic, "fsck cannot repair " + parameters.device);
}

void note(const MountState& state, const Mount& mount, const Source& source, bool just_made) {
    std::vector<const Mount*> mounts{&mount};
    for (const auto* submount : state.table.beneath(mount))
        if (just_made || state.came_along(*submount))
            mounts.push_back(submount);
    if (!state.record.write(state.table, source.origin(), mounts))
        say("warning: cannot record the mount at " + mount.target);
}

} // namespace

void validate(const Parameters& parameters) {
    check_for_start(parameters);
    if (parameters.directory.find_first_not_of("/.") == std::string::npos &&
        Table().resolve(parameters.directory) == "/")
        throw Failure(OcfCode::err_configured, "directory must not be the root directory");
    if (parameters.deep_check)
        require_source(parameters, Table());
}

void start(const Parameters& parameters) {
    check_for_start(parameters);
    const auto locks = open_locks(parameters);
    take_locks(locks, parameters);
    const MountState before(parameters);
    if (before.is_healthy()) {
        note(before, *before.ours, before.source, false);
        return;
    }
    refuse_to_cover(before);
    const auto source = require_source(parameters, before.table);
    const bool is_bind = source.kind == Source::Kind::bind;
    check_filesystem(parameters, source);
    make_mount_point(before.directory, is_bind && !is_folder(source.path));
    refuse_to_cover(MountState(parameters)); // a check can take hours
    (is_bind ? mount_bind : mount_filesystem)(parameters, source, before.directory);

    const MountState after(parameters);
    const auto* made = after.table.holding(after.directory);
    if (made == nullptr || made->target != after.directory)
        throw Failure(
            OcfCode::err_generic,
            after.fault.value_or("the mount helper succeeded, but mounted nothing at " + after.directory));
    // Only a helper may mount something by another name. Anything else is a stranger's, and not ours to note.
    if (made == after.ours || (after.ours == nullptr && !is_bind))
        note(after, *made, source, is_bind);
    if (const MountState result(parameters); !result.is_healthy())
        throw Failure(OcfCode::err_generic, result.fault.value_or("the mount vanished at once"));
}

} // namespace ocfkit::mount
