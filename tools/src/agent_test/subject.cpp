#include "agent_test/subject.hpp"

#include "agent_test/offspring.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/instance.hpp>
#include <ocfkit/runtime/plan.hpp>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fmt/core.h>
#include <thread>

namespace ocfkit::tools {
namespace {

constexpr int competitor_count = 3;

using Cause = Abandoned::Cause;

/// The caller may leave the working directory, which the agent may mount over or unmount.
Settings with_absolute_overlays(Settings settings) {
    for (auto& folder : settings.profile_folders)
        if (auto resolved = real_path(folder); !resolved.empty())
            folder = std::move(resolved);
    return settings;
}

} // namespace

Subject::Subject(Request request, const Settings& settings, std::stop_token stop, Tracer tracer)
    : stop_(std::move(stop)), tracer_(std::move(tracer)), request_(std::move(request)),
      host_(with_absolute_overlays(settings)), executor_(host_.settings()) {
    if (const auto name = schema::AgentName::parse_with_units(request_.agent))
        if (const auto agent = host_.find(*name))
            path_ = agent->path;
}

Subject::~Subject() {
    competitors_.clear();
    if (std::error_code ignored; !scratch_folder_.empty())
        std::filesystem::remove_all(scratch_folder_, ignored);
}

Traits Subject::prepare() {
    const auto plan = runtime::make_plan(host_, request("monitor"));
    request_.name = plan.name;
    // By default it lies in the run folder, and the competitors must share it.
    if (const auto state = plan.variables.find("HA_RSCTMP"); state != plan.variables.end())
        ::setenv("HA_RSCTMP", state->second.c_str(), 1);
    const auto agent = host_.learn(plan.agent, runtime::default_timeout);
    std::vector<profiles::Argument> arguments;
    arguments.reserve(request_.parameters.size());
    for (const auto& [name, value] : request_.parameters)
        arguments.push_back({name, value});
    const auto instance = profiles::instantiate(*agent, arguments, {plan.name});
    Traits traits;
    for (const auto* caution : instance.cautions)
        traits.cautions.push_back(caution->text);
    for (const auto& provision : instance.provisions)
        traits.is_address = traits.is_address || provision.declared->kind == "address";
    return traits;
}

Request Subject::request(const std::string& action) const {
    auto request = request_;
    request.action = action;
    request.working_folder = working_folder;
    return request;
}

void Subject::heed_interrupt() const {
    if (stop_.stop_requested())
        throw Abandoned(Cause::interrupted, "interrupted");
}

bool Subject::await(const std::function<bool()>& condition, Milliseconds limit) const {
    const auto give_up = std::chrono::steady_clock::now() + limit;
    for (Milliseconds pause{5};; pause = std::min(pause * 2, Milliseconds(200))) {
        heed_interrupt();
        reap();
        const auto now = std::chrono::steady_clock::now();
        if (condition())
            return true;
        if (now >= give_up)
            return false;
        std::this_thread::sleep_until(std::min(now + pause, give_up));
    }
}

Result Subject::finish(const Request& request, const Action& action) {
    for (; !action.done(); std::this_thread::sleep_for(Milliseconds(2)))
        reap();
    auto result = action.wait();
    for (const auto* output : {&result.err, &result.trace}) // under dash, a trace takes standard error along
        note_shell_errors(*output, path_, request.action, shell_errors);
    if (request_.trace) {
        const auto title = is_probe(request) ? "probe" : request.action;
        for (const auto* output : {&result.trace, &result.err})
            for (const auto line : split(*output, "\n"))
                tracer_(fmt::format("{}: {}", title, line));
        tracer_(fmt::format("{} gave {} in {}", title, ending_in_words(result),
                            format_duration(result.duration)));
    }
    return result;
}

std::vector<Result> Subject::await_all(const Request& request, const std::vector<Action>& actions) {
    const std::stop_callback on_stop(stop_, [&] {
        for (const auto& action : actions)
            action.cancel();
    });
    std::vector<Result> results;
    results.reserve(actions.size());
    for (const auto& action : actions)
        results.push_back(finish(request, action));
    heed_interrupt();
    for (const auto& result : results)
        if (result.status == Status::busy || result.status == Status::invalid)
            throw Abandoned(result.status == Status::busy ? Cause::busy : Cause::invalid, result.message);
        else if (result.status == Status::refused)
            throw Abandoned(Cause::refused, result.message);
    return results;
}

Result Subject::run(const Request& request) {
    heed_interrupt();
    return await_all(request, {executor_.submit(request)}).front();
}

const std::string& Subject::scratch_folder() {
    if (scratch_folder_.empty()) {
        auto name = host_.settings().run_folder + "/test-XXXXXX";
        if (::mkdtemp(name.data()) == nullptr)
            throw Abandoned(Cause::no_scratch_folder,
                            "cannot make a folder in the run folder: " + error_text(errno));
        scratch_folder_ = name;
    }
    return scratch_folder_;
}

std::vector<Result> Subject::run_unlocked(const Request& request) {
    heed_interrupt();
    if (competitors_.empty()) {
        for (int competitor = 0; competitor < competitor_count; ++competitor) {
            auto settings = host_.settings();
            settings.run_folder = fmt::format("{}/{}", scratch_folder(), competitor);
            competitors_.push_back(std::make_unique<Executor>(settings));
        }
    }
    auto forced = request;
    forced.force = true; // a competitor's records know nothing of the stops between the rounds
    std::vector<Action> actions;
    actions.reserve(competitors_.size());
    for (const auto& competitor : competitors_)
        actions.push_back(competitor->submit(forced));
    return await_all(request, actions);
}

Result Subject::run_to_end(const Request& request) {
    return finish(request, executor_.submit(request));
}

bool is_probe(const Request& request) {
    return request.action == "monitor" && request.interval.count() == 0;
}

std::string ending_in_words(const Result& result) {
    if (result.status != Status::exited)
        return "no exit code: " + result.message;
    const auto known = schema::describe_exit_code(result.code);
    return fmt::format("{}{}{}", result.code, known ? fmt::format(" ({})", known->name) : "",
                       result.exit_reason.empty() ? "" : ", saying '" + result.exit_reason + "'");
}

} // namespace ocfkit::tools
