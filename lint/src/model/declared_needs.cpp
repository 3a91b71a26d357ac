#include "declared_needs.hpp"

#include "directives.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

/// A search for a similar name reads all names, so only the first faults get one.
constexpr std::size_t most_suggestions = 50;

const profiles::Need* declared_need(bool same_node) {
    static const profiles::Needs here{{.kind = "declared"}};
    static const profiles::Needs anywhere{{.kind = "declared"}, false};
    static const profiles::Need need_here{&here};
    static const profiles::Need need_anywhere{&anywhere};
    return same_node ? &need_here : &need_anywhere;
}

const profiles::Provision* declared_provision(bool when_promoted) {
    static const profiles::Provides running{{.kind = "declared"}};
    static const profiles::Provides promoted{{.kind = "declared"}, true};
    static const profiles::Provision while_running{&running};
    static const profiles::Provision while_promoted{&promoted};
    return when_promoted ? &while_promoted : &while_running;
}

/// The needs that the words after "UPPER needs" state. None if they are not in the form.
std::vector<DeclaredNeed> needs_in(const Directive& directive) {
    const auto& words = directive.words;
    const auto listed = join({words.begin() + 2, std::find(words.begin() + 2, words.end(), "because")}, " ");
    std::vector<DeclaredNeed> needs;
    for (const auto part : split(listed, ",")) {
        auto need = DeclaredNeed::parse(words[0], part);
        if (!need)
            return {};
        needs.push_back(std::move(*need));
    }
    return needs;
}

} // namespace

DeclaredNeeds::DeclaredNeeds(const Structure& structure, const Instances& instances, const Facts& facts)
    : structure_(structure), instances_(instances) {
    for (const auto* source : structure.cluster.sources)
        for (const auto& directive : directives_in(*source)) {
            if (!directive.declares_a_need())
                continue;
            const auto needs = needs_in(directive);
            if (needs.empty())
                faults.push_back({"write 'UPPER needs LOWER[:promoted] [anywhere]', with commas between "
                                  "several lowers",
                                  {},
                                  directive.span});
            for (const auto& need : needs)
                declare(need, directive.span);
        }
    for (const auto& need : facts.needs)
        declare(need, {});
    for (const auto& pair : pairs)
        named_.insert({pair.upper.id, pair.lower.id});
}

std::optional<ResourceId> DeclaredNeeds::resource_named(const std::string& name) const {
    if (const auto id = structure_.find(name))
        return structure_.leaves(*id).empty() ? std::nullopt : id;
    if (structure_.cluster.has_promoters || structure_.cluster.has_service_trees) // their ids are in no index
        for (const auto id : structure_.leaves())
            if (structure_[id].id == name)
                return id;
    return std::nullopt;
}

/// One facts file may serve several clusters, so what it says is sure only of the right one.
void DeclaredNeeds::report_missing(const std::string& name, std::optional<ResourceId> other, Span comment) {
    if (!comment && !other)
        return;
    if (structure_.cluster.service_file) {
        faults.push_back({"in ocf-ha's format, write a need as `after` or `needs`",
                          {},
                          comment ? comment : structure_[*other].span});
        return;
    }
    std::vector<std::string> known;
    if (faults.size() < most_suggestions)
        for (const auto& resource : structure_.cluster.resources)
            known.push_back(resource.id);
    faults.push_back(
        {fmt::format("{} names '{}', and there is no such resource{}",
                     comment ? "this need" : "a need in the facts file", name, did_you_mean(name, known)),
         other ? std::vector{name, structure_[*other].id} : std::vector{name},
         comment ? comment : structure_[*other].span, static_cast<bool>(comment)});
}

/// An ordinary group rests on something through its first member, and carries through its last.
std::span<const ResourceId> DeclaredNeeds::ends(ResourceId id, bool as_lower) const {
    const auto leaves = structure_.leaves(id);
    const auto group = structure_.group_of(id);
    if (!group || structure_.flag(*group, "ordered", true) != Truth::yes ||
        structure_.flag(*group, "collocated", true) != Truth::yes)
        return leaves;
    return as_lower ? leaves.last(1) : leaves.first(1);
}

void DeclaredNeeds::declare(const DeclaredNeed& need, Span comment) {
    const auto upper = resource_named(need.upper);
    const auto lower = resource_named(need.lower);
    if (!upper)
        report_missing(need.upper, lower, comment);
    if (!lower)
        report_missing(need.lower, upper, comment);
    if (!upper || !lower)
        return;
    const auto place = comment ? comment : structure_[*upper].span;
    const auto uppers = structure_.leaves(*upper);
    const auto lowers = structure_.leaves(*lower);
    const auto fail = [&](const std::string& why) {
        faults.push_back({fmt::format("{} cannot need {}{}", need.upper, need.lower, why),
                          {need.upper, need.lower},
                          place});
    };
    if (uppers.front() <= lowers.back() && lowers.front() <= uppers.back())
        return fail(": they are the same, or one holds the other");
    if (need.promoted && !structure_.is_promotable(*lower))
        return fail(" to be promoted: it is not promotable");
    for (const auto below : ends(*lower, true)) {
        const auto& variant = instances_.variants(below).front();
        // DRBD is of no use unless it is promoted.
        const bool promoted =
            need.promoted || std::ranges::any_of(variant.instance.provisions, [](const auto& provision) {
                return provision.declared->when_promoted && provision.declared->kind == "path";
            });
        structure_.budget.spend(ends(*upper, false).size(), place);
        for (const auto above : ends(*upper, false))
            pairs.push_back({{above, &instances_.variants(above).front(), declared_need(need.same_node)},
                             {below, &variant, declared_provision(promoted)},
                             comment});
    }
}

} // namespace ocfkit::lint
