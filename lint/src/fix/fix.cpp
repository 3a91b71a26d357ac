#include <ocfkit/lint/fix.hpp>

#include "prospects.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>
#include <utility>

namespace ocfkit::lint {
namespace {

using Sources = std::vector<std::shared_ptr<const Source>>;
using Pair = std::vector<std::string>; ///< the upper and the lower

/// Fixing one pair at a time finds the fewest changes, since one often fixes others. But each try reads all
/// the text again, so more pairs than this are first fixed in batches.
constexpr std::size_t most_thorough_pairs = 40;
/// The search ends when it has read the text this often, and has also read this many bytes.
constexpr std::size_t most_readings = 200;
constexpr std::size_t most_effort = 16U << 20U;

struct State {
    Sources sources;
    LintResult result;
    std::map<Pair, std::vector<const Finding*>> faults; ///< the open stack errors, order first
    std::vector<std::string> done;
};

/// Something that a change must not bring about.
struct Harm {
    std::string what;
    std::vector<std::string> resources;
};

/// What is wrong with a configuration, so that a changed one can be compared with it.
class Health {
public:
    explicit Health(const LintResult& result) : prospects_(prospects_of(*result.model)) {
        for (const auto& finding : result.findings)
            if (finding.severity == Severity::error || is_one_of(finding.rule, "order-cycle refused-command"))
                errors_.emplace(fmt::format("{} ({})", finding.rule, join(finding.resources, ", ")),
                                finding.resources);
    }

    [[nodiscard]] std::vector<Harm> harms_in(const LintResult& changed) const {
        const Health after(changed);
        std::vector<Harm> harms;
        for (const auto& [error, resources] : after.errors_)
            if (!errors_.contains(error))
                harms.push_back({"bring a new fault, " + error, resources});
        for (const auto& [name, entry] : after.prospects_) {
            const auto [id, prospect] = entry;
            if (const auto before = prospects_.find(name);
                before == prospects_.end() || before->second.second < prospect)
                harms.push_back({prospect == Prospect::stopped
                                     ? "stop " + name
                                     : fmt::format("let {} run only while a ticket is granted, or others "
                                                   "happen to be placed right",
                                                   name),
                                 {changed.cluster->resources[id].id}});
        }
        return harms;
    }

private:
    std::map<std::string, std::vector<std::string>> errors_;
    Prospects prospects_;
};

/// The readers do not keep the nodes' capacity, so nothing shows that two resources fit on one node.
bool may_overload(const State& state, const Pair& pair) {
    return state.faults.at(pair).back()->rule == "stack-colocation" &&
           std::ranges::any_of(state.result.cluster->properties, [](const config::SettingSet& set) {
               const auto* strategy = config::find_setting(set.settings, "placement-strategy");
               return strategy != nullptr && lower(strategy->value) != "default";
           });
}

/// The group or clone that a resource is in, or else the resource.
std::string_view outermost(const LintResult& result, std::string_view name) {
    const auto& structure = result.model->structure;
    const auto id = structure.find(name);
    return id ? structure[structure.clone_of(*id).value_or(structure.group_of(*id).value_or(*id))].id : name;
}

/// What could not be followed may hold the very constraints that seem to be missing.
bool is_incomplete(const LintResult& result) {
    return std::ranges::any_of(result.findings, [](const Finding& finding) {
        return finding.rule == "not-followed" && finding.is_open_error();
    });
}

/// How many resources lie beneath each. In a loop the count stops short, which does no harm.
std::vector<unsigned> heights_of(const LintResult& result) {
    const auto count = result.cluster->resources.size();
    std::vector<unsigned> heights(count);
    std::vector<unsigned> unsettled(count);
    std::vector<std::vector<config::ResourceId>> uppers(count);
    for (const auto& dependency : result.dependencies) {
        ++unsettled[dependency.upper];
        uppers[dependency.lower].push_back(dependency.upper);
    }
    std::vector<config::ResourceId> settled;
    for (config::ResourceId id = 0; id < count; ++id)
        if (unsettled[id] == 0)
            settled.push_back(id);
    for (std::size_t at = 0; at < settled.size(); ++at)
        for (const auto upper : uppers[settled[at]]) {
            heights[upper] = std::max(heights[upper], heights[settled[at]] + 1);
            if (--unsettled[upper] == 0)
                settled.push_back(upper);
        }
    return heights;
}

/// From the bottom up, and each upper's nearest lower first: those are the fixes that make others needless.
std::vector<Pair> pairs_in_turn(const State& state) {
    const auto heights = heights_of(state.result);
    auto dependencies = state.result.dependencies;
    std::ranges::sort(dependencies, {}, [&](const Dependency& dependency) {
        return std::tuple(heights[dependency.upper], dependency.upper, ~heights[dependency.lower],
                          ~dependency.lower);
    });
    std::vector<Pair> pairs;
    const auto& resources = state.result.cluster->resources;
    for (const auto& dependency : dependencies)
        if (Pair pair{resources[dependency.upper].id, resources[dependency.lower].id};
            state.faults.contains(pair))
            pairs.push_back(std::move(pair));
    return pairs;
}

/// Replacements that do not overlap.
class Batch {
public:
    explicit Batch(const State& state) : patcher_(*state.result.cluster) {}

    std::vector<config::Replacement> replacements;
    std::vector<std::string> done;

    /// False, and nothing is added, if the fix cannot be written, or touches what another does.
    bool add(const Finding& finding, const Fix& fix) {
        std::vector<config::Replacement> own;
        auto words = fix.advice;
        for (const auto& edit : fix.edits) {
            auto patch = patcher_(edit);
            if (patch.replacements.empty())
                return false;
            if (patch.shown.empty() || seen_.insert(patch.shown).second)
                std::ranges::move(patch.replacements, std::back_inserter(own));
            words += patch.shown.empty() ? "" : ": " + patch.shown;
        }
        const auto start_of = [](const config::Replacement& replacement) {
            return std::pair(replacement.span.source, replacement.span.offset);
        };
        if (std::ranges::any_of(own, [&](const config::Replacement& replacement) {
                return replaced_.contains(start_of(replacement));
            }))
            return false;
        for (auto& replacement : own) {
            if (replacement.span.length > 0)
                replaced_.insert(start_of(replacement));
            replacements.push_back(std::move(replacement));
        }
        done.push_back(fmt::format("{} on {}: {}", finding.resources[0], finding.resources[1], words));
        return true;
    }

private:
    config::Patcher patcher_;
    std::set<std::string> seen_;
    std::set<std::pair<const Source*, std::uint32_t>> replaced_;
};

class Fixer {
public:
    Fixer(const Checker& checker, const std::function<bool(std::size_t)>& may_edit)
        : checker_(checker), may_edit_(may_edit) {}

    FixResult run(Sources sources) {
        state_ = checked(std::move(sources));
        if (!state_.faults.empty() && !is_incomplete(state_.result)) {
            health_.emplace(state_.result);
            fix_in_batches();
            fix_one_by_one();
        }
        std::vector<std::string> left;
        for (const auto& pair : pairs_in_turn(state_))
            left.push_back(fmt::format("{} on {}: {}", pair[0], pair[1], reason_for(state_, pair)));
        return {std::move(state_.sources), std::move(state_.result), std::move(done_), std::move(left)};
    }

private:
    [[nodiscard]] bool is_spent() const { return readings_ >= most_readings && effort_ >= most_effort; }

    void adopt(State next) {
        state_ = std::move(next);
        std::ranges::move(std::exchange(state_.done, {}), std::back_inserter(done_));
        health_.emplace(state_.result);
    }

    /// Pairs that share a group often share a fix, so each group gives one to the first batch, two to the
    /// second, and so on.
    void fix_in_batches() {
        std::set<Pair> set_aside;
        for (std::size_t share = 1; state_.faults.size() > most_thorough_pairs && !is_spent();
             share = std::min(2 * share, state_.faults.size())) {
            std::vector<Pair> chosen;
            std::map<std::string_view, std::size_t> taken;
            const auto has_fix = [](const Finding* finding) { return !finding->fixes.empty(); };
            for (auto& pair : pairs_in_turn(state_))
                if (!set_aside.contains(pair) && !may_overload(state_, pair) &&
                    std::ranges::all_of(state_.faults.at(pair), has_fix) &&
                    ++taken[outermost(state_.result, pair[0])] <= share)
                    chosen.push_back(std::move(pair));
            if (chosen.empty())
                return;
            for (auto& pair : try_batch(chosen))
                set_aside.insert(std::move(pair));
        }
    }

    /// A pair that cannot be fixed may become so when others are.
    void fix_one_by_one() {
        for (std::size_t before = SIZE_MAX; before != done_.size();) {
            before = done_.size();
            for (const auto& pair : pairs_in_turn(state_))
                if (auto next = is_spent() ? std::nullopt : fix_one(state_, pair))
                    adopt(std::move(*next));
        }
    }

    State checked(Sources sources) {
        std::vector<const Source*> plain;
        for (const auto& source : sources) {
            plain.push_back(source.get());
            effort_ += source->text().size();
        }
        ++readings_;
        State state{std::move(sources), checker_(plain)};
        for (const std::string_view rule : {"stack-order", "stack-colocation"})
            for (const auto& finding : state.result.findings)
                if (finding.rule == rule && finding.is_open_error())
                    state.faults[finding.resources].push_back(&finding);
        return state;
    }

    std::optional<State> after(const State& state, const Batch& batch) {
        auto sources = state.sources;
        for (std::size_t at = 0; at < sources.size(); ++at) {
            auto text = config::apply_replacements(*sources[at], batch.replacements);
            if (text == sources[at]->text())
                continue;
            if (!text || !may_edit_(at))
                return std::nullopt;
            sources[at] = std::make_shared<Source>(*sources[at], std::move(*text));
        }
        try {
            auto next = checked(std::move(sources));
            next.done = state.done;
            next.done.insert(next.done.end(), batch.done.begin(), batch.done.end());
            return next;
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    /// Tries each fix for the pair's first fault, and under each, those for the fault that is left.
    std::optional<State> fix_one(const State& state, const Pair& pair) {
        const auto faults = state.faults.find(pair);
        if (faults == state.faults.end() || may_overload(state, pair))
            return std::nullopt;
        const auto& finding = *faults->second.front();
        for (const auto& fix : finding.fixes) {
            Batch batch(state);
            auto next = batch.add(finding, fix) ? after(state, batch) : std::nullopt;
            if (!next)
                continue;
            const auto rest = next->faults.find(pair);
            if (const auto harms = health_->harms_in(next->result); !harms.empty())
                obstacles_[pair] = harms.front().what;
            // Two lists may have the same ids, and the same fault.
            else if (rest == next->faults.end() || (rest->second.front()->rule == finding.rule &&
                                                    rest->second.size() < faults->second.size()))
                return next;
            else if (rest->second.front()->rule != finding.rule)
                if (auto last = fix_one(*next, pair))
                    return last;
        }
        return std::nullopt;
    }

    /// Tries the first fixes of many pairs at once, and keeps all or none. Returns the pairs that are to
    /// blame for none. A pair that touches another's text waits for the next batch.
    std::vector<Pair> try_batch(std::span<const Pair> pairs) {
        Batch batch(state_);
        std::vector<Pair> tried;
        for (const auto& pair : pairs) {
            const auto& faults = state_.faults.at(pair);
            if (!batch.add(*faults.front(), faults.front()->fixes.front()))
                continue;
            tried.push_back(pair);
            if (faults.size() > 1)
                batch.add(*faults.back(), faults.back()->fixes.front());
        }
        auto next = tried.empty() ? std::nullopt : after(state_, batch);
        if (!next)
            return {pairs.begin(), pairs.end()};
        const auto harms = health_->harms_in(next->result);
        auto blamed = to_blame(tried, *next, harms);
        if (blamed.empty() && !harms.empty())
            return tried;
        if (blamed.empty())
            adopt(std::move(*next));
        return blamed;
    }

    std::vector<Pair> to_blame(std::span<const Pair> tried, const State& next, std::span<const Harm> harms) {
        std::map<std::string_view, const Harm*> by_place;
        for (const auto& harm : harms)
            for (const auto& name : harm.resources)
                by_place.emplace(outermost(state_.result, name), &harm);
        std::vector<Pair> blamed;
        for (const auto& pair : tried) {
            auto harm = by_place.find(outermost(state_.result, pair[0]));
            if (harm == by_place.end())
                harm = by_place.find(outermost(state_.result, pair[1]));
            if (harm != by_place.end())
                obstacles_[pair] = harm->second->what;
            if (harm != by_place.end() || next.faults.contains(pair))
                blamed.push_back(pair);
        }
        return blamed;
    }

    [[nodiscard]] std::string reason_for(const State& state, const Pair& pair) const {
        if (is_incomplete(state.result))
            return "a part of the input cannot be followed";
        if (may_overload(state, pair))
            return "placement-strategy is set, and it is not checked that the two fit on one node";
        if (const auto found = obstacles_.find(pair); found != obstacles_.end())
            return "the fix would " + found->second;
        if (state.result.cluster->insertion_point.dialect == config::Dialect::none)
            return "no statement can safely be added to this input; " + state.faults.at(pair).front()->advice;
        for (const auto* finding : state.faults.at(pair))
            if (finding->fixes.empty())
                return "it takes a decision: " + finding->advice;
        return is_spent() ? "there are too many to fix in one run" : "no small change to this text fixes it";
    }

    const Checker& checker_;
    const std::function<bool(std::size_t)>& may_edit_;
    State state_;
    std::optional<Health> health_; ///< of `state_`
    std::vector<std::string> done_;
    std::map<Pair, std::string> obstacles_;
    std::size_t readings_ = 0;
    std::size_t effort_ = 0;
};

} // namespace

FixResult apply_fixes(Sources sources, const Checker& checker,
                      const std::function<bool(std::size_t)>& may_edit) {
    return Fixer(checker, may_edit).run(std::move(sources));
}

} // namespace ocfkit::lint
