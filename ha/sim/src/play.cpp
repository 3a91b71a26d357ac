#include "play.hpp"

#include "judge/expectations.hpp"
#include "judge/liveness.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::sim {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view the_script = "*";
constexpr std::string_view the_outcome = "=";

Milliseconds longest_delay_of(const DeployedService& service) {
    auto longest = service.error_expiry;
    for (const auto* tests : {&service.required, &service.preferred})
        for (const auto& test : *tests)
            longest = std::max(longest, test.dampen);
    return longest;
}

/// How long things may take under a scenario's configurations.
struct Patience {
    Milliseconds fence_timeout{0};
    Milliseconds fence_agent{0}; ///< the pause before one is tried again
    Milliseconds monitor_interval{0};
    Milliseconds action{0};
    Milliseconds rebalancing{0};
    Milliseconds delay{0}; ///< of the master

    explicit Patience(const Scenario& scenario) {
        for (const auto& [name, configuration] : scenario.configurations) {
            const auto& deployment = *configuration.get();
            fence_timeout = std::max(fence_timeout, deployment.fence_timeout);
            for (const auto& node : deployment.nodes)
                if (!node.fence_agent.empty())
                    fence_agent = std::max(fence_agent,
                                           node.fence_agent_timeout.value_or(RunFenceAgent::usual_timeout));
            if (deployment.scheduling.auto_rebalance)
                rebalancing =
                    std::max<Milliseconds>(rebalancing, (deployment.scheduling.hold_rounds + 1) * 10s);
            for (const auto& entry : deployment.services)
                delay = std::max(delay, longest_delay_of(entry.second));
            for (const auto& resource : deployment.resources) {
                monitor_interval =
                    std::max(monitor_interval, resource.monitor_interval * (1 + resource.tolerated_failures));
                for (const auto& entry : resource.timeouts)
                    action = std::max(action, entry.second);
                action += 100ms;
            }
        }
    }

    /// After this much quiet, a cluster in good order is at rest.
    [[nodiscard]] Milliseconds rest() const { return std::max(fence_timeout * 2 / 3, rebalancing); }
    /// After this much quiet, nothing more is to come.
    [[nodiscard]] Milliseconds silence() const {
        return 2 * fence_timeout + fence_agent + monitor_interval + rebalancing + delay;
    }
    [[nodiscard]] Milliseconds limit() const {
        return std::min(5min + 10 * silence() + 4 * action, latest_time);
    }
};

class Player {
public:
    explicit Player(const Scenario& scenario) : scenario_(scenario), patience_(scenario), world_(scenario) {
        for (const auto& expectation : scenario.expectations)
            watches_.emplace_back(expectation);
    }

    Playback play() {
        Playback playback;
        std::size_t shown = 0;
        try {
            run_script();
            settle();
            summarise();
            shown = world_.agenda.timeline().size();
            run_epilogue();
        } catch (const Failure& failure) {
            playback.failure = failure;
        } catch (const std::logic_error& error) {
            playback.failure = {"no-exception", error.what()};
        }
        playback.excuses = excuses_;
        playback.timeline = world_.agenda.timeline();
        if (!playback.failure)
            playback.timeline.resize(shown);
        return playback;
    }

private:
    void run_until(Milliseconds time) {
        while (world_.advance(time))
            for (auto& watch : watches_)
                watch.look(world_);
    }

    void perform(const Phrase& phrase, std::string text) {
        world_.agenda.record(the_script, std::move(text));
        world_.perform(phrase);
    }

    /// At one time, expectations end before steps are taken, and begin after them.
    void run_script() {
        std::multimap<std::pair<Milliseconds, int>, std::function<void()>> cues;
        for (const auto& step : scenario_.steps)
            cues.emplace(std::pair(step.time, 1), [&] { perform(step.phrase, step.text); });
        for (std::size_t place = 0; place < watches_.size(); ++place) {
            const auto& expectation = scenario_.expectations[place];
            const bool is_instant = expectation.from == expectation.time;
            cues.emplace(std::pair(expectation.from, 2), [this, place] { watches_[place].open(world_); });
            cues.emplace(std::pair(expectation.time, is_instant ? 3 : 0),
                         [this, place] { watches_[place].close(world_); });
        }
        for (const auto& [when, cue] : cues) {
            if (when.first > world_.agenda.now())
                run_until(when.first - 1ms);
            world_.agenda.advance_to(when.first);
            cue();
        }
    }

    [[nodiscard]] bool is_silent() const {
        return world_.agenda.quiet_for() >= patience_.silence() &&
               std::ranges::all_of(world_.nodes, [](const Node& node) { return node.transition().empty(); });
    }

    /// While faults stand, anything may fail to run, and the cluster need not come to rest.
    void settle() {
        const auto limit = world_.agenda.now() + patience_.limit();
        while (world_.agenda.now() < limit) {
            run_until(world_.agenda.now() + patience_.fence_timeout / 10);
            Excuses provisional;
            if (is_silent() || (world_.agenda.quiet_for() >= patience_.rest() && !world_.has_faults() &&
                                !find_shortfall(world_, provisional)))
                break;
        }
        if (world_.has_faults())
            return;
        if (world_.agenda.quiet_for() < patience_.rest())
            throw Failure{"comes-to-rest", "the cluster is still busy " + format_duration(patience_.limit()) +
                                               " after the last fault"};
        if (auto shortfall = find_shortfall(world_, excuses_))
            throw std::move(*shortfall);
    }

    void summarise() {
        for (const auto& [name, service] : world_.truth.deployment().services)
            world_.agenda.record(the_outcome, fmt::format("{} {}", name, describe(world_, service)));
    }

    void run_epilogue() {
        if (world_.has_faults()) {
            perform({Verb::end_faults}, "end-faults");
            settle();
        }
        const auto before = world_.agenda.timeline().size();
        for (const auto& host : world_.truth.hosts)
            if (!host.is_on)
                perform({Verb::power_on, host.name}, "power-on " + host.name);
        if (world_.store.manager_status().disarm)
            perform({Verb::arm}, "arm");
        if (world_.agenda.timeline().size() != before)
            settle();
    }

    const Scenario& scenario_;
    Patience patience_;
    World world_;
    std::vector<Watch> watches_;
    Excuses excuses_;
};

} // namespace

Playback play(const Scenario& scenario) {
    return Player(scenario).play();
}

} // namespace ocfkit::ha::sim
