#include <ocfkit/executor.hpp>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <doctest/doctest.h>
#include <filesystem>
#include <fstream>
#include <future>
#include <sys/wait.h>
#include <thread>

namespace {

namespace fs = std::filesystem;
using namespace ocfkit;
using namespace std::chrono_literals;

/// Its identity is each item of `keys`, and it runs `script` in the test's folder.
constexpr std::string_view scripted_agent = R"(#!/bin/sh
cd "$OCF_ROOT" || exit 1
pause() { while [ -d "$OCF_ROOT" ] && [ ! -e "$1" ]; do sleep 0.02; done; }
[ "$1" = meta-data ] || { eval "$OCF_RESKEY_script"; exit; }
[ ! -e slow-metadata ] || { : >asked; pause never; }
echo '<resource-agent name="scripted">
  <parameters><parameter name="keys"/><parameter name="script"/></parameters>
  <special tag="stackable-1"><stackable version="1">
    <parameter name="keys" list="comma"/><identity kind="thing" of="keys" scope="node"/>
  </stackable></special></resource-agent>'
)";

/// Fails if another agent is inside with one of its keys.
constexpr const char* exclusive_work =
    R"(IFS=,; for key in $OCF_RESKEY_keys; do mkdir "in-$key" || exit 1; done
    sleep 0.005; for key in $OCF_RESKEY_keys; do rmdir "in-$key"; done)";

class Site {
public:
    Site() {
        auto pattern = (fs::temp_directory_path() / "ocfkit-test-XXXXXX").string();
        REQUIRE(::mkdtemp(pattern.data()) != nullptr);
        folder_ = pattern;
        fs::create_directories(folder_ / "resource.d/test");
        std::ofstream(folder_ / "resource.d/test/scripted") << scripted_agent;
        fs::permissions(folder_ / "resource.d/test/scripted", fs::perms::owner_all);
    }
    Site(const Site&) = delete;
    Site& operator=(const Site&) = delete;
    ~Site() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

    [[nodiscard]] Settings settings(unsigned most_in_flight = 0) const {
        return {.ocf_root = folder_, .run_folder = folder_ / "run", .most_in_flight = most_in_flight};
    }
    [[nodiscard]] bool has(const std::string& name) const { return fs::exists(folder_ / name); }
    void touch(const std::string& name) const { std::ofstream{folder_ / name}.flush(); }
    void await(const std::string& name) const {
        for (int tries = 0; tries < 12'000 && !has(name); ++tries)
            std::this_thread::sleep_for(5ms);
        REQUIRE(has(name));
    }

private:
    fs::path folder_;
};

Request request(const std::string& keys, const std::string& script) {
    return {.agent = "ocf:test:scripted",
            .action = "start",
            .parameters = {{"keys", keys}, {"script", script}},
            .timeout = 100s,
            .lock_wait = 100s};
}

bool succeeded(const Result& result) {
    return result.status == Status::exited && result.code == 0;
}

void check_all_succeed(const std::vector<Action>& actions) {
    for (const auto& action : actions) {
        const auto result = action.wait();
        CHECK_MESSAGE(succeeded(result), result.message, result.err);
    }
}

std::ptrdiff_t open_descriptors() {
    return std::distance(fs::directory_iterator("/proc/self/fd"), {});
}

} // namespace

TEST_CASE_FIXTURE(Site, "an observer hears the output, and then the result") {
    std::map<Stream, std::string> heard;
    std::vector<std::string> out_when_done;
    const auto result =
        Executor(settings())
            .run(request("a", "echo out; echo ocf-exit-reason:why >&2; exit 7"),
                 {.on_output = [&](Stream stream, std::string_view text) { heard[stream] += text; },
                  .on_done = [&](const Result&) { out_when_done.push_back(heard[Stream::out]); }});
    CHECK(result.status == Status::exited);
    CHECK(result.code == 7);
    CHECK(result.exit_reason == "why");
    CHECK(result.err == heard[Stream::err]);
    CHECK(out_when_done == std::vector<std::string>{"out\n"});
}

TEST_CASE_FIXTURE(Site, "a faulty request is a result, and runs nothing") {
    std::vector<Request> faulty(6, request("a", ": >ran"));
    faulty[0].agent = "ocf:../test:scripted";
    faulty[1].action = "";
    faulty[2].parameters["a=b"] = "c";
    faulty[3].parameters["keys"] = std::string("a\0b", 3);
    faulty[4].timeout = std::chrono::milliseconds::max();
    faulty[5].interval = -1s;
    Executor executor(settings());
    for (const auto& one : faulty) {
        const auto result = executor.run(one);
        CHECK(result.status == Status::invalid);
        CHECK_FALSE(result.message.empty());
    }
    CHECK_FALSE(has("ran"));
}

TEST_CASE_FIXTURE(Site, "unrelated actions are all in flight at once, and keep their own output") {
    constexpr int count = 40;
    Executor executor(settings());
    std::vector<Action> actions;
    actions.reserve(count);
    for (int number = 0; number < count; ++number)
        actions.push_back(executor.submit(
            request(std::to_string(number), ": >in-$OCF_RESKEY_keys; pause go; printf $OCF_RESKEY_keys")));
    for (int number = 0; number < count; ++number)
        await("in-" + std::to_string(number));
    CHECK(std::ranges::none_of(actions, &Action::done));
    touch("go");
    for (std::size_t at = 0; at < actions.size(); ++at)
        CHECK(actions[at].wait().out == std::to_string(at));
}

TEST_CASE_FIXTURE(Site, "conflicting actions run in the order submitted") {
    for (const unsigned most_in_flight : {1U, 3U, 50U}) {
        Executor executor(settings(most_in_flight));
        std::string expected;
        for (int number = 0; number < 20; ++number) {
            executor.submit(request("a", "echo " + std::to_string(number) + " >>order"));
            expected += std::to_string(number) + "\n";
        }
        CHECK(executor.run(request("a", "cat order; rm order")).out == expected);
    }
}

TEST_CASE_FIXTURE(Site, "the stack guard refuses across executors, unless it is forced") {
    REQUIRE(succeeded(Executor(settings()).run(request("a,b", ":"))));
    Executor executor(settings());
    auto rival = request("a,c", ": >ran");
    CHECK(executor.run(rival).status == Status::refused);
    CHECK_FALSE(has("ran"));
    rival.force = true;
    CHECK(succeeded(executor.run(rival)));
    CHECK(has("ran"));
}

TEST_CASE_FIXTURE(Site, "threads and executors neither overlap nor deadlock, whatever keys they take") {
    constexpr std::size_t turns = 12;
    const std::vector<std::string> key_sets{"a", "a,b", "b,a", "b,c", "c,a", "c,b,a"};
    Executor shared(settings());
    std::vector<std::future<std::vector<Action>>> callers;
    callers.reserve(key_sets.size());
    for (std::size_t caller = 0; caller < key_sets.size(); ++caller)
        callers.push_back(std::async(std::launch::async, [&, caller] {
            Executor own(settings());
            std::vector<Action> actions;
            actions.reserve(turns);
            for (std::size_t turn = 0; turn < turns; ++turn) {
                auto start = request(key_sets[(caller + turn) % key_sets.size()], exclusive_work);
                start.force = true; // or "a,b" is refused while "c,a" lives
                actions.push_back((turn % 2 == 0 ? shared : own).submit(start));
            }
            return actions;
        }));
    for (auto& caller : callers)
        check_all_succeed(caller.get());
}

TEST_CASE_FIXTURE(Site, "an action that has not begun can be cancelled, and disturbs no other") {
    unsigned most_in_flight = 0;
    SUBCASE("it waits for the lock") {
        most_in_flight = 10;
    }
    SUBCASE("it waits for a thread") {
        most_in_flight = 1;
    }
    Executor executor(settings(most_in_flight));
    const auto holder = executor.submit(request("a", ": >in; pause go; : >out"));
    await("in");
    std::atomic<int> endings = 0;
    const auto waiter =
        executor.submit(request("a", ": >ran"), {.on_notice = [&](std::string_view) { touch("waiting"); },
                                                 .on_done = [&](const Result&) { ++endings; }});
    const auto last = executor.submit(request("a", "[ -e out ]"));
    if (most_in_flight > 1)
        await("waiting");
    waiter.cancel();
    CHECK(waiter.wait().status == Status::cancelled);
    CHECK_FALSE(holder.done());
    touch("go");
    check_all_succeed({holder, last});
    waiter.cancel();
    CHECK(endings == 1);
    CHECK_FALSE(has("ran"));
}

TEST_CASE_FIXTURE(Site, "an action can be cancelled while another asks for the agent's metadata") {
    touch("slow-metadata");
    Executor executor(settings());
    const auto asker = executor.submit(request("a", ":"));
    await("asked");
    const auto second = executor.submit(request("b", ":"));
    std::this_thread::sleep_for(50ms); // most likely it has a thread by now; the outcome is the same if not
    second.cancel();
    CHECK(second.wait().status == Status::cancelled);
    CHECK_FALSE(asker.done());
    asker.cancel();
    CHECK(asker.wait().status == Status::cancelled);
}

TEST_CASE_FIXTURE(Site, "cancelling a running action asks first, then kills, and only then frees the lock") {
    Executor executor(settings());
    const auto action =
        executor.submit(request("a", "trap ': >asked' TERM; echo $$ >pid; : >in; pause never"));
    const auto next = executor.submit(request("a", "! kill -0 $(cat pid)"));
    await("in");
    action.cancel();
    await("asked");
    action.cancel();
    CHECK(action.wait().status == Status::cancelled);
    CHECK(action.wait().signal == SIGKILL);
    check_all_succeed({next});
}

TEST_CASE_FIXTURE(Site, "an observer may submit the next action, and the executor's end awaits it") {
    {
        Executor executor(settings(1));
        executor.submit(request("a", ":"),
                        {.on_done = [&](const Result&) { executor.submit(request("a", ": >second")); }});
    }
    CHECK(has("second"));
}

TEST_CASE_FIXTURE(Site, "no way of ending leaks a descriptor, a child or a claim") {
    const auto before = open_descriptors();
    {
        Executor executor(settings());
        CHECK(succeeded(executor.run(request("a", ":"))));
        const auto in_use = open_descriptors();
        for (int round = 0; round < 3; ++round) {
            auto slow = request("a", "pause never");
            const auto holder = executor.submit(slow);
            slow.lock_wait = 0s;
            CHECK(executor.run(slow).status == Status::busy);
            holder.cancel();
            CHECK(holder.wait().status == Status::cancelled);
            slow.timeout = 10ms;
            slow.trace = true;
            CHECK(executor.run(slow).status == Status::timed_out);
            CHECK(executor.run(request("a", "kill $$")).status == Status::signalled);
            CHECK(executor.run(request("a", std::string(1U << 20U, ':'))).status == Status::not_launched);
            CHECK(succeeded(executor.run(request("a", "pause never &"))));
        }
        CHECK(open_descriptors() == in_use);
    }
    CHECK(open_descriptors() == before);
    CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
    CHECK(fs::is_empty(settings().run_folder + "/claims"));
}
