#include "rule.hpp"
#include "shared_finding.hpp"

#include <algorithm>
#include <set>

namespace ocfkit::lint {
namespace {
namespace stickiness_beats_colocation {

constexpr std::string_view page = R"(
A colocation with a finite score is weighed against the stickiness of the resource that is to follow.
The stickiness of a group is the sum of its members', and whatever must run with the resource adds its
own. If that sum reaches the score, the resource stays behind when the other one moves. So a colocation
that has worked for years can stop working when a member is added to a group.

This is a warning. It also covers a negative score, where the resource fails to make way.

Wrong, with `resource-stickiness=1000`:

    group front vip probe-port
    colocation c 2000: front db-clone:Promoted

Right: raise the score to 4000, or set `resource-stickiness=0` on one of the members.
)";

/// The finite colocations of one resource or group with one other.
struct Pull {
    std::int64_t score = 0;
    const config::Colocation* constraint = nullptr;
};

class Search {
public:
    explicit Search(const Model& model) : model_(model), structure_(model.structure) {}

    void run(Findings& findings) {
        for (std::size_t at = 0; at < structure_.colocations.size(); ++at)
            add(structure_.cluster.colocations[at], structure_.colocations[at]);
        for (const auto& [pair, pull] : pulls_)
            judge(pair.first, pair.second, pull, findings);
    }

private:
    void add(const config::Colocation& colocation, const Members& members) {
        for (std::size_t at = 0; at < members.size(); ++at) {
            const auto& set = colocation.sets[at];
            for (std::size_t next = 1; set.sequential && next < members[at].size(); ++next)
                tie(colocation, members[at][next - (set.earlier_follow_later ? 1 : 0)],
                    members[at][next - (set.earlier_follow_later ? 0 : 1)], set.role,
                    set.score.value_or(colocation.score));
            if (at + 1 == members.size() || members[at + 1].empty())
                continue;
            const auto followers =
                std::span(members[at]).first(set.sequential && !members[at].empty() ? 1 : members[at].size());
            for (const auto follower : followers)
                tie(colocation, follower, members[at + 1].back(), colocation.sets[at + 1].role,
                    colocation.score);
        }
    }

    void tie(const config::Colocation& colocation, ResourceId follower, ResourceId primary, config::Role role,
             int score) {
        const auto unit = structure_.outermost(follower);
        const auto other = structure_.outermost(primary);
        // A plain clone is on every node, and the copies of a clone do not move.
        if (unit == other || structure_.clone_of(unit) ||
            (structure_.clone_of(other) && role == config::Role::any))
            return;
        if (score >= config::infinity) {
            followers_[other].insert(unit);
        } else if (score > -config::infinity) {
            auto& pull = pulls_[{unit, other}];
            pull = {pull.score + score, &colocation};
        }
    }

    std::int64_t stickiness_of(ResourceId unit) {
        const auto [entry, is_new] = stickiness_.try_emplace(unit);
        if (is_new)
            for (const auto leaf : structure_.leaves(unit))
                if (const auto* setting = structure_.meta(leaf, "resource-stickiness").plain)
                    entry->second += config::parse_score(setting->value).value_or(0);
        return entry->second;
    }

    void judge(ResourceId unit, ResourceId other, const Pull& pull, Findings& findings) {
        const auto ours = structure_.leaves(unit);
        const auto theirs = structure_.leaves(other);
        if (pull.score == 0 || ours.empty() || theirs.empty() || followers_[other].contains(unit))
            return;
        const auto own = stickiness_of(unit);
        auto total = own;
        structure_.budget.spend(followers_[unit].size() / 16, pull.constraint->span);
        for (const auto follower : followers_[unit])
            total += follower != other ? stickiness_of(follower) : 0;
        if (total < std::abs(pull.score) || model_.sure.placement.follows({theirs.front()}, {ours.back()}))
            return;
        const auto& name = structure_[unit].id;
        const auto sum = total >= config::infinity ? "INFINITY" : std::to_string(total);
        SharedFinding finding;
        finding.resources = {name, structure_[other].id};
        finding.message =
            fmt::format("the stickiness of {} is {}, so colocation {} with its score of {} never moves it",
                        name, sum, pull.constraint->id, pull.score);
        finding.show({pull.constraint->span});
        for (const auto leaf : ours)
            if (const auto* setting = structure_.meta(leaf, "resource-stickiness").plain)
                finding.show(label_of(*setting));
        if (total != own)
            finding.why = "what must run with it adds its own stickiness";
        else if (ours.size() > 1)
            finding.why = fmt::format("the stickiness of its {} members adds up", ours.size());
        finding.failure =
            pull.score > 0 ? fmt::format("when {} moves, {} stays behind", structure_[other].id, name)
                           : fmt::format("when {} arrives, {} stays beside it", structure_[other].id, name);
        finding.advice = "give the colocation a score that outweighs it, or lower the stickiness";
        findings.push_back(std::move(finding));
    }

    const Model& model_;
    const Structure& structure_;
    std::map<std::pair<ResourceId, ResourceId>, Pull> pulls_;
    std::unordered_map<ResourceId, std::set<ResourceId>> followers_; ///< by a mandatory colocation
    std::unordered_map<ResourceId, std::int64_t> stickiness_;
};

void check(const Model& model, Findings& findings) {
    const auto is_finite = [](const config::Colocation& colocation) {
        return std::abs(colocation.score) < config::infinity;
    };
    if (model.semantics().has_cib() && std::ranges::any_of(model.structure.cluster.colocations, is_finite))
        Search(model).run(findings);
}

} // namespace stickiness_beats_colocation
} // namespace

extern const Rule stickiness_beats_colocation_rule{
    {"stickiness-beats-colocation", "Stickiness outweighs a colocation", stickiness_beats_colocation::page},
    stickiness_beats_colocation::check};

} // namespace ocfkit::lint
