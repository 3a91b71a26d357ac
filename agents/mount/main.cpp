#include "actions.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/embedded.hpp>

#include <csignal>
#include <cstdlib>
#include <unistd.h>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> metadata();
}

namespace ocfkit::mount {
namespace {

constexpr std::string_view usage = "usage: mount start|stop|monitor|validate-all|meta-data";

Code perform(std::string_view action) {
    if (action == "meta-data")
        return write_all(STDOUT_FILENO, embedded::metadata().front().text) ? Code::success : Code::failed;
    if (action == "usage" || action == "help")
        return write_all(STDOUT_FILENO, std::string(usage) + "\n") ? Code::success : Code::failed;
    [[maybe_unused]] const int moved = ::chdir("/");  // or we may keep the mount busy ourselves
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL)); // the exit codes of helpers count
    const auto parameters = read_parameters();
    if (action == "monitor" || action == "status")
        return monitor(parameters);
    if (action == "start")
        start(parameters);
    else if (action == "stop")
        stop(parameters);
    else if (action == "validate-all")
        validate(parameters);
    else
        throw Failure(Code::unimplemented, "no such action: " + std::string(action));
    return Code::success;
}

int give_up(Code code, const char* reason) {
    const char* prefix = std::getenv("OCF_EXIT_REASON_PREFIX");
    say(std::string(prefix != nullptr ? prefix : "ocf-exit-reason:") + reason);
    return static_cast<int>(code);
}

} // namespace
} // namespace ocfkit::mount

int main(int argc, char** argv) {
    using namespace ocfkit::mount;
    try {
        if (argc != 2)
            throw Failure(Code::bad_arguments, std::string(usage));
        return static_cast<int>(perform(argv[1]));
    } catch (const Failure& failure) {
        return give_up(failure.code, failure.what());
    } catch (const std::exception& error) {
        return give_up(Code::failed, error.what());
    }
}
