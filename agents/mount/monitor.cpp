#include "actions.hpp"
#include "mount_state.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

namespace ocfkit::mount {
namespace {

/// Asks the file system, and the disk past its cache.
void check_answers(const MountState& state) {
    struct statfs space{};
    struct stat status{};
    if (::statfs(state.directory.c_str(), &space) != 0 || ::stat(state.directory.c_str(), &status) != 0) {
        const int error = errno;
        throw Failure(OcfCode::err_generic, state.directory + " does not answer: " + error_text(error));
    }
    if (state.source.kind != Source::Kind::disk)
        return;
    constexpr std::size_t block_size = 4096;
    alignas(block_size) std::array<char, block_size> block{};
    const Descriptor disk(::open(state.source.path.c_str(), O_RDONLY | O_DIRECT | O_CLOEXEC));
    const auto count = disk ? ::read(disk.get(), block.data(), block.size()) : -1;
    if (const int error = count < 0 ? errno : ENODATA; count <= 0)
        throw Failure(OcfCode::err_generic, "cannot read " + state.source.path + ": " + error_text(error));
}

} // namespace

OcfCode monitor(const Parameters& parameters) {
    check_identity(parameters);
    const MountState state(parameters);
    if (state.fault)
        throw Failure(OcfCode::err_generic, *state.fault);
    if (state.ours == nullptr)
        return OcfCode::not_running;
    if (parameters.deep_check)
        check_answers(state);
    return OcfCode::success;
}

} // namespace ocfkit::mount
