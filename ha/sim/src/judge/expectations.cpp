#include "judge/expectations.hpp"

#include "judge/liveness.hpp"

#include <fmt/core.h>

namespace ocfkit::ha::sim {
namespace {

template <class Test>
bool on_some_host(const World& world, const Phrase& condition, Test test) {
    return std::ranges::any_of(world.truth.hosts, [&](const Host& host) {
        return (condition.node.empty() || condition.node == host.name) && test(host);
    });
}

template <class Value, class Test>
bool has_entry(const ByName<Value>& entries, const std::string& name, Test test) {
    const auto found = entries.find(name);
    return found != entries.end() && test(found->second);
}

bool is_true(const World& world, const Phrase& condition) {
    const auto& manager_status = world.store.manager_status();
    const auto& subject = condition.subject;
    const auto& word = condition.word;
    switch (condition.verb) {
    case Verb::is_stopped:
        return !on_some_host(world, condition, [&](const Host& host) { return host.has_any_of(subject); });
    case Verb::is_in_state:
        return has_entry(manager_status.services, subject,
                         [&](const ServiceStatusRecord& record) { return name_of(record.state) == word; });
    case Verb::is_held:
        return has_entry(manager_status.holds, subject,
                         [&](const Hold& hold) { return word.empty() || name_of(hold.cause) == word; });
    case Verb::node_is_on: return world.node(condition.node).host().is_on;
    case Verb::node_is_master: return world.node(condition.node).is_master();
    case Verb::node_is_in_state:
        return has_entry(manager_status.nodes, condition.node,
                         [&](NodeState state) { return name_of(state) == word; });
    default:
        return on_some_host(world, condition, [&](const Host& host) {
            return host.runs(world.truth.deployment(), subject, condition.verb == Verb::is_promoted);
        });
    }
}

} // namespace

void Watch::open(const World& world) {
    is_open_ = true;
    lines_read_ = world.agenda.timeline().size();
}

bool Watch::holds(const World& world) {
    const auto& condition = expectation_.condition;
    if (condition.verb != Verb::is_logged)
        return is_true(world, condition) != expectation_.is_negated;
    for (const auto& timeline = world.agenda.timeline(); lines_read_ < timeline.size(); ++lines_read_) {
        const auto& entry = timeline[lines_read_];
        was_logged_ = was_logged_ || (entry.who + " " + entry.text).find(condition.word) != std::string::npos;
    }
    return was_logged_ != expectation_.is_negated;
}

void Watch::look(const World& world) {
    if (is_open_ && expectation_.kind == Expectation::Kind::until && !holds(world))
        miss(world);
    // That nothing was logged is known only at the end.
    const bool can_end_early = !(expectation_.is_negated && expectation_.condition.verb == Verb::is_logged);
    if (is_open_ && expectation_.kind == Expectation::Kind::by && can_end_early && holds(world))
        is_open_ = false;
}

void Watch::close(const World& world) {
    if (is_open_ && !holds(world))
        miss(world);
    is_open_ = false;
}

void Watch::miss(const World& world) const {
    auto text = fmt::format("line {}: {}", expectation_.line, expectation_.text);
    const auto& services = world.truth.deployment().services;
    if (const auto found = services.find(expectation_.condition.subject); found != services.end())
        text += fmt::format(", but {} {}", found->first, describe(world, found->second));
    throw Failure{"expectation", text};
}

} // namespace ocfkit::ha::sim
