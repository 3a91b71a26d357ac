#include <ocfkit/runtime/program.hpp>

#include "agent/environment.hpp"
#include "process/child.hpp"
#include "process/pipe_keeper.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace ocfkit::runtime {

Result run_program(std::vector<std::string> command, std::string_view input, Milliseconds timeout,
                   const std::map<std::string, std::string>& variables) {
    constexpr std::size_t most_kept = 1U << 20U;
    // A file in memory, unlike a pipe, does not make us wait for a program that never reads it.
    const Descriptor file(::memfd_create("input", MFD_CLOEXEC));
    if (!file || !write_all(file.get(), input) || ::lseek(file.get(), 0, SEEK_SET) != 0)
        return {.status = Status::not_launched, .message = "cannot hold its input: " + error_text(errno)};
    std::string output;
    Launch launch{.command = std::move(command),
                  .environment = full_environment({variables.begin(), variables.end()}),
                  .timeout = timeout,
                  .input = file.get(),
                  .on_output = [&](Stream, std::string_view piece) {
                      if (output.size() < most_kept)
                          output += piece.substr(0, most_kept - output.size());
                  }};
    // Without a keeper, our own end would kill the program at its next write, as would its end a helper that
    // it left.
    PipeKeeper keeper("", 2, PipeKeeper::Start::at_once);
    launch.keeper = &keeper;
    try {
        const auto ending = run_child(launch);
        const bool is_full = output.size() == most_kept;
        return {.status = ending.status,
                .code = to_int(ending.code),
                .signal = ending.signal,
                .message = ending.message,
                .out = std::move(output),
                .truncated = is_full};
    } catch (const std::exception& error) {
        return {.status = Status::not_launched, .message = error.what()};
    }
}

} // namespace ocfkit::runtime
