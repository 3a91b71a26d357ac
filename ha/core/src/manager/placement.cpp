#include "manager/placement.hpp"

#include "manager/demands.hpp"

#include <algorithm>

namespace ocfkit::ha::manager {
namespace {

/// The nodes that are still in the running, in the order of their names.
class Field {
public:
    explicit Field(const SchedulerState& scheduler) : nodes(scheduler.online) {}

    std::vector<Node*> nodes;

    template <class Test>
    bool keep(Test test) {
        std::erase_if(nodes, [&](const Node* node) { return !test(*node); });
        return !nodes.empty();
    }

    /// Keeps those that pass, unless none does.
    template <class Test>
    bool prefer(Test test) {
        return std::ranges::any_of(nodes, [&](const Node* node) { return test(*node); }) && keep(test);
    }

    template <class Measure>
    void keep_highest(Measure measure) {
        if (const auto* best = highest(measure))
            keep([&, top = measure(*best)](const Node& node) { return measure(node) == top; });
    }

    /// The first of them.
    template <class Measure>
    [[nodiscard]] Node* highest(Measure measure) const {
        Node* best = nullptr;
        decltype(measure(*best)) top{};
        for (auto* node : nodes)
            if (const auto value = measure(*node); best == nullptr || top < value) {
                best = node;
                top = value;
            }
        return best;
    }

    [[nodiscard]] bool has(const Node* node) const { return std::ranges::find(nodes, node) != nodes.end(); }

    [[nodiscard]] Node* least_loaded(const SchedulerState& scheduler, Capacity size) const {
        if (nodes.size() < 2)
            return nodes.empty() ? nullptr : nodes.front();
        if (scheduler.load_model == Scheduling::Load::basic)
            return highest([](const Node& node) { return -node.occupants; });
        std::vector<Load> loads;
        for (const auto* node : scheduler.online) {
            loads.push_back({node->capacity, node->reserved});
            if (scheduler.load_model == Scheduling::Load::dynamic)
                add(loads.back().used, node->facts->load.used);
        }
        const auto scores = score_nodes(loads, size);
        return highest([&](const Node& node) { return scores[*node.place]; });
    }
};

/// By place in SchedulerState::online, a `apart` partner that occupies the node.
using Bans = std::vector<const Service*>;

Bans bans_on(const SchedulerState& scheduler, const Service& service) {
    Bans bans(scheduler.online.size());
    for (const auto* apart_partner : service.apart_partners())
        for (const auto* node : {apart_partner->allocation.node, apart_partner->allocation.target})
            if (node != nullptr)
                bans[*node->place] = apart_partner;
    return bans;
}

/// Finds the node of a whole colocation group. Every member gets the same answer, so they cannot chase each
/// other.
class Search {
public:
    Search(SchedulerState& scheduler, const Service& service)
        : scheduler_(scheduler), service_(service), demands_(demands_of(scheduler, service)),
          field_(scheduler) {
        if (service.group != nullptr) {
            presence_ = service.group->presence;
        } else {
            presence_.on.resize(scheduler.online.size());
            presence_.add(service, 1);
        }
    }

    Choice choose(Preference preference) && {
        if (auto failure = keep_possible())
            return *failure;
        const bool has_untried = preference == Preference::afresh || prefer_untried();
        if (!has_untried && preference == Preference::next)
            return {nullptr, Obstacle::tried};
        prefer_best_copies();
        auto* node = pick(preference, demands_.fails_back && has_untried);
        // Its partners are on a node that takes nothing now.
        if (!scheduler_.accepts(*node) && node != service_.allocation.vote)
            return {nullptr, Obstacle::partners};
        return {node};
    }

    /// For a service that needs no copy itself, while no node has those that its partners need.
    Search& without_clones() {
        std::ranges::fill(demands_.clones, CloneAvailability{});
        demands_.promotable = nullptr;
        return *this;
    }

    std::vector<Node*> equals() && {
        if (keep_possible() || !field_.keep([&](const Node& node) { return scheduler_.accepts(node); }))
            return {};
        prefer_untried();
        prefer_best_copies();
        keep_top_priority();
        return std::move(field_.nodes);
    }

private:
    [[nodiscard]] const Presence::Count& count(const Node& node) const { return presence_.on[*node.place]; }
    [[nodiscard]] const CloneAvailability& clones(const Node& node) const {
        return demands_.clones[*node.place];
    }

    std::optional<Choice> keep_possible() {
        if (!field_.keep([&](const Node& node) {
                return scheduler_.accepts(node) ||
                       (count(node).votes > 0 && node.is_configured && node.state == NodeState::online);
            }))
            return Choice{nullptr, Obstacle::no_node};
        if (!field_.keep([&](const Node& node) { return service_.priority_on(node).has_value(); }))
            return Choice{nullptr, Obstacle::rule};
        const auto* clone = clones(*field_.nodes.front()).lacks;
        if (!field_.keep([&](const Node& node) { return clones(node).lacks == nullptr; }))
            return Choice{nullptr, Obstacle::clone, clone};
        if (demands_.promotable != nullptr)
            if (const auto obstacle = keep_promotable())
                return Choice{nullptr, *obstacle, demands_.promotable};
        return keep_free();
    }

    std::optional<Obstacle> keep_promotable() {
        const auto& promotable = *demands_.promotable;
        const bool is_first = promotable.record == nullptr || promotable.is_in(ServiceState::stopped);
        // A copy that is still starting may have the best data.
        if (is_first &&
            std::ranges::any_of(field_.nodes, [&](const Node* node) { return clones(*node).is_starting; }))
            return Obstacle::copies_starting;
        if (!field_.keep([&](const Node& node) {
                return clones(node).is_starting ? count(node).promoted > 0 : clones(node).score > 0;
            }))
            return Obstacle::no_copy;
        return std::nullopt;
    }

    std::optional<Choice> keep_free() {
        if (service_.apart_partners().empty())
            return std::nullopt;
        auto bans = bans_on(scheduler_, service_);
        // Of two that have met, one leaves: the one that does not run, or else the first.
        for (const auto* node : field_.nodes)
            if (count(*node).votes > 0)
                bans[*node->place] = nullptr;
        for (const auto* apart_partner : service_.apart_partners())
            if (const auto* node = apart_partner->allocation.target != nullptr
                                       ? apart_partner->allocation.target
                                       : apart_partner->allocation.node;
                node != nullptr && count(*node).votes > 0 &&
                !apart_partner->is_in(ServiceState::request_stop) &&
                (apart_partner->allocation.runs || count(*node).running == 0))
                bans[*node->place] = apart_partner;
        // A node starts nothing beside one that is ignored or cannot be stopped, whatever the records say.
        const auto is_stuck = [](const auto& entry) { return entry.second == ResourceState::stuck; };
        for (const auto* apart_partner : service_.apart_partners())
            for (const auto* node : field_.nodes)
                if (const auto& report = node->report_on(apart_partner->name);
                    report.is_active && (apart_partner->requested == Requested::ignored ||
                                         std::ranges::any_of(report.resources, is_stuck)))
                    bans[*node->place] = apart_partner;
        const auto* apart_partner = bans[*field_.nodes.front()->place];
        if (!field_.keep([&](const Node& node) { return bans[*node.place] == nullptr; }))
            return Choice{nullptr, Obstacle::apart_partner, apart_partner};
        return std::nullopt;
    }

    bool prefer_untried() {
        return field_.prefer([&](const Node& node) { return count(node).tried == 0; });
    }

    /// The promoted role stays while it can, and never goes to a worse copy by choice.
    void prefer_best_copies() {
        if (demands_.promotable == nullptr)
            return;
        const auto* held = field_.highest([&](const Node& node) { return count(node).promoted; });
        if (count(*held).promoted == 0)
            field_.keep_highest([&](const Node& node) { return clones(node).score; });
        else
            field_.keep([&](const Node& node) { return clones(node).score >= clones(*held).score; });
    }

    void keep_top_priority() {
        if (service_.node_rule != nullptr)
            field_.keep_highest([&](const Node& node) { return service_.priority_on(node); });
    }

    Node* pick(Preference preference, bool fails_back) {
        if (fails_back)
            keep_top_priority();
        field_.prefer([&](const Node& node) { return count(node).returning > 0; });
        auto* voted = field_.highest([&](const Node& node) {
            return std::tuple(count(node).promoted, count(node).running, count(node).votes);
        });
        if (count(*voted).votes > 0)
            return voted;
        if (preference != Preference::best && field_.has(service_.node))
            return service_.node;
        keep_top_priority();
        return field_.least_loaded(scheduler_, demands_.size);
    }

    SchedulerState& scheduler_;
    const Service& service_;
    Demands demands_;
    Presence presence_;
    Field field_;
};

/// A service that is kept down only needs a node that keeps it so.
Choice select_resting_place(SchedulerState& scheduler, const Service& service) {
    Field field(scheduler);
    if (!field.keep([&](const Node& node) { return scheduler.accepts(node); }))
        return {nullptr, Obstacle::no_node};
    if (!field.keep([&](const Node& node) { return service.priority_on(node).has_value(); }))
        return {nullptr, Obstacle::rule};
    const auto bans = bans_on(scheduler, service);
    field.prefer([&](const Node& node) { return bans[*node.place] == nullptr; });
    if (service.group != nullptr)
        field.keep_highest([&](const Node& node) { return service.group->presence.on[*node.place].votes; });
    field.keep_highest([&](const Node& node) { return service.priority_on(node); });
    return {field.least_loaded(scheduler, service.definition->size)};
}

/// Most services are, and a round in which nothing changes asks about each.
bool is_untied_and_settled(const SchedulerState& scheduler, const Service& service) {
    return service.is_in(ServiceState::started) && service.node_rule == nullptr && service.group == nullptr &&
           service.anti_affinity.empty() && service.definition->needs.empty() && !service.is_promotable() &&
           service.record->failed_nodes.empty() && service.record->maintenance_node.empty() &&
           !service.record->pending && scheduler.accepts(*service.node);
}

} // namespace

Choice select(SchedulerState& scheduler, const Service& service, Preference preference) {
    if (preference == Preference::stay && is_untied_and_settled(scheduler, service))
        return {service.node};
    if (!service.should_run())
        return select_resting_place(scheduler, service);
    const auto choice = Search(scheduler, service).choose(preference);
    if (choice.node == nullptr && choice.obstacle == Obstacle::clone && !rests_on_a_clone(scheduler, service))
        return std::move(Search(scheduler, service).without_clones()).choose(preference);
    return choice;
}

std::vector<Node*> alternatives(SchedulerState& scheduler, const Service& service) {
    auto nodes = Search(scheduler, service).equals();
    const auto bans = bans_on(scheduler, service);
    std::erase_if(nodes,
                  [&](const Node* node) { return node == service.node || bans[*node->place] != nullptr; });
    return nodes;
}

} // namespace ocfkit::ha::manager
