#pragma once

// Folders, processes and real etcd servers on loopback, for the tests of the stores.

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/store.hpp>

#include <doctest/doctest.h>

#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <netinet/in.h>
#include <random>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::ha::test {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

/// No test waits this long unless it fails.
inline constexpr Milliseconds ample = 60s;

inline Words operator+(Words left, const Words& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

inline pid_t spawn(Words words, int output) {
    std::vector<char*> arguments;
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const pid_t pid = ::fork();
    if (pid == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        ::dup2(output, STDOUT_FILENO);
        ::dup2(output, STDERR_FILENO);
        ::execvp(arguments[0], arguments.data());
        ::_exit(127);
    }
    if (pid < 0) // no assertion: a shared server is removed after the last test
        std::abort();
    return pid;
}

struct Ran {
    bool succeeded = false;
    std::string output;
};

inline Ran attempt(const Words& words) {
    int ends[2];
    REQUIRE(::pipe2(ends, O_CLOEXEC) == 0);
    const Descriptor reading(ends[0]);
    const pid_t pid = spawn(words, Descriptor(ends[1]).get());
    Ran ran{false, read_all(reading.get(), 1 << 24).value_or("")};
    int status = -1;
    ::waitpid(pid, &status, 0);
    ran.succeeded = status == 0;
    return ran;
}

inline std::string run(const Words& words) {
    const Ran ran = attempt(words);
    REQUIRE_MESSAGE(ran.succeeded, join(words, " "), ": ", ran.output);
    return ran.output;
}

/// Whether a command works here. If not, the test is skipped with a reason, but fails in CI.
inline bool can_run(const Words& words) {
    if (attempt(words).succeeded)
        return true;
    const std::string reason = "'" + join(words, " ") + "' does not work here";
    REQUIRE_MESSAGE(std::getenv("CI") == nullptr, reason);
    std::cout << "skipped: " << reason << '\n';
    return false;
}

inline bool has_etcd() {
    static bool is_found = false;
    is_found = is_found || (can_run({"etcd", "--version"}) && can_run({"etcdctl", "version"}));
    return is_found;
}

struct Folder {
    Folder() { REQUIRE(::mkdtemp(path.data()) != nullptr); }
    Folder(const Folder&) = delete;
    ~Folder() { ::waitpid(spawn({"rm", "-rf", path}, STDERR_FILENO), nullptr, 0); }

    std::string path = "/tmp/ocfkit-store-XXXXXX";
};

inline sockaddr_in loopback(int port) {
    return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
}

/// A port on loopback that is kept from others. A server that sets SO_REUSEADDR can listen on it.
struct Port {
    Port() : socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        const int yes = 1;
        ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        sockaddr_in address = loopback(0);
        socklen_t size = sizeof address;
        REQUIRE(::bind(socket.get(), reinterpret_cast<sockaddr*>(&address), size) == 0);
        ::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
        number = ntohs(address.sin_port);
    }

    [[nodiscard]] std::string url(const std::string& scheme = "http") const {
        return scheme + "://127.0.0.1:" + std::to_string(number);
    }

    Descriptor socket;
    int number = 0;
};

/// The message of the StoreError that an action throws. Empty if it throws none.
inline std::string error_of(const std::function<void()>& action) {
    try {
        action();
        return {};
    } catch (const StoreError& error) {
        return error.what();
    }
}

#define CHECK_SAYS(text, words)                                                                              \
    CHECK_MESSAGE(std::string(text).find(words) != std::string::npos, std::string(text))
#define CHECK_FAILS(action, words)                                                                           \
    do {                                                                                                     \
        const std::string message = error_of([&] { action; });                                               \
        CHECK_SAYS(message, words);                                                                          \
    } while (false)

inline void eventually(const std::function<bool()>& condition) {
    const auto end = std::chrono::steady_clock::now() + ample;
    while (!condition()) {
        REQUIRE(std::chrono::steady_clock::now() < end);
        std::this_thread::sleep_for(20ms);
    }
}

class Etcd {
public:
    /// `access` has the certificates that a client needs, if any.
    explicit Etcd(std::size_t count = 1, Words options = {}, EtcdSettings access = {})
        : ports(count), peers_(count), pids_(count), options_(std::move(options)),
          access_(std::move(access)) {
        for (const Port& port : ports)
            access_.endpoints.push_back(port.url(access_.ca_file.empty() ? "http" : "https"));
        for (std::size_t member = 0; member < count; ++member)
            start(member);
        await();
    }

    ~Etcd() {
        for (std::size_t member = 0; member < pids_.size(); ++member)
            kill(member);
    }

    void start(std::size_t member) {
        Words cluster;
        for (const Port& peer : peers_)
            cluster.push_back("m" + std::to_string(cluster.size()) + "=" + peer.url());
        const std::string name = "m" + std::to_string(member);
        const std::string& url = access_.endpoints[member];
        const Descriptor log(::open("/dev/null", O_WRONLY | O_CLOEXEC));
        pids_[member] = spawn(Words{"etcd", "--name=" + name, "--data-dir=" + folder.path + "/" + name,
                                    "--listen-client-urls=" + url, "--advertise-client-urls=" + url,
                                    "--listen-peer-urls=" + peers_[member].url(),
                                    "--initial-advertise-peer-urls=" + peers_[member].url(),
                                    "--initial-cluster=" + join(cluster, ","), "--heartbeat-interval=50",
                                    "--election-timeout=500", "--bcrypt-cost=4"} +
                                  options_,
                              log.get());
    }

    void signal(std::size_t member, int number) { REQUIRE(::kill(pids_[member], number) == 0); }

    void kill(std::size_t member) {
        if (const pid_t pid = std::exchange(pids_[member], 0); pid > 0) {
            ::kill(pid, SIGKILL);
            ::waitpid(pid, nullptr, 0);
        }
    }

    /// Until every member answers, if only with a refusal.
    void await() const {
        for (const std::string& endpoint : access_.endpoints) {
            EtcdSettings one = access_;
            one.endpoints = {endpoint};
            const auto store = open_etcd(one);
            eventually([&] {
                const std::string error = error_of([&] { store->read({}, 1s); });
                return error.empty() || error.find(" refuses") != std::string::npos;
            });
        }
    }

    /// For a cluster that no other test has used.
    [[nodiscard]] EtcdSettings settings() {
        EtcdSettings settings = access_;
        settings.cluster = "c" + std::to_string(++clusters_);
        return settings;
    }

    std::string control(const Words& words) const {
        return run(Words{"etcdctl", "--command-timeout=60s", "--dial-timeout=60s",
                         "--endpoints=" + join(access_.endpoints, ",")} +
                   words);
    }

    [[nodiscard]] std::size_t count_keys(const std::string& prefix) const {
        return split(control({"get", "--prefix", "--keys-only", prefix})).size();
    }

    Folder folder;
    std::vector<Port> ports;

private:
    std::vector<Port> peers_;
    std::vector<pid_t> pids_;
    Words options_;
    EtcdSettings access_;
    int clusters_ = 0;
};

inline Etcd& shared_etcd() {
    static Etcd etcd;
    return etcd;
}

inline Revision commit(Store& store, const Store::Change& change) {
    const Store::Receipt receipt = store.commit(change, ample);
    REQUIRE_MESSAGE(receipt.outcome == CommitOutcome::committed, receipt.error);
    return receipt.revision;
}

inline Revision put(Store& store, const std::string& key, const std::string& value) {
    return commit(store, {.writes = {{key, value}}});
}

inline ByName<std::string> values_in(const Store::Snapshot& snapshot) {
    ByName<std::string> values;
    for (const auto& [key, entry] : snapshot.entries)
        values[key] = *entry.value;
    return values;
}

inline bool holds(Store& store, const ByName<std::string>& values) {
    return values_in(store.read({}, ample)) == values;
}

/// Bytes that do not compress.
inline std::string noise(std::size_t size, unsigned seed = 1) {
    std::mt19937_64 random(seed);
    std::vector<std::uint64_t> words(size / 8 + 1);
    for (std::uint64_t& word : words)
        word = random();
    return {reinterpret_cast<const char*>(words.data()), size};
}

/// Whether a wait that begins before `cause` ends after it, and not by its time-out.
inline bool is_woken(Store& store, Revision seen, const std::function<void()>& cause) {
    const auto start = std::chrono::steady_clock::now();
    std::jthread waiter([&] { store.wait(seen, ample); });
    std::this_thread::sleep_for(50ms);
    cause();
    waiter.join();
    return std::chrono::steady_clock::now() - start < ample;
}

inline bool sleeps(Store& store, Revision seen) {
    const auto start = std::chrono::steady_clock::now();
    store.wait(seen, 150ms);
    return std::chrono::steady_clock::now() - start >= 150ms;
}

} // namespace ocfkit::ha::test
