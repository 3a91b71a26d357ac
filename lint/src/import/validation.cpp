// The validator reads a draft, as ocf-ha would. What it implies is left out, and what it refuses is given up.
#include "translation.hpp"

#include <ocfkit/config/service_file.hpp>
#include <ocfkit/lint/policy.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace ocfkit::lint::importing {
namespace {

/// Each round gives something up, which can bring further findings to light.
constexpr int most_rounds = 6;

/// The outline as it stands, and what the validator makes of it.
struct Trial {
    Trial(Outline& outline, const Context& context) : text("the result", toml_of(outline)) {
        const auto* source = &text;
        result = check({&source, 1}, context);
        Policy().apply(result);
        const auto& structure = result.model->structure;
        owners.resize(structure.size());
        auto leaf = structure.leaves().begin();
        for (std::size_t at = 0; at < outline.services.size(); ++at) {
            by_name[outline.services[at].name].insert(at);
            for (auto& resource : outline.services[at].resources) {
                owners[*leaf] = {at, &resource};
                by_name[structure[*leaf++].id].insert(at);
            }
        }
    }

    struct Owner {
        std::size_t service = 0;
        ResourceTable* resource = nullptr;
    };

    Source text;
    LintResult result;
    std::vector<Owner> owners;              ///< by leaf of the result
    TextMap<std::set<std::size_t>> by_name; ///< the services that a name in a finding may mean
};

/// A path means "starts before". Members that follow each other are neighbours among the leaves.
GraphPlan plan_starts(const Trial& trial, bool with_default_order) {
    const auto& model = *trial.result.model;
    GraphPlan plan{model.structure.size()};
    if (with_default_order) {
        for (const auto& link : model.semantics().start_links())
            if (model.structure.is_leaf(link.then))
                plan.edges.push_back({link.first, link.then});
        return plan;
    }
    for (const auto& stacking : model.stackings)
        if (stacking.ordered == Truth::yes &&
            trial.owners[stacking.lower.id].service == trial.owners[stacking.upper.id].service)
            plan.edges.push_back({stacking.lower.id, stacking.upper.id});
    return plan;
}

/// Gives up the order of a group where the profiles say the opposite.
void yield_to_profiles(const Trial& trial) {
    auto plan = plan_starts(trial, false);
    const auto leaves = trial.result.model->structure.leaves();
    for (const auto id : leaves)
        if (trial.owners[id].resource->follows_previous)
            plan.edges.push_back({id - 1, id});
    const Graph graph(plan);
    for (const auto id : leaves)
        if (auto& resource = *trial.owners[id].resource;
            resource.follows_previous && graph.component(id - 1) == graph.component(id)) {
            resource.follows_previous = false;
            resource.lose({},
                          fmt::format("that it starts after {}: the profiles order these resources otherwise",
                                      trial.owners[id - 1].resource->name));
        }
}

/// Writes the orders that do not hold yet. False if there is none.
bool write_missing_orders(const Trial& trial) {
    const Graph graph(plan_starts(trial, true));
    bool has_written = false;
    for (const auto id : trial.result.model->structure.leaves())
        if (auto& resource = *trial.owners[id].resource;
            resource.follows_previous && !resource.says_so && !graph.reaches(id - 1, id))
            has_written = resource.says_so = true;
    return has_written;
}

/// What the input's own findings say, each as "RULE" and as "RULE RESOURCE".
struct InputFindings {
    explicit InputFindings(const LintResult& input) {
        for (const auto& finding : input.findings) {
            if (finding.is_open_error())
                open.emplace(finding.rule);
            if (finding.suppression == Finding::Suppression::waiver)
                for (const auto& name : finding.resources)
                    waived.emplace(fmt::format("{} {}", finding.rule, name), finding.place());
        }
    }

    [[nodiscard]] Span waiver_of(std::string_view rule, std::string_view resource) const {
        const auto found = waived.find(fmt::format("{} {}", rule, resource));
        return found != waived.end() ? found->second : Span();
    }

    std::set<std::string, std::less<>> open;
    TextMap<Span> waived;
};

void add_demanded_needs(Translation& work, const Trial& trial) {
    const InputFindings input(work.input);
    for (const auto& stacking : trial.result.model->stackings) {
        const auto [upper, resource] = trial.owners[stacking.upper.id];
        const End lower{trial.owners[stacking.lower.id].service, stacking.promoted};
        const auto& id = work.structure[resource->origin].id;
        const bool can_need = upper != lower.service && (work.is_single({upper}) || !work.is_single(lower)) &&
                              (!lower.promoted || work.service(lower).kind == ServiceKind::promotable ||
                               work.service(lower).is_multi_primary);
        if (stacking.soft || stacking.ordered == Truth::yes || !can_need ||
            input.waiver_of("stack-order", id) || input.waiver_of("stack-colocation", id))
            continue;
        auto& service = work.outline.services[upper];
        add_link(
            service,
            {.service = lower.service, .promoted = lower.promoted, .is_added = true, .span = resource->span});
        service.lose(
            resource->span,
            fmt::format(
                "that {} may run without {}: its profile says that it lies on that, so 'needs' is added", id,
                trial.owners[stacking.lower.id].resource->name));
    }
}

/// Drops the affinity rules that cannot hold. Those with nodes go only if they conflict among themselves.
void drop_conflicting_rules(Translation& work) {
    std::vector<RuleTable*> tables;
    std::vector<AffinityRule> rules;
    for (auto& table : work.outline.rules)
        if (table.entries.empty()) {
            tables.push_back(&table);
            rules.push_back(table.rule);
        }
    TextMap<ServiceTable*> services;
    for (auto& service : work.outline.services) {
        services[service.name] = &service;
        for (const auto& link : service.links)
            if (link.is_need && work.is_single({link.service, link.promoted}))
                rules.push_back({.kind = AffinityRule::Kind::together,
                                 .services = {service.name, work.outline.services[link.service].name}});
    }
    for (const auto& conflict : find_conflicts(rules, std::max<std::size_t>(work.nodes.size(), 1)))
        for (const auto at : conflict.rules)
            if (at < tables.size() && !std::exchange(tables[at]->is_dropped, true))
                for (const auto& name : tables[at]->rule.services)
                    services.at(name)->hold(
                        tables[at]->span,
                        fmt::format("the rule {}, which cannot hold with these nodes and the other rules",
                                    tables[at]->name));
}

class Fallback {
public:
    Fallback(Translation& work, const Trial& trial) : work_(work), trial_(trial), input_(work.input) {
        for (auto& table : work.outline.rules)
            if (!table.is_dropped && table.entries.empty())
                for (const auto& name : table.rule.services)
                    rules_[name].push_back(&table);
    }

    /// False if it has no answer to this error.
    bool answer(const Finding& finding) {
        std::vector<ServiceTable*> services;
        for (const auto& name : finding.resources)
            if (const auto found = trial_.by_name.find(name); found != trial_.by_name.end())
                for (const auto at : found->second)
                    services.push_back(&work_.outline.services[at]);
        if (services.empty())
            return false;
        if (finding.rule == "host-local-data") {
            services[0]->set("host_data_may_differ", "true");
            services[0]->remark("As before, it finds each node's own data after a move: " + finding.message);
            return true;
        }
        if (is_one_of(finding.rule, "affinity-conflict order-cycle invalid-role unknown-reference"))
            return give_up(finding, services);
        const auto& name = finding.resources[0];
        const auto waiver = input_.waiver_of(finding.rule, name.substr(name.find('.') + 1));
        // The fault is the input's, and is to be mended, not hidden.
        if (!waiver && input_.open.contains(finding.rule))
            return false;
        work_.outline.waivers.push_back(
            fmt::format("{} {} because {}", finding.rule, join(finding.resources, " "),
                        waiver ? fmt::format("the input waives it, at line {}", waiver.line())
                               : "the service is ignored until this is settled"));
        if (!waiver)
            for (auto* service : services)
                service->hold({},
                              fmt::format("what ocf-ha refuses as {}: {}", finding.rule, finding.message));
        return true;
    }

private:
    /// These take no waiver.
    bool give_up(const Finding& finding, const std::vector<ServiceTable*>& services) {
        for (auto* service : services) {
            const auto* lost = finding.rule == "affinity-conflict" ? "its placement rules"
                               : finding.rule == "order-cycle"     ? "its order"
                                                                   : "its promotion";
            service->hold({}, fmt::format("{}, since {}", lost, finding.message));
            if (finding.rule == "affinity-conflict") {
                for (auto* table : rules_[service->name])
                    table->is_dropped = true;
            } else if (finding.rule == "order-cycle") {
                service->links.clear();
                for (auto& resource : service->resources)
                    resource.follows_previous = resource.says_so = false;
            } else {
                demote(*service);
            }
        }
        return true;
    }

    void demote(ServiceTable& service) {
        if (service.kind == ServiceKind::single)
            return;
        service.kind = ServiceKind::clone;
        service.is_multi_primary = false;
        for (auto& other : work_.outline.services)
            for (auto& link : other.links)
                if (&work_.outline.services[link.service] == &service && std::exchange(link.promoted, false))
                    other.hold(link.span, fmt::format("that it needs {} promoted", service.name));
    }

    Translation& work_;
    const Trial& trial_;
    InputFindings input_;
    TextMap<std::vector<RuleTable*>> rules_; ///< by service
};

} // namespace

void apply_profiles(Translation& work, const Context& context) {
    const Trial trial(work.outline, context);
    yield_to_profiles(trial);
    write_missing_orders(trial);
    add_demanded_needs(work, trial);
}

bool make_valid(Translation& work, const Context& context) {
    drop_conflicting_rules(work);
    for (int round = 1;; ++round) {
        const Trial trial(work.outline, context);
        // The default order gives way to what is written, so more may have to be.
        bool has_changed = write_missing_orders(trial);
        Fallback fallback(work, trial);
        std::vector<const Finding*> left;
        for (const auto& finding : trial.result.findings)
            if (finding.is_open_error()) {
                if (round < most_rounds && fallback.answer(finding))
                    has_changed = true;
                else
                    left.push_back(&finding);
            }
        if (has_changed && round < most_rounds)
            continue;
        for (const auto* finding : left) {
            const auto found =
                finding->resources.empty() ? trial.by_name.end() : trial.by_name.find(finding->resources[0]);
            auto& table = found != trial.by_name.end() ? work.outline.services[*found->second.begin()]
                                                       : work.outline.top;
            table.ask({}, fmt::format("ocf-ha refuses the result until you mend this: {} [{}]",
                                      finding->message, finding->rule));
        }
        if (has_changed)
            for (auto& service : work.outline.services)
                for (auto& resource : service.resources)
                    resource.says_so = resource.follows_previous;
        return left.empty();
    }
}

} // namespace ocfkit::lint::importing
