#include "common/terminal.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::cli {

void prepare_process() {
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(fd, F_GETFD) < 0)
            ::open("/dev/null", O_RDWR);
}

bool print(std::string_view text) {
    return write_all(STDOUT_FILENO, text);
}

bool wants_colour() {
    return ::isatty(STDOUT_FILENO) != 0 && !environment_variable("NO_COLOR") &&
           environment_variable("TERM").value_or("dumb") != "dumb";
}

void complain(std::string_view program, std::string_view message) {
    write_all(STDERR_FILENO, fmt::format("{}: {}\n", program, printable(message)));
}

} // namespace ocfkit::cli
