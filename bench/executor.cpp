// Measures the embedded executor, and prints rows for the table of measure.py. Exits 1 if a target is missed.
// Usage: bench-executor [ACTIONS]
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/executor.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fmt/core.h>
#include <ftw.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace ocfkit;
using Clock = std::chrono::steady_clock;
using Task = std::function<void()>;
using Words = std::vector<std::string>;

constexpr const char* marker = "ocf:ocfkit:marker";
constexpr int unrelated_instances = 1000;
constexpr double memory_allowance_kb = 256; ///< for the allocator's ups and downs

bool missed = false;

void report(const std::string& what, double figure, const std::string& target, bool is_met,
            const std::string& detail = {}) {
    missed = missed || !is_met;
    fmt::print("| {} | {:.3g} | {} | {} |\n", what, figure, target, detail);
    static_cast<void>(std::fflush(stdout));
}

std::string build_folder() {
    const auto program = real_path("/proc/self/exe");
    return program.substr(0, program.rfind("/bin/"));
}

void spawn(Words words, Words environment) {
    const auto pointers = [](Words& texts) {
        std::vector<char*> list(texts.size() + 1);
        std::ranges::transform(texts, list.begin(), [](std::string& text) { return text.data(); });
        return list;
    };
    pid_t pid = 0;
    int status = -1;
    if (::posix_spawn(&pid, words[0].c_str(), nullptr, nullptr, pointers(words).data(),
                      pointers(environment).data()) != 0 ||
        ::waitpid(pid, &status, 0) != pid || status != 0)
        throw std::runtime_error(join(words, " ") + " failed");
}

Words inherited_with(std::string variable) {
    Words environment{std::move(variable)};
    for (char** entry = environ; *entry != nullptr; ++entry)
        environment.emplace_back(*entry);
    return environment;
}

void run(Executor& executor, const char* action, const std::string& file) {
    const auto result = executor.run({.agent = marker, .action = action, .parameters = {{"file", file}}});
    if (result.status != Status::exited || result.code != 0)
        throw std::runtime_error(
            fmt::format("{} of {} failed: {}{}", action, file, result.message, result.err));
}

/// The median milliseconds of each. They take turns, so that a change in load hits both alike.
std::pair<double, double> medians(int rounds, int repeats, const Task& one, const Task& other) {
    const auto time = [&](const Task& task) {
        const auto began = Clock::now();
        for (int count = 0; count < repeats; ++count)
            task();
        return std::chrono::duration<double, std::milli>(Clock::now() - began).count() / repeats;
    };
    std::vector<double> ones;
    std::vector<double> others;
    for (int round = 0; round < rounds; ++round) {
        ones.push_back(time(one));
        others.push_back(time(other));
    }
    std::ranges::sort(ones);
    std::ranges::sort(others);
    return {ones[ones.size() / 2], others[others.size() / 2]};
}

void measure_rate(const std::string& folder) {
    Executor executor({.run_folder = folder + "/rate"});
    const auto agent = build_folder() + "/ocf/resource.d/ocfkit/marker";
    const auto file = folder + "/rate-marker";
    const auto environment = inherited_with("OCF_RESKEY_file=" + file);
    const auto compare = [&](const char* what, const std::vector<const char*>& actions) {
        const auto [bare, ours] = medians(
            21, 25,
            [&] {
                for (const char* action : actions)
                    spawn({agent, action}, environment);
            },
            [&] {
                for (const char* action : actions)
                    run(executor, action, file);
            });
        report(fmt::format("The executor's rate / a bare spawn loop's, {}", what), bare / ours,
               "at least 0.6", bare / ours >= 0.6, fmt::format("{:.2f} / {:.2f}", bare, ours));
    };
    run(executor, "start", file);
    compare("monitor", {"monitor"});
    compare("stop and start", {"stop", "start"});
}

double resident_kb() {
    const auto sizes = first_bytes("/proc/self/statm", 200);
    const auto pages = parse_integer(split(sizes).at(1)).value_or(0);
    return static_cast<double>(pages * ::sysconf(_SC_PAGESIZE)) / 1024;
}

void measure_growth(const std::string& folder, std::int64_t actions) {
    Executor executor({.run_folder = folder + "/growth"});
    std::int64_t instances = 0;
    const auto work = [&](std::int64_t count) {
        for (std::int64_t done = 0; done < count; done += 4) {
            const auto file = fmt::format("{}/growth-{}", folder, ++instances);
            for (const char* action : {"start", "monitor", "monitor", "stop"})
                run(executor, action, file);
        }
    };
    const auto descriptors = [] { return static_cast<double>(names_in("/proc/self/fd").size()); };
    work(std::min<std::int64_t>(actions, 2000));
    const double memory_before = resident_kb();
    const double descriptors_before = descriptors();
    work(actions);
    const double memory = resident_kb() - memory_before;
    const double opened = descriptors() - descriptors_before;
    report(fmt::format("The executor's growth over {} actions, KB", actions), memory,
           fmt::format("at most {}", memory_allowance_kb), memory <= memory_allowance_kb);
    report(fmt::format("The executor's growth over {} actions, descriptors", actions), opened, "at most 0",
           opened <= 0);
}

/// Each call is a process of its own, so no cache in memory can hide the cost of the records.
void measure_crowd(const std::string& folder) {
    const auto crowded = folder + "/crowded";
    {
        Executor executor({.run_folder = crowded});
        for (int count = 0; count < unrelated_instances; ++count)
            run(executor, "start", fmt::format("{}/unrelated-{}", folder, count));
    }
    const auto program = build_folder() + "/bin/ocf-run";
    const auto calls = [&](const std::string& run_folder) -> Task {
        return [&, environment = inherited_with("OCF_RUN_DIR=" + run_folder)] {
            for (const char* action : {"start", "monitor", "stop"})
                spawn({program, "--quiet", marker, action, "file=" + folder + "/one"}, environment);
        };
    };
    const auto [many, none] = medians(101, 1, calls(crowded), calls(folder + "/empty"));
    report("`ocf-run` start, monitor and stop, 1,000 / no unrelated live instances", many / none,
           "at most 1.2", many / none <= 1.2, fmt::format("{:.1f} / {:.1f}", many, none));
}

} // namespace

int main(int argc, char** argv) {
    const auto actions = argc > 1 ? parse_integer(argv[1]).value_or(0) : 100'000;
    if (argc > 2 || actions <= 0) {
        static_cast<void>(std::fputs("usage: bench-executor [ACTIONS]\n", stderr));
        return 2;
    }
    // In memory, as the run folder under /run is.
    std::string folder = "/dev/shm/ocfkit-bench-XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr) {
        std::perror("bench-executor: cannot make a folder in /dev/shm");
        return 2;
    }
    int status = 2;
    try {
        ::unsetenv("OCF_RUN_DIR");
        measure_rate(folder);
        measure_growth(folder, actions);
        measure_crowd(folder);
        status = missed ? 1 : 0;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "bench-executor: %s\n", error.what()));
    }
    const auto remove_one = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
    ::nftw(folder.c_str(), remove_one, 16, FTW_DEPTH | FTW_PHYS);
    return status;
}
