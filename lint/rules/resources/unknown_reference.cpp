#include "rule.hpp"

#include <ocfkit/base/suggest.hpp>

#include <algorithm>

namespace ocfkit::lint {
namespace {
namespace unknown_reference {

constexpr std::string_view page = R"(
A constraint, tag, template reference or `id-ref` names something that the configuration does not
define. Pacemaker drops the whole constraint, or refuses the configuration, and whatever it was meant
to guarantee is lost. In a script the same goes for a name that only a later command defines.

A location constraint on a node that is not listed is a warning: the node may join later.

Wrong:

    <rsc_order id="o" first="fs-dta" then="bind-app"/>

Right:

    <rsc_order id="o" first="fs-data" then="bind-app"/>
)";

/// Each suggestion compares a name with all others, so only the first few get one.
constexpr std::size_t most_suggestions = 50;

class Search {
public:
    Search(const Model& model, Findings& findings)
        : model_(model), structure_(model.structure), findings_(findings) {}

    void run() {
        const auto& cluster = structure_.cluster;
        const auto check_all = [this](const auto& constraints) {
            for (const auto& constraint : constraints)
                check_constraint(constraint);
        };
        check_all(cluster.orders);
        check_all(cluster.colocations);
        check_all(cluster.locations);
        check_all(cluster.tickets);
        for (const auto& location : cluster.locations)
            check_nodes(location);
        for (const auto& tag : cluster.tags)
            for (const auto& member : tag.members)
                if (!structure_.defines(member.id))
                    report(member, "tag " + tag.id);
        for (ResourceId id = 0; id < structure_.size(); ++id)
            if (const auto& name = structure_[id].from_template;
                name && structure_.template_of(id) == nullptr)
                report(*name, structure_[id].id, "template").resources.push_back(structure_[id].id);
        report_parse_issues(model_, config::ParseIssue::Kind::reference, findings_);
        // One that says what comes of it hides no definition.
        const auto is_unfollowed = [](const config::ParseIssue& issue) {
            return issue.kind == config::ParseIssue::Kind::unfollowed && issue.failure.empty();
        };
        if (std::ranges::any_of(cluster.parse_issues, is_unfollowed))
            for (auto& finding : findings_) {
                finding.severity = Severity::warning;
                finding.why = "a part of the input that cannot be followed may define it";
            }
    }

private:
    void check_constraint(const config::Constraint& constraint) {
        for (const auto& set : constraint.sets)
            for (const auto& member : set.members)
                if (!structure_.is_resource_or_tag(
                        std::string_view(member.id).substr(0, member.id.find(':'))))
                    report(member, "constraint " + constraint.id).failure =
                        "Pacemaker ignores the constraint, or refuses the configuration";
    }

    void check_nodes(const config::Location& location) {
        for (const auto& preference : location.preferences)
            if (!preference.node.empty() && !model_.instances.node_named(preference.node) &&
                !config::holds_unknown(preference.node) && !may_be_bundle_node(preference.node))
                findings_.push_back(
                    {.severity = Severity::warning,
                     .resources = {preference.node},
                     .message = fmt::format("constraint {} names the node '{}', which is not listed",
                                            location.id, preference.node),
                     .labels = {{location.span}},
                     .failure = "the constraint has no effect until that node joins"});
    }

    [[nodiscard]] bool may_be_bundle_node(std::string_view name) const {
        const auto bundle = structure_.find(name.substr(0, name.rfind('-')));
        return bundle && structure_[*bundle].kind == Resource::Kind::bundle;
    }

    Finding& report(const config::Reference& name, const std::string& user,
                    std::string_view kind = "resource") {
        if (ids_.empty())
            for (const auto& resource : structure_.cluster.resources)
                ids_.push_back(resource.id);
        const auto hint =
            ++reported_ <= most_suggestions && !structure_.find(name.id) ? did_you_mean(name.id, ids_) : "";
        return findings_.emplace_back(Finding{
            .resources = {name.id},
            .message = fmt::format("{} names '{}', and there is no such {}{}", user, name.id, kind, hint),
            .labels = {{name.span}}});
    }

    const Model& model_;
    const Structure& structure_;
    Findings& findings_;
    std::vector<std::string> ids_;
    std::size_t reported_ = 0;
};

void check(const Model& model, Findings& findings) {
    Search(model, findings).run();
}

} // namespace unknown_reference
} // namespace

extern const Rule unknown_reference_rule{
    {"unknown-reference", "Something names what does not exist", unknown_reference::page},
    unknown_reference::check};

} // namespace ocfkit::lint
