#include <ocfkit/ha/cluster_identity.hpp>

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>
#include <set>

namespace ocfkit::ha {

Problem RollCall::problem() const {
    using enum ClusterIdentity::State;
    const char* event = cause == is_new    ? "is new"
                        : cause == emptied ? "has been emptied"
                                           : "has been restored";
    if (missing.empty())
        return {fmt::format("the store {}, and no daemon has founded the cluster on it yet", event),
                "start or restart ocf-ha on every node; if this lasts, read their logs"};
    return {fmt::format("the store {}, so nothing is started until {} arrived, and {} {} missing", event,
                        needs_all ? "every node has" : "most nodes have", enumerate(missing),
                        missing.size() == 1 ? "is" : "are"),
            "start or restart ocf-ha there. If it waits there too, the nodes do not share one etcd: compare "
            "'etcdctl member list' on each. For a node that is off, run 'ocf-ha confirm-down NODE'"};
}

Store::Change RollCall::confirm_down(const std::string& node) const {
    const auto key = std::string(arrival_prefix) + node;
    return {{{identity_key, revision}, {key, 0}}, {{key, encode(Arrival{.is_confirmed_down = true})}}};
}

std::optional<RollCall> roll_call_in(const Store::Snapshot& snapshot, const Deployment* deployment) {
    const auto identity = identity_in(snapshot);
    if (!identity.value || identity.value->state == ClusterIdentity::State::founded)
        return std::nullopt;
    RollCall call{identity.value->state, identity.revision, arrivals_in(snapshot)};
    std::set<std::string> listed;
    for (const auto& [node, arrival] : call.arrivals)
        listed.insert(arrival.value->nodes.begin(), arrival.value->nodes.end());
    if (deployment != nullptr)
        for (const auto& node : deployment->nodes)
            listed.insert(node.name);
    std::size_t present = 0;
    call.needs_all = call.cause != ClusterIdentity::State::is_new;
    for (const auto& node : listed) {
        const auto& arrival = entry_of(call.arrivals, node).value;
        if (!arrival)
            call.missing.push_back(node);
        else if (!arrival->is_confirmed_down)
            ++present;
        call.needs_all = call.needs_all || (arrival && (arrival->generation > 0 || arrival->version > 0));
    }
    if (!call.needs_all && 2 * present > listed.size())
        call.missing.clear();
    return call;
}

} // namespace ocfkit::ha
