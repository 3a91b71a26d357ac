#include <ocfkit/tools/agent_test.hpp>

#include "agent_test/checks.hpp"
#include "agent_test/offspring.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <sysexits.h>
#include <thread>
#include <unistd.h>

namespace ocfkit::tools {
namespace {

constexpr int check_failed = 1;
constexpr int left_running = 2;

/// For a path, gives the agent the name that it would have if its folder were a provider's.
void take_file(Request& request, Settings& settings) {
    const auto& word = request.agent;
    std::error_code error;
    const bool is_file = std::filesystem::is_regular_file(word, error);
    if (schema::AgentName::parse_with_units(word) ||
        (!is_file && (word.find('/') == npos || word.starts_with("ocf:"))))
        return;
    if (!is_file)
        throw Abandoned(Abandoned::Cause::not_launched,
                        fmt::format("{}: {}", word, error ? error.message() : "not a file"),
                        to_int(error == std::errc::permission_denied ? schema::OcfCode::err_perm
                                                                     : schema::OcfCode::err_installed));
    // A link keeps its own name, by which some agents choose what to do.
    const auto given = std::filesystem::absolute(word);
    const auto path = std::filesystem::canonical(given.parent_path()) / given.filename();
    const auto plain = [](const std::string& part, const char* otherwise) {
        return schema::AgentName::parse("ocf:local:" + part) ? part : otherwise;
    };
    request.agent = fmt::format("ocf:{}:{}", plain(path.parent_path().filename(), "local"),
                                plain(path.filename(), "agent"));
    settings.agent_files[request.agent] = path;
}

std::optional<Abandoned> run_checks(Subject& subject, const TestOptions& options, TestReport& report) {
    try {
        const auto metadata = check_metadata(subject, report);
        if (options.metadata_only)
            return std::nullopt;
        if (metadata)
            check_behaviour(subject, *metadata, options, report);
        else
            report.add("later-checks", Verdict::skip, "they build on a check that failed");
        return std::nullopt;
    } catch (const Abandoned& abandoned) {
        return abandoned;
    } catch (const runtime::Refusal& refusal) {
        return Abandoned(refusal.status == Status::invalid ? Abandoned::Cause::invalid
                                                           : Abandoned::Cause::not_launched,
                         refusal.what(), to_int(refusal.code));
    } catch (const std::exception& error) { // the resource must be stopped all the same
        return Abandoned(Abandoned::Cause::internal, error.what());
    }
}

void judge_shell_errors(const ShellErrors& errors, TestReport& report) {
    const bool ran_agent = std::ranges::count(report.checks, "meta-data", &Check::name) > 0;
    if (!errors.empty())
        report.add("shell-errors",
                   std::ranges::any_of(errors, &ShellError::is_mistake) ? Verdict::fail : Verdict::warn,
                   shell_errors_in_words(errors));
    else if (ran_agent && report.abandoned.empty())
        report.add("shell-errors", Verdict::pass);
}

int status_for(const Abandoned& abandoned, int interrupt) {
    using enum Abandoned::Cause;
    switch (abandoned.cause) {
    case interrupted: return 128 + interrupt;
    case busy: return EX_TEMPFAIL;
    case invalid: return EX_USAGE;
    case refused: return EX_CONFIG;
    case not_launched: return abandoned.code;
    case no_scratch_folder: return EX_IOERR;
    case internal: break;
    }
    return EX_SOFTWARE;
}

/// The first signal cancels the checks. Later ones stay blocked, so that the resource is stopped.
struct Interrupt {
    explicit Interrupt(const sigset_t& signals) {
        std::thread([stop = stop, first = signal, signals] {
            int number = 0;
            ::sigwait(&signals, &number);
            *first = number;
            stop.request_stop();
        }).detach();
    }

    std::stop_source stop;
    std::shared_ptr<std::atomic<int>> signal = std::make_shared<std::atomic<int>>(0);
};

Descriptor open_report(const std::string& path) {
    Descriptor file;
    if (!path.empty()) {
        file.reset(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
        if (const int error = errno; !file)
            throw InputError(path, 0, "cannot be written: " + error_text(error));
    }
    return file;
}

} // namespace

int test_agent(Request request, Settings settings, const TestOptions& options, const sigset_t& interrupts,
               const TestOutput& output) {
    TestReport report{.agent = request.agent, .strict = options.strict};
    std::optional<Abandoned> cut_short;
    try {
        take_file(request, settings);
    } catch (const Abandoned& missing) {
        cut_short = missing;
    }
    become_subreaper(interrupts);
    const Interrupt interrupt(interrupts);
    Subject subject(std::move(request), settings, interrupt.stop.get_token(), output.complain);
    const auto junit_file = open_report(options.junit_file);
    [[maybe_unused]] const int moved = ::chdir("/"); // or we may keep busy the mount under test

    if (!options.junit)
        report.on_check = [&](const Check& check) { output.print(check_in_words(check)); };
    if (!cut_short)
        cut_short = run_checks(subject, options, report);
    if (cut_short) {
        report.abandoned = cut_short->what();
        if (cut_short->cause == Abandoned::Cause::interrupted)
            report.abandoned += " by signal " + std::to_string(*interrupt.signal);
        output.complain(report.abandoned + (subject.may_be_running ? "; stopping the resource" : ""));
    }
    judge_shell_errors(subject.shell_errors, report);
    const auto still_running = leave_nothing(subject, options.settle, report);
    if (still_running)
        output.complain(*still_running);

    bool written = output.print(options.junit ? report_as_junit(report) : summary_in_words(report));
    if (junit_file && !write_all(junit_file.get(), report_as_junit(report)))
        written = false;
    if (!written)
        output.complain("the report could not be written");
    if (still_running)
        return left_running;
    if (cut_short)
        return status_for(*cut_short, *interrupt.signal);
    return report.count(Verdict::fail) > 0 ? check_failed : written ? 0 : EX_IOERR;
}

} // namespace ocfkit::tools
