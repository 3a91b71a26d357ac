#include "startup/founding.hpp"

#include <ocfkit/ha/commanded_attributes.hpp>
#include <ocfkit/ha/versions.hpp>

#include <algorithm>

namespace ocfkit::ha {
namespace {

constexpr std::size_t most_writes = 100; ///< which leaves room for those of `put_in_force`

using Writes = ByName<std::optional<std::string>>;

/// An arrival proves nothing about what runs on a node, which may fall silent right after it. So each starts
/// as a daemon leaves it that was restarting: parked, with every service perhaps active.
Transaction cautious_records(const Store::Snapshot& snapshot, const RollCall& call,
                             const Deployment& deployment) {
    Transaction records;
    auto report = std::make_shared<Report>();
    for (const auto& service : deployment.services)
        report->services[service.first] = {.is_probing = true, .is_active = true};
    for (const auto& [node, arrival] : call.arrivals) {
        if (arrival.value->is_confirmed_down)
            continue;
        records.writes.push_back({{Key::Kind::report, node}, report});
        records.writes.push_back(
            {{Key::Kind::session, node},
             std::make_shared<const Session>(Session{.state = Session::State::parked,
                                                     .owner = arrival.value->owner,
                                                     .fence_timeout = deployment.fence_timeout})});
    }
    // Of a backup, only what operators asked for still holds.
    if (const auto earlier = ViewDecoder().decode(snapshot).manager_status.value)
        records.writes.push_back(
            {{Key::Kind::manager_status},
             std::make_shared<const ManagerStatus>(ManagerStatus{.last_uid = earlier->last_uid,
                                                                 .overrides = earlier->overrides,
                                                                 .maintenance = earlier->maintenance,
                                                                 .disarm = earlier->disarm})});
    return records;
}

/// What must change for the store to hold these records, beside those that a founding keeps.
Writes difference_to(Writes wanted, const Store::Snapshot& snapshot) {
    for (const auto& [key, entry] : snapshot.entries) {
        if (key == identity_key || key == versions_key || key == stored_key({Key::Kind::configuration}) ||
            key.starts_with(history_prefix) || key.starts_with(arrival_prefix))
            continue;
        if (const auto write = wanted.try_emplace(key).first; write->second == *entry.value)
            wanted.erase(write);
    }
    return wanted;
}

/// It keeps the id, so that a node which was confirmed down knows its cluster when it returns.
ClusterIdentity next_identity(const Store::Snapshot& snapshot, const RollCall& call) {
    auto identity = *identity_in(snapshot).value;
    for (const auto& [node, arrival] : call.arrivals)
        if (arrival.value->generation > identity.generation) {
            identity.id = arrival.value->id;
            identity.generation = arrival.value->generation;
        }
    return {ClusterIdentity::State::founded, identity.id, identity.generation + 1, snapshot.etcd_id};
}

} // namespace

std::optional<StoredConfiguration> founding_configuration(const Store::Snapshot& snapshot,
                                                          const RollCall& call) {
    std::optional<StoredConfiguration> newest;
    for (const auto& [node, stored] : call.arrivals) {
        const auto& arrival = *stored.value;
        if (!arrival.text.empty() &&
            (!newest || arrival.version > newest->version ||
             (arrival.version == newest->version && stored.revision < newest->revision)))
            newest = {arrival.version, arrival.text, stored.revision};
    }
    auto stored = configuration_in(snapshot);
    if (stored && (!newest || stored->version > newest->version ||
                   (stored->version == newest->version && stored->text == newest->text)))
        return stored;
    if (stored && (call.cause != ClusterIdentity::State::restored || stored->revision > call.revision))
        return StoredConfiguration{newest->version + 1, std::move(stored->text)};
    if (newest)
        newest->version = std::max<std::uint64_t>(newest->version, 1);
    return newest;
}

Store::Change next_of_founding(const Store::Snapshot& snapshot, const RollCall& call,
                               const Configuration& configuration) {
    auto wanted = encode(cautious_records(snapshot, call, *configuration.deployment.get()));
    wanted.add(restore_attributes(commanded_attributes(snapshot)));
    Store::Change change{{{identity_key, call.revision}}, difference_to(std::move(wanted.writes), snapshot)};
    if (!change.writes.empty() && change.writes.size() + call.arrivals.size() > most_writes) {
        while (change.writes.size() > most_writes)
            change.writes.erase(change.writes.begin());
        return change;
    }
    for (const auto& [node, arrival] : call.arrivals) {
        const auto key = std::string(arrival_prefix) + node;
        change.preconditions[key] = arrival.revision;
        change.writes[key] = std::nullopt;
    }
    const auto key = stored_key({Key::Kind::configuration});
    change.preconditions[key] = revision_in(snapshot, key);
    if (const auto stored = configuration_in(snapshot);
        !stored || stored->version != configuration.version || stored->text != configuration.text)
        change.add(put_in_force(snapshot, std::array{new_version(configuration.version, configuration.text,
                                                                 "the founding of the cluster")}));
    change.writes[identity_key] = encode(next_identity(snapshot, call));
    return change;
}

} // namespace ocfkit::ha
