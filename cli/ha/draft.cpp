#include "ha/draft.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/system.hpp>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <sys/wait.h>
#include <unistd.h>

namespace ocfkit::cli {

Draft::Draft(const std::string& name, const std::string& text)
    : folder_(environment_variable("TMPDIR").value_or("/tmp") + "/ocf-ha-XXXXXX") {
    if (::mkdtemp(folder_.data()) == nullptr)
        throw InputError(folder_, 0, "cannot make it: " + error_text(errno));
    path_ = folder_ + "/" + name;
    replace_file(path_, text, {.mode = 0600, .is_durable = false});
}

bool Draft::edit() const {
    // The variables hold a command for the shell, and the path is passed to that as an argument.
    const auto command = environment_variable("VISUAL").value_or(
                             environment_variable("EDITOR").value_or("\"$(command -v editor || echo vi)\"")) +
                         " \"$1\"";
    const pid_t child = ::fork();
    if (child == 0) {
        ::execl("/bin/sh", "sh", "-c", command.c_str(), "sh", path_.c_str(), nullptr);
        ::_exit(127);
    }
    // These keys are the editor's.
    const auto on_interrupt = std::signal(SIGINT, SIG_IGN);
    const auto on_quit = std::signal(SIGQUIT, SIG_IGN);
    int status = -1;
    while (child > 0 && ::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    static_cast<void>(std::signal(SIGINT, on_interrupt));
    static_cast<void>(std::signal(SIGQUIT, on_quit));
    return status == 0;
}

void Draft::discard() const {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

} // namespace ocfkit::cli
