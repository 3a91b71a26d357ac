// Scores and stickiness become one rule with nodes for each colocation group, and `failback`.
#include "wishes.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>
#include <set>
#include <utility>

namespace ocfkit::lint::importing {
namespace {

/// Services that ocf-ha keeps on one node.
class Partners {
public:
    /// Those that `needs` tie.
    explicit Partners(const Translation& work) : leaders_(work.outline.services.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
        for (std::size_t at = 0; at < leaders_.size(); ++at)
            for (const auto& link : work.outline.services[at].links)
                if (link.is_need && work.is_single({link.service, link.promoted}))
                    tie(at, link.service);
    }

    /// False if they were partners already.
    bool tie(std::size_t one, std::size_t other) {
        const auto left = leader(one);
        const auto right = leader(other);
        leaders_[std::max(left, right)] = std::min(left, right);
        return left != right;
    }

    std::size_t leader(std::size_t at) {
        while (leaders_[at] != at)
            at = leaders_[at] = leaders_[leaders_[at]];
        return at;
    }

private:
    std::vector<std::size_t> leaders_;
};

bool allows_any(const std::vector<int>& scores) {
    return scores.empty() || std::ranges::max(scores) >= 0;
}

/// Where one colocation group goes.
class GroupPlaces {
public:
    GroupPlaces(Translation& work, const std::vector<Wishes>& wishes, std::vector<std::size_t> members,
                bool is_tied)
        : work_(work), wishes_(wishes), members_(std::move(members)), is_tied_(is_tied) {}

    void run() {
        for (const auto at : members_)
            add(at);
        for (const auto at : members_)
            add_tests(at);
        if (scores_.empty())
            return;
        auto& first = work_.outline.services[named_.front()];
        span_ = span_ ? span_ : first.span;
        if (!allows_any(scores_)) {
            for (const auto at : members_)
                work_.outline.services[at].hold(
                    span_, "its locations, which leave it and its partners no node in common");
            return;
        }
        note_endured_nodes();
        AffinityRule rule;
        rule.strict = std::ranges::min(scores_) < 0;
        const auto levels = choose_levels(rule.strict, first);
        for (std::size_t node = 0; node < scores_.size(); ++node) {
            const auto rank =
                static_cast<int>(std::ranges::upper_bound(levels, scores_[node]) - levels.begin());
            if (scores_[node] >= 0 && (rule.strict || rank > 0))
                rule.nodes.push_back({work_.outline.nodes[node].name,
                                      rule.strict || levels.size() > 1 ? std::min(rank, highest_count) : 0});
        }
        if (rule.nodes.empty())
            return;
        name_services(rule);
        work_.add_rule(id_, span_, std::move(rule));
        carry_stickiness(levels);
    }

private:
    void add(std::size_t at) {
        auto& service = work_.outline.services[at];
        const auto& own = wishes_[at];
        for (const auto& resource : service.resources) {
            const auto* setting = work_.structure.meta(resource.origin, "resource-stickiness").plain;
            const auto score = setting != nullptr ? config::parse_score(setting->value).value_or(0) : 0;
            if (score < 0)
                service.lose(setting->span, shown(*setting) + ": no service leaves a node for being there");
            stickiness_ = add_scores(stickiness_, std::max(score, 0));
        }
        if (!allows_any(own.scores))
            return rule_out(service, own.span);
        if (own.scores.empty() && own.promoted.empty())
            return;
        work_.structure.budget.spend(work_.nodes.size() / 16, service.span);
        scores_.resize(work_.nodes.size());
        named_.push_back(at);
        if (!span_) {
            id_ = own.id;
            span_ = own.span;
        }
        // Each allowed node has a copy of a clone, however much it is preferred.
        for (const auto* scores : {&own.scores, &own.promoted})
            for (std::size_t node = 0; node < scores->size(); ++node) {
                const auto score = (*scores)[node];
                scores_[node] = add_scores(scores_[node], score < 0 ? -config::infinity
                                                          : service.kind == ServiceKind::clone ? 0
                                                                                               : score);
            }
    }

    /// Stickiness can lift a score above 0 on the node where it runs.
    void note_endured_nodes() {
        const auto is_endured = [this](int score) {
            return score < 0 && add_scores(score, stickiness_) >= 0;
        };
        for (const auto at : named_)
            if (std::ranges::any_of(wishes_[at].scores, is_endured))
                work_.outline.services[at].lose(
                    wishes_[at].span,
                    "that its stickiness lets it stay on a node with a score below 0: it leaves that node");
    }

    void rule_out(ServiceTable& service, Span span) {
        if (work_.model.instances.nodes().size() != work_.nodes.size())
            return service.hold(span, "its locations, which allow none of the nodes that are written here");
        service.lose(span, "its locations, which allow no node: it is written as stopped");
        if (service.state == Requested::started)
            service.state = Requested::stopped;
    }

    /// The scores above the lowest, rising.
    std::vector<int> choose_levels(bool is_strict, ServiceTable& first) const {
        std::set<int> distinct(scores_.begin(), scores_.end());
        distinct.erase(distinct.begin(), distinct.upper_bound(*distinct.lower_bound(0)));
        std::vector<int> levels(distinct.begin(), distinct.end());
        if (const std::size_t most = is_strict ? 0 : 1; is_tied_ && levels.size() > most) {
            first.lose(span_,
                       is_strict
                           ? "which of its allowed nodes it prefers: with partners, they all count the same"
                           : "its second choice of node: with partners, it can prefer only its first");
            levels.erase(levels.begin(), levels.end() - static_cast<std::ptrdiff_t>(most));
        }
        for (const auto at : members_)
            if (auto& service = work_.outline.services[at];
                service.kind == ServiceKind::promotable && !levels.empty())
                service.lose(span_, "that a location's score adds to the promotion score: a priority counts "
                                    "only between equal scores");
        return levels;
    }

    /// A strict rule confines all copies of a promotable service that it names, and else only the promotion.
    void name_services(AffinityRule& rule) {
        const auto count_allowed = [&](const std::vector<int>& scores) {
            return scores.empty() ? std::ssize(scores_)
                                  : std::ranges::count_if(scores, [](int score) { return score >= 0; });
        };
        const auto is_single = [&](std::size_t at) {
            return work_.outline.services[at].kind == ServiceKind::single;
        };
        const auto carrier = std::ranges::find_if(members_, is_single);
        for (const auto at : named_) {
            auto& service = work_.outline.services[at];
            const auto copies = count_allowed(wishes_[at].scores);
            if (!is_single(at) && copies == std::ssize(scores_) && carrier != members_.end())
                continue;
            if (!is_single(at) && copies != count_allowed(scores_))
                service.hold(
                    span_,
                    "that it has copies on nodes where it must not be promoted: the rule confines both");
            rule.services.push_back(service.name);
        }
        if (rule.services.empty())
            rule.services.push_back(work_.outline.services[*carrier].name);
    }

    /// Pacemaker moves a running service if that gains more than its stickiness.
    void carry_stickiness(const std::vector<int>& levels) {
        if (levels.empty() || stickiness_ == 0)
            return;
        int lowest = config::infinity;
        for (const auto score : scores_)
            lowest = score >= 0 ? std::min(lowest, score) : lowest;
        const auto moves = [&](int from, int to) { return add_scores(from, stickiness_) < to; };
        const bool fails_back = moves(lowest, levels.back());
        bool is_mixed = false;
        for (const auto level : levels)
            is_mixed |= moves(std::exchange(lowest, level), level) != fails_back;
        if (is_mixed)
            work_.outline.services[named_.front()].lose(
                span_, "that its stickiness outweighs some of its preferences: it follows all");
        if (!fails_back)
            for (const auto at : members_)
                work_.outline.services[at].set("failback", "false");
    }

    void add_tests(std::size_t at) {
        auto& service = work_.outline.services[at];
        const auto& own = wishes_[at];
        if (own.required.empty() && own.preferred.empty())
            return;
        const auto best = scores_.empty() ? 0 : std::ranges::max(scores_);
        std::vector<std::string> preferred;
        for (const auto& [test, score, span] : own.preferred) {
            preferred.push_back(test);
            if (score <= std::max(stickiness_, best) || score != own.preferred.front().score)
                service.lose(span, fmt::format("the weight of '{}': a preferred test beats stickiness and "
                                               "nodes, and all count the same",
                                               test));
        }
        auto& table = work_.add_rule(own.tests_id, own.tests_span, {.services = {service.name}});
        table.set_list("require", own.required);
        table.set_list("prefer", preferred);
        if (!own.required.empty())
            table.remark("If no node meets these tests, the service runs on. Pacemaker stopped it");
    }

    Translation& work_;
    const std::vector<Wishes>& wishes_;
    std::vector<std::size_t> members_;
    bool is_tied_; ///< by an affinity or by needs, and then its nodes cannot differ in priority
    std::vector<std::size_t> named_; ///< the members that have scores
    std::vector<int> scores_;
    int stickiness_ = 0;
    std::string_view id_;
    Span span_;
};

/// ocf-ha runs a copy on every node that is allowed.
void check_copies(const Translation& work, const Wishes& wishes, ServiceTable& service) {
    const auto clone = work.structure.clone_of(service.resources[0].origin);
    const auto most = clone ? work.structure.number(*clone, "clone-max").value_or(0) : 0;
    const auto allowed =
        std::ssize(work.nodes) - std::ranges::count_if(wishes.scores, [](int score) { return score < 0; });
    if (most > 0 && most < allowed)
        service.hold(
            work.structure.meta(*clone, "clone-max").plain->span,
            fmt::format("clone-max={}: a copy runs on each of {} nodes, unless a strict rule names fewer",
                        most, allowed));
}

void check_live_migration(const Translation& work, ServiceTable& service, bool is_tied_by_needs) {
    const auto first = service.resources[0].origin;
    const auto* agent = work.model.instances.agent(first);
    if (const auto* setting = work.structure.meta(first, "allow-migrate").plain;
        setting != nullptr && config::parse_boolean(setting->value) == false && !is_tied_by_needs &&
        service.resources.size() == 1 && service.kind == ServiceKind::single && agent != nullptr &&
        (!agent->metadata || agent->metadata->offers("migrate_to")))
        service.lose(setting->span,
                     "allow-migrate=false: it may move live if its agent can, unless you use 'relocate'");
    for (const auto& resource : service.resources)
        if (work.structure.flag(resource.origin, "allow-migrate", false) == Truth::yes &&
            (is_tied_by_needs || service.resources.size() > 1 || service.kind != ServiceKind::single))
            service.lose(
                work.structure.meta(resource.origin, "allow-migrate").plain->span,
                "allow-migrate: only a service of one resource moves live, if no 'needs' ties it to a node");
}

} // namespace

void add_together_rules(Translation& work) {
    Partners partners(work);
    RuleTable* last = nullptr;
    for (const auto& tie : work.together) {
        if (!partners.tie(tie.dependent.service, tie.primary.service))
            continue;
        const auto& dependent = work.service(tie.dependent).name;
        const auto& primary = work.service(tie.primary).name;
        // The ties of one set make one rule.
        if (last != nullptr && last->span.source == tie.span.source && last->span.offset == tie.span.offset &&
            last->rule.services.back() == primary) {
            last->rule.services.push_back(dependent);
            continue;
        }
        last = &work.add_rule(tie.id, tie.span,
                              {.kind = AffinityRule::Kind::together, .services = {primary, dependent}});
        last->remark(fmt::format("They share a node, but each also runs alone. Pacemaker stopped {} with {}",
                                 dependent, primary));
    }
}

void carry_locations(Translation& work) {
    auto& services = work.outline.services;
    const auto wishes = gather_wishes(work);
    Partners partners(work);
    std::vector<std::size_t> sizes(services.size());
    for (std::size_t at = 0; at < services.size(); ++at)
        ++sizes[partners.leader(at)];
    for (std::size_t at = 0; at < services.size(); ++at) {
        check_copies(work, wishes[at], services[at]);
        check_live_migration(work, services[at], sizes[partners.leader(at)] > 1);
    }
    for (const auto& tie : work.together)
        partners.tie(tie.dependent.service, tie.primary.service);
    std::vector<std::vector<std::size_t>> groups(services.size());
    for (std::size_t at = 0; at < services.size(); ++at)
        groups[partners.leader(at)].push_back(at);
    std::set<std::string> related;
    for (const auto& table : work.outline.rules)
        related.insert(table.rule.services.begin(), table.rule.services.end());
    for (auto& members : groups)
        if (!members.empty()) {
            const bool is_tied = members.size() > 1 || related.contains(services[members[0]].name);
            GroupPlaces(work, wishes, std::move(members), is_tied).run();
        }
}

} // namespace ocfkit::lint::importing
