#include "connection.hpp"

#include <ocfkit/base/source.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

constexpr Milliseconds request_timeout{10'000};
constexpr Milliseconds longest_pause{250};
constexpr Milliseconds least_patience{1500};

bool may_have_daemon(const ha::Session* session) {
    using enum ha::Session::State;
    return session != nullptr && (session->state == open || session->state == parked);
}

template <class Value>
void add_names(std::set<std::string>& names, const ByName<Value>& entries) {
    for (const auto& [name, value] : entries)
        names.insert(name);
}

} // namespace

const Deployment* ClusterSnapshot::deployment() const {
    return view.configuration.value ? view.configuration.value->deployment.get().get() : nullptr;
}

ha::Timing ClusterSnapshot::timing() const {
    auto longest = deployment() != nullptr ? deployment()->fence_timeout : Milliseconds(0);
    for (const auto& [node, session] : view.sessions)
        if (may_have_daemon(session.value.get()))
            longest = std::max(longest, session.value->fence_timeout);
    return {longest};
}

std::string ClusterSnapshot::master() const {
    const auto& mastership = view.master.value;
    if (!mastership || !heard.contains(mastership->node))
        return "";
    return entry_of(view.sessions, mastership->node).value->owner == mastership->owner ? mastership->node
                                                                                       : "";
}

const ha::Report* ClusterSnapshot::current_report(std::string_view node) const {
    const auto& report = entry_of(view.reports, node).value;
    const bool is_current =
        report && heard.contains(node) && report->epoch == entry_of(view.sessions, node).value->epoch;
    return is_current ? report.get() : nullptr;
}

std::vector<std::string> ClusterSnapshot::node_names() const {
    std::set<std::string> names(heard.begin(), heard.end());
    add_names(names, manager_status().nodes);
    if (deployment() != nullptr)
        for (const auto& node : deployment()->nodes)
            names.insert(node.name);
    return {names.begin(), names.end()};
}

std::vector<std::string> ClusterSnapshot::service_names() const {
    std::set<std::string> names;
    add_names(names, manager_status().services);
    if (deployment() != nullptr)
        add_names(names, deployment()->services);
    for (const auto& node : heard)
        if (const auto* report = current_report(node))
            add_names(names, report->services);
    return {names.begin(), names.end()};
}

Connection::Connection(const ha::DaemonSettings& settings)
    : settings_(settings.store), validator_(settings.profile_folders),
      store_(ha::open_store(settings.store, false)) {
    snapshot_.is_alone = !settings_.etcd;
}

const ClusterSnapshot& Connection::read() {
    entries_ = store_->read(entries_, request_timeout);
    snapshot_.view = decoder_.decode(entries_);
    if (!snapshot_.view.manager_status.value)
        snapshot_.view.manager_status.value = std::make_shared<const ha::ManagerStatus>();
    validate_stored();
    take_pulses();
    return snapshot_;
}

const ClusterSnapshot& Connection::listen() {
    read();
    const auto deadline = Clock::now() + patience();
    while (!snapshot_.is_alone && !has_heard_all() && Clock::now() < deadline) {
        pause();
        read();
    }
    return snapshot_;
}

void Connection::pause() {
    store_->wait(entries_.revision, longest_pause);
}

ha::Store::Receipt Connection::commit(const ha::Transaction& transaction) {
    return store_->commit(ha::encode(transaction), request_timeout);
}

void Connection::validate_stored() {
    auto stored = ha::configuration_in(entries_).value_or(ha::StoredConfiguration());
    if (stored.revision != snapshot_.stored.revision) {
        try {
            validation_ =
                validator_.validate(Source("the stored configuration", stored.text), stored.version);
        } catch (const InputError& error) {
            validation_ = {.fault = error.what()};
        }
        snapshot_.stored = std::move(stored);
    }
    snapshot_.view.configuration = {validation_.configuration, snapshot_.stored.revision};
    snapshot_.view.configuration_fault = validation_.fault;
}

// A session outlives a daemon that is killed, and a heartbeat holds no time. So only a change is a sign of
// life.
void Connection::take_pulses() {
    const auto now = Clock::now();
    snapshot_.is_locked = snapshot_.is_alone && ha::daemon_runs(settings_);
    snapshot_.heard.clear();
    for (const auto& [node, session] : snapshot_.view.sessions) {
        const auto revision = entry_of(snapshot_.view.heartbeats, node).revision;
        auto& pulse = pulses_.try_emplace(node, Pulse{revision}).first->second;
        if (pulse.revision != revision)
            pulse = {revision, now};
        const bool beats = pulse.changed && now - *pulse.changed < patience();
        if (may_have_daemon(session.value.get()) &&
            (snapshot_.is_alone ? ha::daemon_runs(settings_, session.value->owner) : beats))
            snapshot_.heard.insert(node);
    }
}

Milliseconds Connection::patience() const {
    return std::max(3 * snapshot_.timing().heartbeat(), least_patience);
}

bool Connection::has_heard_all() const {
    return std::ranges::all_of(snapshot_.view.sessions, [&](const auto& entry) {
        const auto* state = find_in(snapshot_.manager_status().nodes, entry.first);
        const bool is_given_up = state != nullptr && *state != ha::NodeState::online &&
                                 *state != ha::NodeState::maintenance && !snapshot_.master().empty();
        return snapshot_.heard.contains(entry.first) || !may_have_daemon(entry.second.value.get()) ||
               is_given_up;
    });
}

std::string unknown_name(std::string_view kind, const std::string& name,
                         const std::vector<std::string>& known) {
    if (std::ranges::find(known, name) != known.end())
        return "";
    auto hint = did_you_mean(name, known);
    if (hint.empty() && !known.empty())
        hint = fmt::format("; there {} {}", known.size() == 1 ? "is" : "are", enumerate(known));
    return fmt::format("there is no {} '{}'{}", kind, name, hint);
}

} // namespace ocfkit::cli
