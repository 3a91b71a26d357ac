#include "wishes.hpp"

#include "attribute_tests.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint::importing {
namespace {

using config::infinity;

/// Of one `require` or `prefer`.
constexpr std::size_t most_tests = 100;

/// One preference of a location constraint, for one service.
class Wish {
public:
    Wish(Translation& work, const config::Location& location, const config::Preference& preference, End end,
         Wishes& wishes)
        : work_(work), location_(location), preference_(preference), end_(end), service_(work.service(end)),
          wishes_(wishes) {}

    void run() {
        const auto& rule = preference_.rule;
        if (!preference_.score_attribute.empty()) {
            lose(fmt::format("a score that the attribute '{}' gives: a rule can only test it",
                             preference_.score_attribute));
        } else if (!rule) {
            const auto node = work_.model.instances.node_named(preference_.node);
            const auto place = std::ranges::lower_bound(work_.nodes, node.value_or(npos));
            if (node && place != work_.nodes.end() && *place == *node)
                score(static_cast<std::size_t>(place - work_.nodes.begin()));
            else if (holds_unknown_name())
                lose("a location on a node whose name only a run could tell");
        } else if (asks_only_identity(*rule)) {
            score_by(*rule);
        } else if (preference_.score <= -infinity) {
            ban_by(*rule);
        } else if (preference_.score != 0 ||
                   work_.structure.property("symmetric-cluster", true) != Truth::yes) {
            prefer_by(*rule);
        }
    }

private:
    void lose(std::string text) { service_.lose(location_.span, std::move(text)); }
    [[nodiscard]] bool holds_unknown_name() const { return config::holds_unknown(preference_.node); }

    void score(std::size_t node) {
        auto& scores = end_.promoted ? wishes_.promoted : wishes_.scores;
        if (scores.empty())
            work_.structure.budget.spend(work_.nodes.size() / 16, location_.span);
        scores.resize(work_.nodes.size());
        scores[node] = add_scores(scores[node], preference_.score);
        if (!wishes_.span) {
            wishes_.id = location_.id;
            wishes_.span = location_.span;
        }
    }

    /// Scores the nodes that meet it now. False if that is not known of all.
    bool score_by(const config::Rule& rule) {
        bool is_known = true;
        work_.structure.budget.spend(work_.nodes.size() * (1 + rule.parts.size()) / 16, location_.span);
        for (std::size_t at = 0; at < work_.nodes.size() && work_.nodes[at] != npos; ++at) {
            const auto truth = config::evaluate(rule, work_.model.instances.context_on(work_.nodes[at]));
            is_known = is_known && truth != Truth::unknown;
            if (truth == Truth::yes)
                score(at);
        }
        if (!is_known && !can_test())
            lose("a location's rule on a clone: 'require' and 'prefer' choose one node, or that of a "
                 "promotion");
        else if (!is_known)
            lose("a location's rule that no test can say: it asks for a date, for an attribute that is not "
                 "set, or for several things at once");
        return is_known;
    }

    void settle_now(const config::Rule& rule) {
        if (score_by(rule))
            lose("that a location follows the nodes' attributes: it is written for their present values");
    }

    /// Tests choose the one node of a service, or of its promotion.
    [[nodiscard]] bool can_test() const { return work_.is_single(end_); }

    void note_tests() {
        if (!wishes_.tests_span) {
            wishes_.tests_id = location_.id;
            wishes_.tests_span = location_.span;
        }
    }

    void ban_by(const config::Rule& rule) {
        auto parts = alternatives_in(rule);
        std::erase_if(parts,
                      [&](const config::Rule* part) { return asks_only_identity(*part) && score_by(*part); });
        const auto tests = tests_against(parts);
        if (!tests || !can_test() || wishes_.required.size() + tests->size() > most_tests) {
            for (const auto* part : parts)
                settle_now(*part);
            return;
        }
        for (const auto& test : *tests)
            if (std::ranges::count(wishes_.required, test) == 0)
                wishes_.required.push_back(test);
        note_tests();
    }

    void prefer_by(const config::Rule& rule) {
        const auto test = test_for(rule);
        if (!test || !can_test() || preference_.score < 0 || wishes_.preferred.size() == most_tests ||
            work_.structure.property("symmetric-cluster", true) != Truth::yes)
            return settle_now(rule);
        wishes_.preferred.push_back({*test, preference_.score, location_.span});
        note_tests();
    }

    Translation& work_;
    const config::Location& location_;
    const config::Preference& preference_;
    End end_;
    ServiceTable& service_;
    Wishes& wishes_;
};

void apply_location(Translation& work, const config::Location& location, config::Role set_role,
                    std::size_t at, Wishes& wishes) {
    using config::Role;
    auto& service = work.outline.services[at];
    if (location.id.starts_with("drbd-fence-by-handler-"))
        return service.hold(
            location.span,
            fmt::format("{}, by which DRBD marks a peer as outdated: let it resync, and import again",
                        location.id));
    if (location.lifetime || work.structure.names_inside_clone(location))
        return service.lose(location.span,
                            "a location that has a lifetime, or names a resource inside a clone");
    if (work.is_pacemaker && location.discovery != config::Location::Discovery::always)
        service.lose(location.span, "resource-discovery: ocf-ha probes every resource on every node");
    for (const auto& preference : location.preferences) {
        const auto role = preference.role != Role::any ? preference.role : set_role;
        if (role == Role::promoted && service.kind != ServiceKind::promotable)
            service.lose(location.span,
                         "a location for a promotion, in a service that has no single promoted copy");
        else if (role == Role::stopped)
            service.lose(location.span, "a location for the role Stopped");
        else
            Wish(work, location, preference, {at, role == Role::promoted}, wishes).run();
    }
}

/// Where resources run only on the nodes that a location names.
void ban_unnamed(const Translation& work, std::vector<Wishes>& all) {
    for (std::size_t at = 0; at < all.size(); ++at)
        for (const auto& resource : work.outline.services[at].resources) {
            const auto& runs = work.model.sure.placement.located(resource.origin).runs;
            if (runs.size() == work.model.instances.nodes().size())
                continue;
            work.structure.budget.spend(work.nodes.size() / 16, resource.span);
            all[at].scores.resize(work.nodes.size());
            for (std::size_t node = 0; node < work.nodes.size(); ++node)
                if (work.nodes[node] != npos && !runs.contains(work.nodes[node]))
                    all[at].scores[node] = -infinity;
        }
}

void add_preferred_nodes(Translation& work, const config::ServicePolicy& policy, std::vector<Wishes>& all) {
    const auto id = policy.preferred.empty() ? std::nullopt : work.structure.find(policy.service);
    for (const auto at : id ? work.services_in(*id, false) : std::vector<std::size_t>())
        for (const auto& node : policy.preferred)
            if (work.model.instances.node_named(node.name))
                Wish(work, {{.span = policy.span}}, {.node = node.name, .score = node.priority}, {at},
                     all[at])
                    .run();
            else
                work.outline.services[at].lose(
                    policy.span,
                    fmt::format("that it prefers '{}', which is not among the nodes", node.name));
}

} // namespace

int add_scores(int left, int right) {
    if (std::min(left, right) <= -infinity)
        return -infinity;
    return std::max(left, right) >= infinity ? infinity : std::clamp(left + right, -infinity, infinity);
}

std::vector<Wishes> gather_wishes(Translation& work) {
    const auto& structure = work.structure;
    std::vector<Wishes> all(work.outline.services.size());
    for (std::size_t at = 0; at < structure.locations.size(); ++at) {
        const auto& location = work.cluster.locations[at];
        for (std::size_t set = 0; set < structure.locations[at].size(); ++set)
            for (const auto id : structure.locations[at][set]) {
                const auto services = work.services_in(id, false);
                const auto leaves = structure.leaves(id);
                if (services.empty() && !leaves.empty() && !structure.is_fence_device(leaves[0]))
                    work.outline.top.lose(
                        location.span,
                        fmt::format("a constraint on {}, which is no service", structure[id].id));
                for (const auto service : services)
                    apply_location(work, location,
                                   set < location.sets.size() ? location.sets[set].role : config::Role::any,
                                   service, all[service]);
            }
    }
    ban_unnamed(work, all);
    for (const auto& policy : work.cluster.particulars.policies)
        add_preferred_nodes(work, policy, all);
    return all;
}

} // namespace ocfkit::lint::importing
