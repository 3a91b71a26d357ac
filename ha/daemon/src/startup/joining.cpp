#include "startup/joining.hpp"

#include "startup/founding.hpp"

#include <ocfkit/base/system.hpp>
#include <ocfkit/ha/etcd_checks.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

/// A silent member costs all of this time, and the last daemon's watchdog may be running.
EndpointSurvey survey_of_one_cluster(const EtcdSettings& settings, Milliseconds timeout) {
    auto survey = survey_endpoints(settings, settings.endpoints.size() > 1 ? timeout / 4 : timeout);
    if (survey.split)
        throw StoreError(*survey.split);
    return survey;
}

} // namespace

Joining::Joining(Parts parts) : parts_(std::move(parts)) {
    parts_.open(parts_.settings, true);
    if (parts_.pin) {
        parts_.arrival.id = parts_.pin->id;
        parts_.arrival.generation = parts_.pin->generation;
    }
}

std::optional<Joining::Wait> Joining::advance(Milliseconds timeout) {
    for (;;) {
        if (auto fault = read(timeout))
            return Wait{std::move(*fault)};
        const auto standing = standing_of(snapshot, parts_.pin);
        if (standing == Standing::ours)
            return std::nullopt;
        if (standing == Standing::foreign)
            refuse_foreign();
        const auto next = standing == Standing::roll_call ? answer_roll_call()
                          : standing == Standing::unnamed ? name_cluster()
                                                          : begin_roll_call(snapshot, standing);
        if (const auto* wait = std::get_if<Wait>(&next))
            return *wait;
        if (auto fault = commit(std::get<Store::Change>(next), timeout))
            return Wait{std::move(*fault)};
    }
}

std::optional<Problem> Joining::read(Milliseconds timeout) {
    try {
        if (store)
            snapshot = store->read(snapshot, timeout);
        else
            connect(timeout);
        return std::nullopt;
    } catch (const StoreError& error) {
        store.reset();
        return error.problem;
    }
}

void Joining::connect(Milliseconds timeout) {
    const auto& etcd = *parts_.settings.etcd;
    if (!parts_.pin)
        return use(survey_of_one_cluster(etcd, timeout).etcd_id, timeout);
    try {
        use(parts_.pin->etcd_id, timeout);
    } catch (const StoreError&) {
        // A restore can give etcd another id. But one stray member must not take the place of an etcd that is
        // only down.
        const auto survey = survey_of_one_cluster(etcd, timeout);
        if (survey.etcd_id == parts_.pin->etcd_id || 2 * survey.answers <= etcd.endpoints.size())
            throw;
        use(survey.etcd_id, timeout);
    }
}

void Joining::use(const std::string& etcd_id, Milliseconds timeout) {
    auto settings = parts_.settings;
    settings.etcd->etcd_id = etcd_id;
    store = parts_.open(settings, true);
    snapshot = store->read({}, timeout);
}

// Lone etcds look alike until one of them holds our identity, so the endpoints are compared before each step.
std::optional<Problem> Joining::commit(const Store::Change& change, Milliseconds timeout) {
    try {
        if (parts_.settings.etcd->endpoints.size() > 1)
            survey_of_one_cluster(*parts_.settings.etcd, timeout);
    } catch (const StoreError& error) {
        return error.problem;
    }
    const auto receipt = store->commit(change, timeout);
    return receipt.outcome == CommitOutcome::unknown ? std::optional(problem_of(receipt)) : std::nullopt;
}

/// Daemons of the last release may be at work in this store, and they ignore the identity.
Store::Change Joining::name_cluster() const {
    const auto sessions = ViewDecoder().decode(snapshot).sessions;
    // If no other node has ever been here, each may have an etcd of its own.
    if (parts_.arrival.nodes.size() > 1 && sessions.size() == 1 && sessions.contains(parts_.node))
        return begin_roll_call(snapshot, Standing::is_new);
    const ClusterIdentity identity{.id = random_id(), .generation = 1, .etcd_id = snapshot.etcd_id};
    return {{{identity_key, 0}}, {{identity_key, encode(identity)}}};
}

std::variant<Store::Change, Joining::Wait> Joining::answer_roll_call() {
    auto call = roll_call_in(snapshot, nullptr).value();
    if (const auto& own = entry_of(call.arrivals, parts_.node).value; !own || *own != parts_.arrival) {
        // Two hosts of one name must not overwrite each other for ever.
        if (!std::exchange(has_arrived_, true) || !own || own->is_confirmed_down)
            return Store::Change{{{identity_key, call.revision}},
                                 {{std::string(arrival_prefix) + parts_.node, encode(parts_.arrival)}}};
    }
    const auto chosen = founding_configuration(snapshot, call);
    if (!chosen)
        return Wait{{"the store is empty, and no node has a usable file", "run 'ocf-ha apply FILE'"}, true};
    const auto validation = revalidate(parts_.validator, chosen->version, chosen->text, parts_.known);
    if (!validation.configuration)
        return Wait{{fmt::format("this node cannot found the cluster on version {}: {}", chosen->version,
                                 validation.fault),
                     "start the other nodes, or run 'ocf-ha apply FILE'"},
                    true};
    if (std::ranges::count(parts_.known, chosen->text, &Configuration::text) == 0)
        parts_.known.push_back(validation.configuration);
    call = roll_call_in(snapshot, validation.configuration->deployment.get().get()).value();
    if (!call.missing.empty())
        return Wait{call.problem(), true};
    return next_of_founding(snapshot, call, *validation.configuration);
}

void Joining::refuse_foreign() const {
    throw StoreError(
        fmt::format("etcd holds the cluster {} under the name {}, and this node belongs to the cluster {}",
                    identity_in(snapshot).value->id, parts_.settings.etcd->cluster, parts_.pin->id),
        fmt::format("correct --etcd and --cluster. If this node is to join that cluster, stop its "
                    "services, and remove {}",
                    parts_.pin_file));
}

} // namespace ocfkit::ha
