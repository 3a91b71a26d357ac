#include "world/world.hpp"

#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::ha::sim {
namespace {

constexpr std::string_view the_operator = "operator";
constexpr Milliseconds time_to_join{2000}; ///< until each node has seen the others' heartbeats

std::optional<Command> command_for(const Phrase& phrase) {
    using Kind = Command::Kind;
    const auto command = [&](Kind kind, Requested requested = Requested::started) {
        return Command{kind, "", phrase.subject, phrase.node, requested};
    };
    switch (phrase.verb) {
    case Verb::migrate: return command(Kind::migrate);
    case Verb::relocate: return command(Kind::relocate);
    case Verb::force:
        return Command{
            .kind = Kind::relocate, .service = phrase.subject, .node = phrase.node, .is_forced = true};
    case Verb::restart_service: {
        const auto service = phrase.subject.substr(0, phrase.subject.find('.'));
        return Command{.kind = Kind::restart,
                       .service = service,
                       .resource = service == phrase.subject ? "" : phrase.subject};
    }
    case Verb::cleanup: return command(Kind::cleanup);
    case Verb::fence: return command(Kind::fence);
    case Verb::start: return command(Kind::request, Requested::started);
    case Verb::stop: return command(Kind::request, Requested::stopped);
    case Verb::disable: return command(Kind::request, Requested::disabled);
    case Verb::ignore: return command(Kind::request, Requested::ignored);
    case Verb::maintenance_on: return command(Kind::enter_maintenance);
    case Verb::maintenance_off: return command(Kind::leave_maintenance);
    case Verb::disarm_freeze: return command(Kind::disarm_freeze);
    case Verb::disarm_ignore: return command(Kind::disarm_ignore);
    case Verb::arm: return command(Kind::arm);
    case Verb::confirm_down: return command(Kind::confirm_down);
    default: return std::nullopt;
    }
}

bool keeps_nodes_in_touch(Verb verb) {
    using enum Verb;
    constexpr std::array harmless{fail,
                                  mend,
                                  crash,
                                  score,
                                  stale,
                                  load,
                                  set_attribute,
                                  unset_attribute,
                                  ban,
                                  migrate,
                                  relocate,
                                  restart_service,
                                  cleanup,
                                  start,
                                  stop,
                                  maintenance_on,
                                  maintenance_off,
                                  end_faults};
    return std::ranges::count(harmless, verb) > 0;
}

bool has_peer_channel(const Scenario& scenario, const std::string& node) {
    return scenario.has_peer_channel && !scenario.is_alone && !scenario.without_peer_channel.contains(node);
}

} // namespace

World::World(const Scenario& scenario)
    : agents(agenda, truth, scenario.seed,
             [this](const Host& host, Event event) { node(host.name).deliver(std::move(event)); }),
      peers(agenda, Random(~scenario.seed),
            [this](const std::string& name, PeerMessage message) {
                node(name).deliver(PeerHeard{std::move(message)});
            }),
      scenario_(scenario) {
    for (const auto& name : scenario.nodes)
        truth.hosts.push_back({name});
    for (auto& host : truth.hosts)
        nodes.emplace_back(
            *this, host,
            EngineSettings{.node = host.name,
                           .is_alone = scenario.is_alone,
                           .has_watchdog =
                               !scenario.is_alone && !scenario.without_watchdog.contains(host.name),
                           .watchdog_is_fed_on_close = nodes.size() % 2 == 1,
                           .peer_address = has_peer_channel(scenario, host.name) ? host.name : ""},
            Random(scenario.seed, nodes.size() + 1));
    apply(first_configuration);
    for (auto& each : nodes)
        each.power_on();
}

const Node& World::node(std::string_view name) const {
    const auto place = std::ranges::find(scenario_.nodes, name) - scenario_.nodes.begin();
    return nodes.at(static_cast<std::size_t>(place));
}

Node& World::node(std::string_view name) {
    return const_cast<Node&>(std::as_const(*this).node(name));
}

bool World::advance(Milliseconds limit) {
    auto due = agenda.next_due();
    Node* first = nullptr;
    for (auto& each : nodes)
        if (const auto time = each.next_due(); time < due) {
            due = time;
            first = &each;
        }
    agenda.advance_to(std::min(due, limit));
    truth.have_all_joined = agenda.now() >= time_to_join;
    if (due > limit)
        return false;
    replicas.replicate();
    if (first != nullptr)
        first->run_due();
    else
        agenda.run_next();
    if (!awaited_.empty())
        collect_answers();
    return true;
}

void World::perform(const Phrase& phrase) {
    replicas.replicate();
    if (replicas.take(phrase))
        return;
    truth.is_undisturbed = truth.is_undisturbed && keeps_nodes_in_touch(phrase.verb);
    if (phrase.verb == Verb::lose_quorum)
        outage.begin();
    else if (phrase.verb == Verb::regain_quorum)
        outage.end();
    else if (!keeps_nodes_in_touch(phrase.verb))
        outage.disturb();
    if (peers.take(phrase))
        return;
    if (phrase.verb == Verb::ignore)
        truth.ignored.insert(phrase.subject);
    if (phrase.verb == Verb::disarm_ignore)
        truth.all_were_ignored = true;
    if (phrase.verb == Verb::cleanup && store.has_quorum())
        agents.inject(phrase);
    if (auto command = command_for(phrase))
        give(std::move(*command));
    else if (!phrase.subject.empty() || phrase.verb == Verb::set_attribute ||
             phrase.verb == Verb::unset_attribute)
        agents.inject(phrase);
    else if (!phrase.node.empty())
        perform_on(node(phrase.node), phrase);
    else if (phrase.verb == Verb::apply)
        apply(phrase.word);
    else if (phrase.verb == Verb::try_apply)
        try_apply(phrase.word);
    else if (phrase.verb == Verb::end_faults)
        end_faults();
    else
        store.set_quorum(phrase.verb == Verb::regain_quorum);
}

void World::perform_on(Node& target, const Phrase& phrase) {
    switch (phrase.verb) {
    case Verb::power_off: return target.power_off();
    case Verb::power_on: return target.power_on();
    case Verb::reboot: return target.ask_to_exit(ExitRequested::Kind::reboot);
    case Verb::shutdown: return target.ask_to_exit(ExitRequested::Kind::power_off);
    case Verb::restart: return target.ask_to_exit(ExitRequested::Kind::restart);
    case Verb::kill: return target.kill();
    case Verb::revive: return target.revive();
    case Verb::pause: return target.pause(phrase.word);
    case Verb::resume: return target.resume();
    case Verb::partition: return target.link().set_state(Link::State::cut);
    case Verb::lose_answers: return target.link().set_state(Link::State::deaf);
    case Verb::partition_at_write: return target.link().set_state_at_session_write(Link::State::cut);
    case Verb::lose_answers_at_write: return target.link().set_state_at_session_write(Link::State::deaf);
    case Verb::lose_writes: return target.link().set_state(Link::State::mute);
    case Verb::lose_reports: return target.link().set_state(Link::State::choked);
    case Verb::stall: return target.link().set_state(Link::State::stalled);
    case Verb::flaky: return target.link().set_state(Link::State::flaky);
    case Verb::heal: return target.link().set_state(Link::State::sound);
    case Verb::break_fence_agent: target.fence_agent_works = false; return;
    case Verb::slow_fence_agent: target.fence_agent_takes = phrase.duration; return;
    case Verb::slow_validation: target.reader().validation_takes = phrase.duration; return;
    case Verb::damage_state:
    case Verb::wipe_state: return target.damage_state(phrase.verb == Verb::wipe_state);
    default: return give({.kind = Command::Kind::confirm_down, .node = phrase.node}, &target);
    }
}

void World::end_faults() {
    store.set_quorum(true);
    agents.end_faults();
    replicas.end_faults();
    peers.end_faults();
    for (auto& each : nodes) {
        each.link().set_state(Link::State::sound);
        each.fence_agent_works = true;
        each.fence_agent_takes.reset();
        each.reader().validation_takes.reset();
        each.resume();
        each.revive();
    }
}

bool World::has_faults() const {
    return !store.has_quorum() || agents.has_faults() || replicas.has_faults() || peers.has_faults() ||
           std::ranges::any_of(nodes, [](const Node& each) {
               return each.is_impaired() || !each.fence_agent_works || each.fence_agent_takes;
           });
}

bool World::reaches_store() {
    if (!store.has_quorum())
        agenda.record(the_operator, "nothing is changed: the store has no quorum");
    return store.has_quorum();
}

void World::apply(std::string_view name) {
    if (!reaches_store())
        return;
    const auto& deployment = scenario_.configurations.find(name)->second;
    truth.applied.push_back(deployment.get().get());
    for (const auto& [service, definition] : truth.deployment().services)
        if (definition.requested == Requested::ignored)
            truth.ignored.insert(service);
    store.commit(
        {{},
         {{{Key::Kind::configuration},
           std::make_shared<const Configuration>(truth.applied.size(), std::string(name), deployment)}}});
    for (const auto& host : truth.hosts)
        agents.brief(host);
}

void World::try_apply(std::string_view name) {
    const auto& listed = scenario_.configurations.find(name)->second.get()->nodes;
    for (const auto& host : truth.hosts)
        if (!listed.empty() && std::ranges::count(listed, host.name, &NodeSettings::name) == 0)
            if (const auto services = services_on(*store.view(), host.name); !services.empty())
                return agenda.record(the_operator,
                                     fmt::format("refused: it drops the node {}, which still has {}",
                                                 host.name, enumerate(services)));
    apply(name);
}

void World::give(Command command, Node* unplugged) {
    if (!reaches_store())
        return;
    if (unplugged != nullptr)
        unplugged->unplug();
    command.id = fmt::format("{:08}", ++commands_);
    awaited_.push_back({command.id, unplugged});
    store.commit({{}, {{{Key::Kind::command, command.id}, std::make_shared<const Command>(command)}}});
    if (command.kind == Command::Kind::confirm_down && scenario_.has_peer_channel)
        await_confirmation(command);
}

/// As the client does: if no daemon is there to answer, it withdraws the command and releases the node
/// itself.
void World::await_confirmation(const Command& command) {
    agenda.after(Timing{truth.deployment().fence_timeout}.overdue(), [this, command] {
        if (!store.view()->commands.contains(command.id))
            return;
        if (!store.has_quorum() || std::ranges::any_of(nodes, &Node::is_master))
            return await_confirmation(command);
        for (const auto& awaited : awaited_)
            if (awaited.id <= command.id) // the senders of earlier ones have given up too
                store.commit({{}, {{{Key::Kind::command, awaited.id}, {}}}});
        agenda.record(the_operator, "no master has answered, so the command is withdrawn");
        const auto is_heard = [&](const NodeSettings& listed) { return node(listed.name).is_member(); };
        if (std::ranges::none_of(truth.deployment().nodes, is_heard) &&
            has_vouchers(*store.view(), command.node) &&
            store.commit(release_from_vouchers(*store.view(), command.node)))
            agenda.record(the_operator, command.node + " no longer counts as running on promises");
    });
}

void World::collect_answers() {
    const auto& answers = store.manager_status().answers;
    while (!awaited_.empty()) {
        const auto answer = std::ranges::find(answers, awaited_.front().id, &Answer::id);
        if (answer == answers.end() && store.view()->commands.contains(awaited_.front().id))
            return;
        if (answer != answers.end())
            agenda.record(the_operator,
                          (answer->accepted ? "accepted: " : "refused: ") + join(answer->lines, "; "));
        auto* unplugged = awaited_.front().unplugged;
        awaited_.erase(awaited_.begin());
        if (unplugged != nullptr && std::ranges::count(awaited_, unplugged, &Awaited::unplugged) == 0)
            unplugged->plug_in();
    }
}

} // namespace ocfkit::ha::sim
