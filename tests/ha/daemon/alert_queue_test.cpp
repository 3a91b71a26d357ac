#include "ha/daemon/src/telemetry/alert_queue.hpp"

#include <ocfkit/base/files.hpp>

#include <doctest/doctest.h>
#include <filesystem>
#include <thread>
#include <unistd.h>

using namespace ocfkit;
using namespace std::chrono_literals;

TEST_CASE("an alert that falls behind loses its oldest events, and says so") {
    std::string folder = "/tmp/ocfkit-test-XXXXXX";
    REQUIRE(::mkdtemp(folder.data()) != nullptr);
    const AlertSettings alert{.name = "slow", .program = folder + "/alert", .timeout = 120s};
    replace_file(alert.program,
                 "#!/bin/sh\ncd " + folder + "\necho $number >>seen\nuntil [ -e go ]; do sleep 0.05; done\n",
                 {.mode = 0700, .is_durable = false});
    // Its thread is never joined.
    static auto& log = *new ha::Log;
    static auto& metrics = *new ha::Metrics("n1");
    static auto& queue = *new ha::AlertQueue(metrics, log);

    queue.add(alert, {{"number", "0"}});
    const auto deadline = std::chrono::steady_clock::now() + 240s;
    while (first_bytes(folder + "/seen", 9).empty() && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(10ms);
    std::string expected = "0\n";
    for (int number = 1; number <= 1003; ++number) {
        queue.add(alert, {{"number", std::to_string(number)}});
        expected += number > 3 ? std::to_string(number) + "\n" : "";
    }
    replace_file(folder + "/go", "", {.is_durable = false});
    queue.drain(deadline);

    CHECK(first_bytes(folder + "/seen", 10'000) == expected);
    CHECK(metrics.text(0ms, {}).find("alert_failures_total{alert=\"slow\"} 3\n") != std::string::npos);
    const auto events = log.recent().events;
    REQUIRE(events.size() == 2);
    CHECK(events[1].entry.text == "alert slow has caught up, and has missed 3 events");
    std::filesystem::remove_all(folder);
}
