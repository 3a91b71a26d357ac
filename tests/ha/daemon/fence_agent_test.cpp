#include "ha/daemon/src/agents/fence_agent.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/fence_agents.hpp>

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
        write("fence", "cat >input\n" + body);
        return ha::run_fence_agent({{"n2", {}, path(), std::move(options), timeout}});
    }

    void write(const std::string& name, const std::string& body) const {
        replace_file(folder + "/" + name, "#!/bin/sh\ncd " + folder + "\n" + body,
                     {.mode = 0700, .is_durable = false});
    }

    /// An sbd whose one device is the file `slot`. A message takes `pause` seconds.
    [[nodiscard]] ha::RunFenceAgent sbd(const std::string& msgwait, const std::string& pause = "0") const {
        write("sbd", "case $3 in dump) " +
                         (msgwait.empty() ? "exit 1" : "echo 'Timeout (msgwait)  : " + msgwait + "'") +
                         " ;;\nlist) echo \"0 n2 $(cat slot || echo clear)\" ;;\n"
                         "message) echo $5 >slot; sleep " +
                         pause + " ;; esac");
        return {{"n2", {}, "fence_sbd", {{"sbd_path", folder + "/sbd"}, {"devices", folder + "/slot"}}}};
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

TEST_CASE_FIXTURE(Script, "a secret is read at each run, and masked whatever its name") {
    write("fence", "cat >input; grep ^login input; exit 1");
    const auto file = folder + "/login";
    const ha::RunFenceAgent order{{.name = "n2", .fence_agent = path(), .fence_secrets = {{"login", file}}}};
    CHECK(ha::fence_secret_fault(order.node.fence_agents().at(0)) ==
          "cannot read the fence secret 'login' from " + file + ": cannot open: No such file or directory");
    CHECK(ha::run_fence_agent(order).reason == ha::fence_secret_fault(order.node.fence_agents().at(0)));
    CHECK(input() == "action=metadata\n");
    for (const std::string secret : {"first", "second"}) {
        replace_file(file, secret + "\n", {.is_durable = false});
        CHECK(ha::fence_secret_fault(order.node.fence_agents().at(0)).empty());
        CHECK(ha::run_fence_agent(order).reason == path() + " exited with 1: login=******");
        CHECK(input() == "login=" + secret + "\nnodename=n2\nplug=n2\naction=off\n");
    }
    replace_file(file, "x\naction=on\n", {.is_durable = false});
    CHECK(ha::run_fence_agent(order).reason.ends_with("more than one line"));
}

TEST_CASE_FIXTURE(Script, "a given outlet is the only one") {
    CHECK(run("", {{"plug", "7"}}).is_off);
    CHECK(input() == "nodename=n2\nplug=7\naction=off\n");
    CHECK(run("", {{"port", "7"}}).is_off);
    CHECK(input() == "nodename=n2\nport=7\naction=off\n");
}

TEST_CASE_FIXTURE(Script, "only an exit with 0 says that the node is off") {
    for (const auto& [body, reason] :
         Options{{"echo Success; exit 2", " exited with 2: Success"},
                 {"grep -q =off input && kill -9 $$", " killed by signal 9 (SIGKILL)"}}) {
        const auto done = run(body);
        CHECK_FALSE(done.is_off);
        CHECK(done.reason == path() + reason);
    }
    const auto late = run("grep -q =off input && sleep 600", {}, 2s);
    CHECK_FALSE(late.is_off);
    CHECK(late.reason == path() + " timed out after 2s");
    const auto missing = ha::run_fence_agent({{"n2", {}, "fence_absent"}});
    CHECK_FALSE(missing.is_off);
    CHECK(missing.reason == "cannot run /usr/sbin/fence_absent: No such file or directory");
}

TEST_CASE_FIXTURE(Script, "a helper that it leaves behind may still write") {
    REQUIRE(run("grep -q =off input || exit; (until [ -e go ]; do sleep 0.01; done; echo late; echo yes "
                ">survived) &")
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
    CHECK(input() == "action=metadata\n");
}

TEST_CASE_FIXTURE(Script, "an agent that is unsafe by its metadata, or that fails to give it, is not run") {
    const auto answering = [](const std::string& actions) {
        return "echo warning >&2; echo '<resource-agent><actions>" + actions + "</actions></resource-agent>'";
    };
    const std::string off = R"(<action name="off"/>)";
    for (const auto& [body, phrase] :
         Options{{answering(off + R"(<action name="on" automatic="1"/>)"), "needs unfencing"},
                 {answering(off + R"(<action name="on" on_target="1"/>)"), "needs unfencing"},
                 {answering(R"(<action name="reboot"/>)"), "has no action 'off'"},
                 {answering("<action"), "gave no usable metadata"},
                 {"exit 1 # from fencing import all_opt", "gave no usable metadata"},
                 {"kill -9 $$", "gave no metadata"}}) {
        const auto done = run(body);
        CHECK_FALSE(done.is_off);
        CHECK(doctest::String(done.reason.c_str()) == doctest::Contains(phrase.c_str()));
        CHECK(input() == "action=metadata\n");
    }
    CHECK(run(answering(off + R"(<action name="on" automatic="0"/>)")).is_off);
}

TEST_CASE_FIXTURE(Script, "the second agent runs only if the first fails, with options of its own") {
    const auto file = folder + "/login";
    replace_file(file, "sesame\n", {.is_durable = false});
    const ha::RunFenceAgent order{{.name = "n2",
                                   .fence_agent = folder + "/first",
                                   .fence_options = {{"ip", "192.0.2.2"}},
                                   .fence_agent_timeout = 30s,
                                   .second_fence_agent = {path(), {{"plug", "7"}}, 40s, {{"login", file}}}}};
    write("fence", "cat >input");
    write("first", "exit 0");
    CHECK(ha::run_fence_agent(order).is_off);
    CHECK(input().empty());

    write("first", "echo no route; exit 1");
    auto done = ha::run_fence_agent(order);
    CHECK(done.is_off);
    CHECK(done.reason == folder + "/first exited with 1: no route");
    CHECK(input() == "login=sesame\nnodename=n2\nplug=7\naction=off\n");

    write("fence", "cat >input; grep ^login input; exit 2");
    done = ha::run_fence_agent(order);
    CHECK_FALSE(done.is_off);
    CHECK(done.reason == folder + "/first exited with 1: no route; and the second: " + path() +
                             " exited with 2: login=******");
    CHECK(done.timeout == 70s);

    write("first", "exit 0");
    CHECK(ha::run_fence_agent({order.node, true}).timeout == 70s);
    CHECK(input() == "action=metadata\n");
}

TEST_CASE_FIXTURE(Script, "a first agent that hangs holds the second up for one time-out in all") {
    const ha::RunFenceAgent order{{.name = "n2",
                                   .fence_agent = folder + "/first",
                                   .fence_agent_timeout = 3s,
                                   .second_fence_agent = {path()}}};
    write("fence", "exit 0");
    write("first", "sleep 600");
    CHECK(ha::run_fence_agent(order).is_off);

    write("first", "grep -q =off && sleep 600; sleep 1");
    const auto done = ha::run_fence_agent(order);
    CHECK(done.is_off);
    CHECK_FALSE(done.reason.empty());
    CHECK_FALSE(done.reason.ends_with("after 3s"));
}

TEST_CASE_FIXTURE(Script, "a second agent that is unsafe is not run") {
    write("fence", R"(cat >input; echo '<resource-agent><actions><action name="off"/>
                      <action name="on" automatic="1"/></actions></resource-agent>')");
    const auto done =
        ha::run_fence_agent({{.name = "n2", .fence_agent = "fence_absent", .second_fence_agent = {path()}}});
    CHECK_FALSE(done.is_off);
    CHECK(doctest::String(done.reason.c_str()) == doctest::Contains("needs unfencing"));
    CHECK(input() == "action=metadata\n");
}

// In the tests below, an agent of another machine's hardware is only asked for its metadata.

TEST_CASE("the names that the linter knows are those of the installed agents that are unsafe") {
    int unsafe = 0;
    for (const auto& name : names_in("/usr/sbin")) {
        const auto text = name.starts_with("fence_") ? first_bytes("/usr/sbin/" + name, 1U << 20U) : "";
        const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
        if (!has("fabric_fencing") && !has("on_target") && !has("no_off") && name != "fence_ipmilan" &&
            name != "fence_kdump")
            continue;
        const auto fault = profiles::known_fence_agent_fault(name);
        CHECK(ha::run_fence_agent({{"n2", {}, name}, true}).reason ==
              (fault.empty() ? "" : "/usr/sbin/" + name + " " + std::string(fault)));
        unsafe += fault.empty() ? 0 : 1;
    }
    CHECK(unsafe >= 7);
}

TEST_CASE_FIXTURE(Script, "the time-out leaves room for the agent's own") {
    const auto timeout = [](const char* agent, Options options, std::optional<Milliseconds> given = {}) {
        return ha::run_fence_agent({{"n2", {}, agent, std::move(options), given}, true}).timeout;
    };
    CHECK(timeout("fence_dummy", {}) == 60s);
    CHECK(timeout("fence_dummy", {{"power-timeout", "100"}, {"delay", "15"}}) == 123s); // and 8 s by default
    CHECK(timeout("fence_dummy", {{"power_timeout", "100"}}, 30s) == 30s);
    CHECK(timeout("fence_azure_arm", {}) == 158s);

    auto question = sbd("120");
    question.only_asks = true;
    CHECK(ha::run_fence_agent(question).timeout == 144s);
    question.node.fence_agent_timeout = 30s;
    CHECK(ha::run_fence_agent(question).timeout == 144s);
    CHECK(first_bytes(folder + "/slot", 9).empty());
}

TEST_CASE_FIXTURE(Script, "fence_sbd does not give up at its own power_timeout") {
    auto order = sbd("2", "2");
    order.node.fence_options["power_timeout"] = "1";
    CHECK(ha::run_fence_agent(order).reason.empty());
    CHECK(first_bytes(folder + "/slot", 9) == "off\n");
}

TEST_CASE_FIXTURE(Script, "a message that fence_sbd finds in the slot counts only after msgwait") {
    replace_file(folder + "/slot", "off\n");
    const auto began = std::chrono::steady_clock::now();
    CHECK(ha::run_fence_agent(sbd("3")).is_off);
    CHECK(std::chrono::steady_clock::now() - began >= 3s);

    const auto blind = ha::run_fence_agent(sbd(""));
    CHECK_FALSE(blind.is_off);
    CHECK(doctest::String(blind.reason.c_str()) == doctest::Contains("shows no msgwait"));
}
