#include "causes.hpp"
#include "schedulable.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <span>

namespace ocfkit::kube {
namespace {

struct TaintKind {
    Charge::Kind kind;
    std::string_view key;
    Names Causes::* causes;
    const char* reason_to_set;
    const char* reason_to_lift;
    const char* trouble;
};

constexpr std::array taint_kinds{
    TaintKind{Charge::Kind::lost_quorum, lost_quorum_taint, &Causes::lost_quorum, "NodeStorageQuorumLost",
              "NodeStorageQuorumRegained", "has lost its quorum for"},
    TaintKind{Charge::Kind::io_errors, io_error_taint, &Causes::io_errors, "VolumeForcingIoErrors",
              "NoVolumeForcingIoErrors", "forces I/O errors on"}};

bool may_taint(const Cluster& cluster, const Node& node) {
    return !takes_pods(node) || has_clean_stand_in(cluster, node);
}

/// Works out one node's taints and annotations, and writes them in one go.
class Marking {
public:
    Marking(Pass& pass, const Node& node, std::span<const Charge> charges)
        : pass_(pass), node_(node), charges_(charges), is_own_(&node == pass.own_node()),
          mark_{node.id.name, node.version, node.taints, node.causes} {}

    void run() {
        for (const auto& taint : taint_kinds) {
            drop_gone_causes(taint);
            // Without taints, the only use of an annotation is to ask for objections.
            const bool is_charged =
                (pass_.settings.taints_nodes || taint.kind == Charge::Kind::lost_quorum) && add_causes(taint);
            if (has_taint(node_, taint.key))
                consider_lifting(taint);
            else if (is_charged && pass_.settings.taints_nodes)
                consider_setting(taint);
        }
        std::erase_if(mark_.causes.confirmed,
                      [&](const std::string& name) { return !mark_.causes.lost_quorum.contains(name); });
        if (mark_.taints == node_.taints && mark_.causes == node_.causes)
            return;
        const auto words =
            steps_.empty() ? "update the annotations of " + node_.id.name : join(steps_, ", and ");
        const Intent intent{"mark " + words, {"Node", node_.id}, words, "patch nodes"};
        pass_.memory.was_denied_a_mark = pass_.was_denied(intent.key);
        if (pass_.may_try(intent) && (!read_after_ || pass_.has_fresh_drbd(*read_after_)))
            pass_.write(intent, std::move(mark_), std::move(notices_));
    }

private:
    void needs_reading(Instant due) { read_after_ = std::max(read_after_.value_or(due), due); }

    void drop_gone_causes(const TaintKind& taint) {
        for (const auto& resource : node_.causes.*taint.causes) {
            const auto named = pass_.since(fmt::format("named {} {} {}", taint.key, node_.id.name, resource));
            const auto acquittal = acquit(pass_, node_, taint.kind, resource);
            if (!acquittal)
                continue;
            (mark_.causes.*taint.causes).erase(resource);
            if (acquittal->rests_on_drbd)
                needs_reading(named);
        }
    }

    bool add_causes(const TaintKind& taint) {
        bool is_charged = false;
        Names added;
        for (const auto& charge : charges_) {
            if (charge.kind != taint.kind)
                continue;
            is_charged = true;
            needs_reading(charge.due);
            if ((mark_.causes.*taint.causes).insert(charge.resource).second)
                added.insert(charge.resource);
            if (is_own_ && taint.kind == Charge::Kind::lost_quorum)
                mark_.causes.confirmed.insert(charge.resource);
        }
        if (!added.empty())
            steps_.push_back(fmt::format("note that {} {} {}", node_.id.name, taint.trouble, listed(added)));
        return is_charged;
    }

    void consider_setting(const TaintKind& taint) {
        // The annotation goes first. Of nodes that are hit at once, the last to get it then sees all the
        // others'.
        if ((node_.causes.*taint.causes).empty() && takes_pods(node_) && !pass_.settings.only_observes)
            return;
        if (!may_taint(pass_.view.cluster, node_)) {
            pass_.say(
                {fmt::format("spared {} {} {}", node_.id.uid, taint.key, listed(mark_.causes.*taint.causes)),
                 {"Node", node_.id},
                 "NodeTaintWithheld",
                 "SparedNode",
                 fmt::format("{}, but is not tainted, since it is the last schedulable node",
                             trouble(taint))});
            return;
        }
        mark_.taints.push_back({std::string(taint.key), "", "NoSchedule", ""});
        steps_.push_back(fmt::format("taint {} with {}", node_.id.name, taint.key));
        announce(taint.reason_to_set, "TaintedNode", trouble(taint) + ", and was tainted", true);
    }

    void consider_lifting(const TaintKind& taint) {
        const bool is_named = !(node_.causes.*taint.causes).empty();
        const bool has_causes = !(mark_.causes.*taint.causes).empty();
        if (has_causes && is_own_ && takes_pods(node_) &&
            !has_untainted_stand_in(pass_.view.cluster, node_)) {
            lift(taint);
            announce("NodeTaintWithheld", "UntaintedNode",
                     trouble(taint) + ", but its taint was lifted, since no other node is schedulable", true);
            return;
        }
        if (has_causes)
            return;
        if (!is_named) {
            const auto seen = pass_.since(fmt::format("unnamed {} {}", taint.key, node_.id.name));
            if (!acquit_of_all(pass_, node_, taint.kind))
                return;
            needs_reading(seen);
        }
        lift(taint);
        announce(taint.reason_to_lift, "UntaintedNode",
                 fmt::format("The taint {} was lifted, since its cause has gone", taint.key), false);
    }

    void lift(const TaintKind& taint) {
        std::erase_if(mark_.taints, [&](const Taint& each) { return each.key == taint.key; });
        steps_.push_back(fmt::format("lift the taint {} from {}", taint.key, node_.id.name));
    }

    [[nodiscard]] std::string trouble(const TaintKind& taint) const {
        std::vector<std::string> volumes;
        for (const auto& resource : mark_.causes.*taint.causes) {
            const auto* users = pass_.joins.users_of(resource);
            volumes.push_back(users == nullptr
                                  ? resource
                                  : fmt::format("{} (volume {}, claim {})", resource,
                                                users->volumes[0]->id.name, users->volumes[0]->claim.path()));
        }
        return fmt::format("Node {} {} {}", node_.id.name, taint.trouble, enumerate(volumes));
    }

    void announce(const char* reason, const char* action, std::string note, bool is_warning) {
        notices_.push_back({fmt::format("{} {} {}", reason, node_.id.uid, node_.version),
                            {"Node", node_.id},
                            reason,
                            action,
                            std::move(note),
                            std::nullopt,
                            is_warning});
    }

    Pass& pass_;
    const Node& node_;
    std::span<const Charge> charges_;
    bool is_own_;
    Mark mark_;
    std::optional<Instant> read_after_;
    std::vector<std::string> steps_;
    std::vector<Notice> notices_;
};

} // namespace

bool is_marked_for(const Pass& pass, const Node& node, const std::string& resource) {
    return node.causes.lost_quorum.contains(resource) &&
           (has_taint(node, lost_quorum_taint) || !pass.settings.taints_nodes ||
            !may_taint(pass.view.cluster, node));
}

bool is_excused_from_marking(const Pass& pass) {
    return pass.settings.only_observes || (!pass.settings.taints_nodes && pass.memory.was_denied_a_mark);
}

void keep_taints(Pass& pass, const Charges& charges) {
    for (const auto& [name, node] : pass.view.cluster.nodes) {
        if (const auto found = charges.find(name); found != charges.end())
            Marking(pass, node, found->second).run();
        else if (node.causes != Causes() || has_taint(node, lost_quorum_taint) ||
                 has_taint(node, io_error_taint))
            Marking(pass, node, {}).run();
    }
}

} // namespace ocfkit::kube
