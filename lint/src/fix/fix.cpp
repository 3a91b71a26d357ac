#include <ocfkit/lint/fix.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <map>
#include <set>
#include <utility>

namespace ocfkit::lint {
namespace {

using Sources = std::vector<std::shared_ptr<const Source>>;
using Pair = std::vector<std::string>; ///< the upper and the lower

/// Fixing one pair at a time finds the fewest changes, since one often fixes others. Past this many bytes of
/// reading, pairs are fixed in batches.
constexpr std::size_t thorough_effort = 64U << 20U;
constexpr std::size_t most_effort = 32 * thorough_effort;

struct State {
    Sources sources;
    LintResult result;
    std::map<Pair, std::vector<const Finding*>> faults; ///< the open stack errors, order first
    std::vector<std::string> done;
};

std::set<std::string> errors_of(const LintResult& result) {
    std::set<std::string> errors;
    for (const auto& finding : result.findings)
        if (finding.severity == Severity::error || is_one_of(finding.rule, "order-cycle refused-command"))
            errors.insert(fmt::format("{} ({})", finding.rule, join(finding.resources, ", ")));
    return errors;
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
    std::vector<config::Replacement> replacements;
    std::vector<std::string> done;

    /// False, and nothing is added, if the fix cannot be written, or touches what another does.
    bool add(const State& state, const Finding& finding, const Fix& fix) {
        std::vector<config::Replacement> own;
        auto words = fix.advice;
        for (const auto& edit : fix.edits) {
            auto patch = config::patch_for(*state.result.cluster, edit);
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
    std::set<std::string> seen_;
    std::set<std::pair<const Source*, std::uint32_t>> replaced_;
};

class Fixer {
public:
    Fixer(const Checker& checker, const std::function<bool(std::size_t)>& may_edit)
        : checker_(checker), may_edit_(may_edit) {}

    FixResult run(Sources sources) {
        auto state = checked(std::move(sources));
        std::vector<std::string> done;
        const auto adopt = [&](State next) {
            state = std::move(next);
            std::ranges::move(std::exchange(state.done, {}), std::back_inserter(done));
            errors_ = errors_of(state.result);
        };
        errors_ = errors_of(state.result);
        // A pair that cannot be fixed may become so when others are.
        for (std::size_t before = SIZE_MAX;
             before != done.size() && effort_ < most_effort && !is_incomplete(state.result);) {
            before = done.size();
            auto pairs = pairs_in_turn(state);
            std::size_t batch_size = 1;
            for (std::size_t at = 0; at < pairs.size() && effort_ < most_effort;) {
                const auto chosen = std::span(pairs).subspan(at, std::min(batch_size, pairs.size() - at));
                auto next = chosen.size() == 1 ? fix_one(state, chosen[0]) : fix_many(state, chosen);
                const bool is_settled = next || chosen.size() == 1;
                at += is_settled ? chosen.size() : 0;
                batch_size = !next                       ? std::max<std::size_t>(chosen.size() / 2, 1)
                             : effort_ > thorough_effort ? batch_size * 4
                                                         : 1;
                if (next)
                    adopt(std::move(*next));
            }
        }
        std::vector<std::string> left;
        for (const auto& pair : pairs_in_turn(state))
            left.push_back(fmt::format("{} on {}: {}", pair[0], pair[1], reason_for(state, pair)));
        return {std::move(state.sources), std::move(state.result), std::move(done), std::move(left)};
    }

private:
    State checked(Sources sources) {
        std::vector<const Source*> plain;
        for (const auto& source : sources) {
            plain.push_back(source.get());
            effort_ += source->text().size();
        }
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

    [[nodiscard]] std::optional<std::string> new_error(const State& state) const {
        for (const auto& error : errors_of(state.result))
            if (!errors_.contains(error))
                return error;
        return std::nullopt;
    }

    /// Tries each fix for the pair's first fault, and under each, those for the fault that is left.
    std::optional<State> fix_one(const State& state, const Pair& pair) {
        const auto faults = state.faults.find(pair);
        if (faults == state.faults.end())
            return std::nullopt;
        const auto& finding = *faults->second.front();
        for (const auto& fix : finding.fixes) {
            Batch batch;
            auto next = batch.add(state, finding, fix) ? after(state, batch) : std::nullopt;
            if (!next)
                continue;
            const auto rest = next->faults.find(pair);
            if (const auto error = new_error(*next))
                obstacles_[pair] = *error;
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

    /// The first fixes of many pairs at once. Pairs that touch another's text wait for the next round.
    std::optional<State> fix_many(const State& state, std::span<const Pair> pairs) {
        Batch batch;
        std::vector<const Pair*> tried;
        const auto has_fix = [](const Finding* finding) { return !finding->fixes.empty(); };
        for (const auto& pair : pairs)
            if (const auto faults = state.faults.find(pair);
                faults != state.faults.end() && std::ranges::all_of(faults->second, has_fix) &&
                batch.add(state, *faults->second.front(), faults->second.front()->fixes.front())) {
                tried.push_back(&pair);
                if (faults->second.size() > 1)
                    batch.add(state, *faults->second.back(), faults->second.back()->fixes.front());
            }
        auto next = after(state, batch);
        if (!next || new_error(*next) ||
            std::ranges::any_of(tried, [&](const Pair* pair) { return next->faults.contains(*pair); }))
            return std::nullopt;
        return next;
    }

    [[nodiscard]] std::string reason_for(const State& state, const Pair& pair) const {
        if (is_incomplete(state.result))
            return "a part of the input cannot be followed";
        if (const auto found = obstacles_.find(pair); found != obstacles_.end())
            return "the fix would bring a new fault, " + found->second;
        if (effort_ >= most_effort)
            return "there are too many to fix in one run";
        for (const auto* finding : state.faults.at(pair))
            if (finding->fixes.empty())
                return "it takes a decision: " + finding->advice;
        return "no small change to this text fixes it";
    }

    const Checker& checker_;
    const std::function<bool(std::size_t)>& may_edit_;
    std::set<std::string> errors_;
    std::map<Pair, std::string> obstacles_;
    std::size_t effort_ = 0;
};

} // namespace

FixResult apply_fixes(Sources sources, const Checker& checker,
                      const std::function<bool(std::size_t)>& may_edit) {
    return Fixer(checker, may_edit).run(std::move(sources));
}

} // namespace ocfkit::lint
