#include "actions.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/embedded.hpp>
#include <ocfkit/base/system.hpp>

#include <csignal>
#include <unistd.h>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> metadata();
}

namespace ocfkit::mount {
namespace {

constexpr std::string_view usage = "usage: mount start|stop|monitor|validate-all|meta-data";

OcfCode perform(std::string_view action) {
    if (action == "meta-data")
        return write_all(STDOUT_FILENO, embedded::metadata().front().text) ? OcfCode::success
                                                                           : OcfCode::err_generic;
    if (action == "usage" || action == "help")
        return write_all(STDOUT_FILENO, std::string(usage) + "\n") ? OcfCode::success : OcfCode::err_generic;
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
        throw Failure(OcfCode::err_unimplemented, "no such action: " + std::string(action));
    return OcfCode::success;
}

int give_up(OcfCode code, const char* reason) {
    say(environment_variable("OCF_EXIT_REASON_PREFIX").value_or("ocf-exit-reason:") + reason);
    return to_int(code);
}

} // namespace
} // namespace ocfkit::mount

int main(int argc, char** argv) {
    using namespace ocfkit::mount;
    try {
        if (argc != 2)
            throw Failure(OcfCode::err_args, std::string(usage));
        return to_int(perform(argv[1]));
    } catch (const Failure& failure) {
        return give_up(failure.code, failure.what());
    } catch (const std::exception& error) {
        return give_up(OcfCode::err_generic, error.what());
    }
}
