#include "world/replicas.hpp"

#include "world/world.hpp"

#include <ocfkit/ha/copies.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::sim {
namespace {

/// As elsewhere, what has crashed counts as up until its daemon can know better.
const Instance* copy_in(const Host& host, const DeployedResource& resource) {
    const auto found = std::ranges::find_if(host.instances, [&](const Instance& instance) {
        return are_the_same(instance.resource(), resource) && instance.health != Instance::Health::reported;
    });
    return found == host.instances.end() ? nullptr : &*found;
}

bool is_writer(const Host& host, const std::string& service) {
    return std::ranges::any_of(host.instances, [&](const Instance& instance) {
        return instance.is_promoted && instance.health != Instance::Health::reported &&
               instance.resource().service == service;
    });
}

/// A node that has not taken up a new configuration yet still replicates the same data under the old one.
bool mirrors(const Host& host, const Host& writer, const std::string& service) {
    return std::ranges::all_of(writer.instances, [&](const Instance& written) {
        return !written.is_promoted || written.resource().service != service ||
               std::ranges::any_of(host.instances, [&](const Instance& instance) {
                   return instance.health != Instance::Health::reported &&
                          instance.resource().is_promotable &&
                          share_an_identity_key(instance.resource(), written.resource());
               });
    });
}

} // namespace

/// A service whose resources have changed may have other data, so its copies start out equal.
void Replicas::follow_configuration() {
    deployment_ = &world_.truth.deployment();
    auto before = std::exchange(data_, {});
    for (const auto& [name, service] : deployment_->services) {
        if (service.kind != ServiceKind::promotable)
            continue;
        auto& data = data_[name] = {&service};
        if (auto& earlier = before[name];
            earlier.service != nullptr && earlier.service->digest == service.digest)
            data.lacking = std::move(earlier.lacking);
        for (const auto at : service.resources)
            if (const auto& test = deployment_->resources[at].sync_test) {
                data.is_tested = true;
                data.test_name = test->name;
            }
    }
}

bool Replicas::has_copy(const Host& host, const Data& data) const {
    return std::ranges::all_of(data.service->resources, [&](std::size_t at) {
        const auto& resource = deployment_->resources[at];
        return !resource.is_promotable || copy_in(host, resource) != nullptr;
    });
}

bool Replicas::is_cut(const Host& host, const Data& data) const {
    return !cut_.empty() && cut_.contains({data.service->name, host.name});
}

bool Replicas::are_connected(const Host& one, const Host& other, const Data& data) const {
    return &one != &other && !is_cut(one, data) && !is_cut(other, data) && has_copy(one, data) &&
           has_copy(other, data);
}

bool Replicas::may_write_alone(const Host& host, const Data& data) {
    if (data.test_name.empty())
        return true;
    if (world_.node(host.name).link().state() != Link::State::sound || !world_.store.has_quorum())
        return false;
    const auto answer = ask_to_write_alone(*world_.store.view(), data.test_name, host.name);
    if (!answer.transaction || !world_.store.commit(*answer.transaction))
        return false;
    world_.agenda.record(host.name, "fence-peer: " + answer.text);
    return true;
}

/// The writes that it lacks are given up from then on, even if its promotion fails.
bool Replicas::is_forced_source(const Host& host, const Data& data) const {
    if (!forced_.contains(host.name))
        return false;
    const auto& records = world_.store.view()->copies.value;
    return records && records->services.contains(data.service->name) &&
           records->services.at(data.service->name).source == host.name;
}

void Replicas::replicate(Data& data) {
    const auto& hosts = world_.truth.hosts;
    for (const auto& from : hosts) {
        const bool writes = is_writer(from, data.service->name);
        if (writes || is_forced_source(from, data))
            data.lacking.erase(from.name);
        if (!writes && (!data.is_tested || data.lacking.empty() || data.lacking.contains(from.name)))
            continue;
        for (const auto& to : hosts) {
            const bool is_cut_off = is_cut(from, data) || is_cut(to, data);
            if (&to == &from)
                continue;
            if (writes ? !is_cut_off && (has_copy(to, data) || mirrors(to, from, data.service->name))
                       : are_connected(from, to, data))
                data.lacking.erase(to.name);
            else if (writes && !data.lacking.contains(to.name) &&
                     (!is_cut_off || may_write_alone(from, data)))
                data.lacking.insert(to.name);
        }
    }
}

void Replicas::replicate() {
    if (deployment_ != &world_.truth.deployment())
        follow_configuration();
    for (auto& [name, data] : data_)
        replicate(data);
}

bool Replicas::take(const Phrase& phrase) {
    if (phrase.verb == Verb::force)
        forced_.insert(phrase.node);
    if (phrase.verb == Verb::disconnect)
        cut_.emplace(phrase.subject, phrase.node);
    if (phrase.verb == Verb::reconnect)
        cut_.erase({phrase.subject, phrase.node});
    return phrase.verb == Verb::disconnect || phrase.verb == Verb::reconnect;
}

/// Like DRBD, it knows only of the peers that it is connected to.
SyncFinding Replicas::test(const Host& host, const std::string& service) const {
    const auto data = data_.find(service);
    if (data != data_.end() && std::ranges::any_of(world_.truth.hosts, [&](const Host& other) {
            return are_connected(host, other, data->second);
        }))
        return {SyncVerdict::in_sync};
    return {SyncVerdict::unknown, "it is not connected"};
}

void Replicas::check(const Host& host, const RunAgent& action) const {
    if (action.action != "promote" || forced_.contains(host.name))
        return;
    if (const auto data = data_.find(action.resource->service);
        data != data_.end() && data->second.lacking.contains(host.name))
        throw Failure{"fresh-data", fmt::format("{} is promoted on {}, which lacks writes",
                                                action.resource->id, host.name)};
}

bool Replicas::is_held_back(const Host& host, const std::string& service) const {
    const auto& records = world_.store.view()->copies.value;
    return records && records->services.contains(service) &&
           records->services.at(service).is_behind(host.name);
}

std::optional<Failure> Replicas::find_shortfall() const {
    const auto& view = *world_.store.view();
    const auto serves = [&](const Host& host, const Data& data, bool promoted) {
        const auto& name = data.service->name;
        const auto& session = entry_of(view.sessions, host.name).value;
        const auto& report = entry_of(view.reports, host.name).value;
        const auto has_score = [&](std::size_t at) {
            const auto& resource = deployment_->resources[at];
            return !resource.is_promotable || host.attributes.contains("master-" + resource.instance_name());
        };
        return host.runs(*deployment_, name, promoted) && !is_cut(host, data) &&
               std::ranges::all_of(data.service->resources, has_score) && session &&
               session->state == Session::State::open && session->owner == world_.node(host.name).token() &&
               report && report->services.contains(name) && report->services.at(name).copy_runs &&
               !report->services.at(name).is_probing &&
               std::ranges::count(deployment_->nodes, host.name, &NodeSettings::name) > 0;
    };
    for (const auto& [name, data] : data_)
        for (const auto& host : world_.truth.hosts)
            for (const auto& source : world_.truth.hosts)
                if (is_held_back(host, name) && view.copies.value->services.at(name).source == source.name &&
                    serves(host, data, false) && serves(source, data, true))
                    return Failure{
                        "copies-catch-up",
                        fmt::format("{} counts as behind on {}, which has all writes", name, host.name)};
    return std::nullopt;
}

} // namespace ocfkit::ha::sim
