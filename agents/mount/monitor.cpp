#include "actions.hpp"
#include "survey.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

namespace ocfkit::mount {
namespace {

/// Asks the file system, and the disk past its cache.
void check_answers(const Survey& survey) {
    struct statfs space{};
    struct stat status{};
    if (::statfs(survey.directory.c_str(), &space) != 0 || ::stat(survey.directory.c_str(), &status) != 0) {
        const int error = errno;
        throw Failure(Code::failed, survey.directory + " does not answer: " + error_text(error));
    }
    if (survey.source.kind != Source::Kind::disk)
        return;
    constexpr std::size_t block_size = 4096;
    alignas(block_size) std::array<char, block_size> block{};
    const Descriptor disk(::open(survey.source.path.c_str(), O_RDONLY | O_DIRECT | O_CLOEXEC));
    const auto count = disk ? ::read(disk.get(), block.data(), block.size()) : -1;
    if (const int error = count < 0 ? errno : ENODATA; count <= 0)
        throw Failure(Code::failed, "cannot read " + survey.source.path + ": " + error_text(error));
}

} // namespace

Code monitor(const Parameters& parameters) {
    check_identity(parameters);
    const Survey survey(parameters);
    if (!survey.fault.empty())
        throw Failure(Code::failed, survey.fault);
    if (survey.ours == nullptr)
        return Code::not_running;
    if (parameters.deep_check)
        check_answers(survey);
    return Code::success;
}

} // namespace ocfkit::mount
