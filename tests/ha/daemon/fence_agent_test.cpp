#include "ha/daemon/src/agents/fence_agent.hpp"

#include <ocfkit/base/files.hpp>

#include <doctest/doctest.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

using namespace ocfkit;
using namespace std::chrono_literals;
using Options = std::map<std::string, std::string>;

namespace {

struct Script {
    Script() { REQUIRE(::mkdtemp(folder.data()) != nullptr); }
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;
    ~Script() {
        for (const auto& path : files_beneath(folder))
            ::unlink(path.c_str());
        ::rmdir(folder.c_str());
    }

    [[nodiscard]] std::string path() const { return folder + "/fence"; }
    [[nodiscard]] std::string input() const { return first_bytes(folder + "/input", 1000); }

    ha::FenceAgentDone run(const std::string& body, Options options = {}, Milliseconds timeout = 60s) const {
        replace_file(path(), "#!/bin/sh\ncat >" + folder + "/input\n" + body);
        ::chmod(path().c_str(), 0700);
        return ha::power_off({{"n2", {}, path(), std::move(options)}, timeout});
    }

    std::string folder = "/tmp/ocfkit-test-XXXXXX";
};

} // namespace

TEST_CASE_FIXTURE(Script, "options go to standard input, with the node as the default plug") {
    const auto done = run("[ $# = 0 ]", {{"ip", "192.0.2.2"}, {"action", "reboot"}});
    CHECK(done.is_off);
    CHECK(done.node == "n2");
    CHECK(input() == "ip=192.0.2.2\nnodename=n2\nplug=n2\naction=off\n");
}

TEST_CASE_FIXTURE(Script, "a given outlet is the only one") {
    CHECK(run("", {{"plug", "7"}}).is_off);
    CHECK(input() == "nodename=n2\nplug=7\naction=off\n");
    CHECK(run("", {{"port", "7"}}).is_off);
    CHECK(input() == "nodename=n2\nport=7\naction=off\n");
}

TEST_CASE_FIXTURE(Script, "only an exit with 0 says that the node is off") {
    for (const auto& [body, reason] : Options{{"echo Success; exit 2", " exited with 2: Success"},
                                              {"kill -9 $$", " killed by signal 9 (SIGKILL)"}}) {
        const auto done = run(body);
        CHECK_FALSE(done.is_off);
        CHECK(done.reason == path() + reason);
    }
    const auto late = run("sleep 600", {}, 50ms);
    CHECK_FALSE(late.is_off);
    CHECK(late.reason == path() + " timed out after 50ms");
    const auto missing = ha::power_off({{"n2", {}, "fence_absent"}, 1s});
    CHECK_FALSE(missing.is_off);
    CHECK(missing.reason == "cannot run /usr/sbin/fence_absent: No such file or directory");
}

TEST_CASE_FIXTURE(Script, "a helper that it leaves behind may still write") {
    REQUIRE(run("cd " + folder + "; (until [ -e go ]; do sleep 0.01; done; echo late; echo yes >survived) &")
                .is_off);
    replace_file(folder + "/go", "");
    for (int look = 0; look < 1000 && first_bytes(folder + "/survived", 4).empty(); ++look)
        std::this_thread::sleep_for(10ms);
    CHECK(first_bytes(folder + "/survived", 4) == "yes\n");
}

TEST_CASE_FIXTURE(Script, "its words hold no secret") {
    const auto done =
        run("echo tried hunter2 and sesame; exit 1", {{"passwd", "hunter2"}, {"community", "sesame"}});
    CHECK(done.reason == path() + " exited with 1: tried ****** and ******");
}

TEST_CASE_FIXTURE(Script, "a value cannot add a line") {
    const auto done = run("", {{"ip", "192.0.2.2\nplug=3"}});
    CHECK_FALSE(done.is_off);
    CHECK(done.reason == "the fence option 'ip' holds a line break");
    CHECK(input().empty());
}
