#include <ocfkit/ha/sim.hpp>

#include "play.hpp"
#include "random/schedule.hpp"
#include "random/shrink.hpp"

#include <ocfkit/lint/plan.hpp>

#include <array>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

using namespace sim;

std::string text_of(const std::vector<TimelineEntry>& timeline) {
    std::size_t width = 0;
    for (const auto& entry : timeline)
        width = std::max(width, entry.who.size());
    std::string text;
    for (const auto& [time, who, what] : timeline)
        text += fmt::format("{:4}.{:03}s  {:{}}  {}\n", time.count() / 1000, time.count() % 1000,
                            printable(who), width, printable(what));
    return text;
}

std::string text_of(const Failure& failure) {
    return printable(fmt::format("FAILED {}: {}", failure.invariant, failure.text));
}

std::string text_of(const Excuses& excuses) {
    constexpr std::array names{"disarmed", "awaits-confirmation", "blocked", "given-up", "failed-copy",
                               "frozen",   "may-run-unseen",      "no-node", "early",    "only-reported"};
    static_assert(names.size() == static_cast<std::size_t>(Excuse::only_reported) + 1);
    std::string text = "Stalls that the judge excused:\n";
    for (std::size_t place = 0; place < names.size(); ++place) {
        const auto found = excuses.find(static_cast<Excuse>(place));
        text += fmt::format("  {:20}{:8}\n", names.at(place), found == excuses.end() ? 0 : found->second);
    }
    return text;
}

Playback play_text(const std::string& text, Validator& validator) {
    return play(read_scenario(Source("random scenario", text), validator));
}

std::string minimal_scenario(const std::string& text, Failure failure, Validator& validator) {
    const auto minimal = shrink(text, [&](const std::string& smaller) {
        try {
            auto found = play_text(smaller, validator).failure;
            if (!found || found->invariant != failure.invariant)
                return false;
            failure = std::move(*found);
            return true;
        } catch (const InputError&) {
            return false;
        } catch (const lint::UnsafeConfiguration&) {
            return false;
        }
    });
    return fmt::format("# {}\n{}", text_of(failure), minimal);
}

} // namespace

SimResult run_scenario(const Source& source, const lint::Context& context) {
    Validator validator(context);
    try {
        const auto scenario = read_scenario(source, validator);
        const auto [failure, timeline, excuses] = play(scenario);
        const auto count = scenario.expectations.size();
        const auto met =
            count == 0 ? ""
                       : fmt::format(", and {} expectation{} met", count, count == 1 ? " was" : "s were");
        return {!failure,
                text_of(timeline) +
                    (failure ? text_of(*failure) : "Passed: all invariants held" + met + ".") + "\n",
                excuses};
    } catch (const lint::UnsafeConfiguration& unsafe) {
        return {false, unsafe.what()};
    }
}

SimResult run_random(std::uint64_t count, std::uint64_t seed, const lint::Context& context, PlantedBug bug) {
    Validator validator(context);
    ScheduleGenerator generator(seed, bug, validator);
    Excuses excuses;
    for (std::uint64_t number = 0; number < count; ++number) {
        const auto text = generator.write(number);
        auto [failure, timeline, used] = play_text(text, validator);
        for (const auto& [excuse, times] : used)
            excuses[excuse] += times;
        if (failure)
            return {
                false,
                fmt::format("# Schedule {} of seed {}, cut down. Save this, and run 'ocf-ha sim FILE'.\n{}",
                            number + 1, seed, minimal_scenario(text, std::move(*failure), validator))};
    }
    return {true,
            fmt::format("Passed: {} random schedule{} of seed {}.\n{}", count, count == 1 ? "" : "s", seed,
                        text_of(excuses)),
            excuses};
}

} // namespace ocfkit::ha
