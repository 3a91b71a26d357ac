#include "host/signals.hpp"

#include <csignal>
#include <poll.h>
#include <stdexcept>
#include <sys/signalfd.h>
#include <unistd.h>

namespace ocfkit::ha {

Signals::Signals() {
    // A closed terminal, a lost reader of the log or a limit on file size must not cost the node its daemon.
    for (const int signal : {SIGHUP, SIGPIPE, SIGXFSZ})
        static_cast<void>(std::signal(signal, SIG_IGN));
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    sigset_t wanted;
    ::sigemptyset(&wanted);
    ::sigaddset(&wanted, SIGTERM);
    ::sigaddset(&wanted, SIGINT);
    ::pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
    descriptor_.reset(::signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!descriptor_)
        throw std::runtime_error("cannot watch for signals: " + error_text(errno));
}

bool Signals::await(Milliseconds patience) const {
    pollfd watched{descriptor(), POLLIN, 0};
    return ::poll(&watched, 1, static_cast<int>(patience.count())) > 0;
}

int Signals::take() const {
    signalfd_siginfo signal{};
    return ::read(descriptor(), &signal, sizeof signal) > 0 ? static_cast<int>(signal.ssi_signo) : 0;
}

} // namespace ocfkit::ha
