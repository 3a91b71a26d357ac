// Settles whether a peer has lost its quorum. docs/explanation/kube-fail-over.md has the argument.
#include "duties.hpp"
#include "lost_peer.hpp"

#include <ocfkit/kube/protection.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::kube {
namespace {

using namespace std::chrono_literals;

constexpr Milliseconds time_for_disk_to_settle = 10s;
constexpr Milliseconds patience_with_other_survivors = 30s;
constexpr int most_doublings = 3;

bool has_quorum_but_no_primary(const Resource& resource) {
    return resource.has_quorum && !resource.is_primary &&
           std::ranges::none_of(resource.links, &Link::is_primary);
}

/// It takes a disk of our own, since DRBD outdates that if a Primary can be reached through others.
bool may_promote(const Resource& resource) {
    return has_quorum_but_no_primary(resource) && resource.is_up_to_date;
}

/// How long a loss must last before the taint, and the taint before anything is removed.
struct Waits {
    Milliseconds to_taint;
    Milliseconds for_objections;
};

Waits waits_for_primary(const Settings& settings) {
    // Even so, it may have closed the volume between two reads.
    return {settings.fail_over_timeout, settings.is_fast ? 500ms : 1000ms};
}

/// A Secondary looks the same to us whether or not it has a quorum through others.
Waits waits_in_doubt(const Settings& settings, int objections) {
    const auto timeout = settings.fail_over_timeout;
    return {std::max<Milliseconds>(3 * timeout, timeout + 5s) * (1 << std::min(objections, most_doublings)),
            std::max<Milliseconds>(timeout, 2s)};
}

/// One connection of one resource.
class Peer {
public:
    Peer(Pass& pass, const std::string& resource, const Users& users, const Node& node)
        : pass_(pass), lost_{resource, users, node}, key_(lost_.key()), pods_(users.pods_on(node.id.name)) {}

    void note_role(const Resource& resource, const Link& link) {
        auto& sightings = pass_.memory.sightings;
        if (link.is_connected() && link.is_primary) {
            auto& sighting = sightings[key_] = {pass_.view.drbd.began};
            for (const auto* pod : pods_)
                sighting.pods.insert(pod->id.uid);
        } else if (link.is_connected() || resource.is_outdated || resource.is_primary ||
                   std::ranges::any_of(resource.links, &Link::is_primary)) {
            sightings.erase(key_);
        }
    }

    [[nodiscard]] bool has_something_to_lose(const Detacher& detacher) const {
        return lost_.users.is_used_on(lost_.node.id.name) ||
               (pass_.memory.losses.find(key_) != nullptr &&
                detacher.awaits_release(lost_.node, lost_.users));
    }

    void follow_loss(Charges& charges, Detacher& detacher) {
        auto& loss = remembered_loss();
        if (!loss.has_writer)
            return;
        ++pass_.gauges().lost_volumes;
        pass_.stay_alert();
        note_objection(loss);
        if (!pods_.empty())
            lost_.kubelet = watch_lease(pass_, lost_.node);
        const auto waits = is_sure(loss) ? waits_for_primary(pass_.settings)
                                         : waits_in_doubt(pass_.settings, loss.objections);
        const auto ripe = ripe_pods(loss);
        if (!pass_.has_come(loss.began + waits.to_taint))
            return;
        charges[lost_.node.id.name].push_back(
            {Charge::Kind::lost_quorum, lost_.resource, loss.began + waits.to_taint});
        if (!is_excused_from_marking(pass_) && !is_marked_for(pass_, lost_.node, lost_.resource))
            return;
        lost_.settled = pass_.since("marked " + key_) + waits.for_objections;
        if (!pass_.has_come(lost_.settled))
            return;
        std::size_t leaving = 0;
        for (const auto* pod : ripe)
            leaving += remove_pod(pass_, lost_, *pod) ? 1U : 0U;
        if (pods_.empty() || (pass_.settings.only_observes && leaving == pods_.size()))
            detacher.detach(lost_, loss.was_in_use);
    }

    /// For a survivor that cannot act itself.
    void explain_if_nobody_acts() {
        const auto& node = lost_.node;
        if (node.is_ready || !lost_.users.has_writer || node.causes.lost_quorum.contains(lost_.resource) ||
            !pass_.has_lasted("abandoned " + key_, patience_with_other_survivors))
            return;
        for (const auto* pod : pods_)
            if (!pod->grace && !exemption_of(*pod))
                pass_.hold(
                    {"Pod", pod->id}, "no-survivor",
                    fmt::format("Pod {} stays on {}, which is NotReady and out of reach: no agent with an "
                                "up-to-date copy of {} has begun a fail-over",
                                pod->id.path(), node.id.name, lost_.resource),
                    "see that such a copy is left, and that ocf-kube runs on its node and can read DRBD");
    }

private:
    Loss& remembered_loss() {
        const auto [loss, is_new] = pass_.memory.losses.use(key_, {pass_.now});
        if (const auto found = pass_.memory.sightings.find(key_);
            is_new && found != pass_.memory.sightings.end())
            loss.as_primary = found->second;
        loss.was_in_use = loss.was_in_use || lists_as_in_use(lost_.node, lost_.users);
        // Where all pods only read, no node is Primary, so that we may promote says nothing.
        if (!loss.has_writer && (lost_.users.has_writer || (loss.as_primary && lost_.users.pods.empty()))) {
            loss.has_writer = true;
            pass_.ask(Log{
                fmt::format("{} is out of reach, and this node may promote. The peer was {}seen as Primary",
                            key_, loss.as_primary ? "" : "not ")});
            pass_.ask(RenewWatches{});
        }
        return loss;
    }

    void note_objection(Loss& loss) {
        const bool is_named = lost_.node.causes.lost_quorum.contains(lost_.resource);
        if (std::exchange(loss.was_named, is_named) && !is_named) {
            loss.began = pass_.now;
            loss.as_primary.reset();
            ++loss.objections;
            pass_.ask(Log{
                fmt::format("the taint for {} was lifted by someone else, so the wait begins again", key_)});
        }
    }

    static bool was_seen_writing(const Loss& loss, const Pod* pod) {
        return loss.as_primary && loss.as_primary->pods.contains(pod->id.uid);
    }

    [[nodiscard]] bool is_sure(const Loss& loss) const {
        return loss.as_primary && (pods_.empty() || std::ranges::any_of(pods_, [&](const Pod* pod) {
                                       return was_seen_writing(loss, pod);
                                   }));
    }

    /// A pod that has only just come may be about to open the volume, so it gets the longer wait for itself.
    std::vector<const Pod*> ripe_pods(const Loss& loss) {
        const auto waits = waits_in_doubt(pass_.settings, 0);
        auto ripe = pods_;
        std::erase_if(ripe, [&](const Pod* pod) {
            return !was_seen_writing(loss, pod) &&
                   !pass_.has_lasted(fmt::format("pod {} with {}", pod->id.uid, key_),
                                     waits.to_taint + waits.for_objections);
        });
        return ripe;
    }

    Pass& pass_;
    LostPeer lost_;
    std::string key_;
    std::vector<const Pod*> pods_;
};

void explain_stranger(Pass& pass, const std::string& name, const Resource& resource, const Users& users) {
    if (!pass.has_lasted("stranger " + name, pass.settings.fail_over_timeout))
        return;
    for (const auto* pod : users.pods)
        if (const auto obstacle = unknown_peer(*pod, pass.joins, name, resource, pass.settings.node))
            pass.hold({"Pod", pod->id}, obstacle->kind,
                      fmt::format("Pod {} stays, although a peer is out of reach: {}", pod->id.path(),
                                  obstacle->text),
                      obstacle->remedy);
}

} // namespace

const Census* LostPeer::confirm(Pass& pass, Instant due) const {
    const auto* census = pass.fresh_census(node, std::max(due, settled));
    const bool stands = census != nullptr &&
                        (is_excused_from_marking(pass) || census->node.causes.lost_quorum.contains(resource));
    return stands ? census : nullptr;
}

void fail_over(Pass& pass, Charges& charges) {
    std::erase_if(pass.memory.sightings, [&](const auto& entry) {
        return pass.now - entry.second.at > pass.settings.status_interval + time_for_disk_to_settle;
    });
    Detacher detacher(pass);
    for (const auto& [name, resource] : pass.resources()) {
        const auto* users = pass.joins.users_of(name);
        if (users == nullptr || !resource.needs_majority())
            continue;
        for (const auto& link : resource.links) {
            const auto* node = pass.joins.node_of(link.peer);
            if (node == nullptr && !link.is_connected() && may_promote(resource))
                explain_stranger(pass, name, resource, *users);
            if (node == nullptr || node == pass.own_node())
                continue;
            Peer peer(pass, name, *users, *node);
            peer.note_role(resource, link);
            if (!link.is_connected() && may_promote(resource) && peer.has_something_to_lose(detacher))
                peer.follow_loss(charges, detacher);
            else if (!link.is_connected() && has_quorum_but_no_primary(resource) && !resource.is_up_to_date)
                peer.explain_if_nobody_acts();
        }
    }
    detacher.finish();
}

} // namespace ocfkit::kube
