#pragma once

#include <ocfkit/config/edit.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/lint/facts.hpp>
#include <ocfkit/profiles/agent.hpp>

#include <functional>
#include <memory>
#include <span>

namespace ocfkit::lint {

enum class Severity : std::uint8_t { error, warning };

inline std::string_view name_of(Severity severity) {
    return severity == Severity::error ? "error" : "warning";
}

inline Severity error_if(bool certain) {
    return certain ? Severity::error : Severity::warning;
}

/// A piece of the input that a finding shows.
struct Label {
    Span span;
    std::string text;
    Span focus;          ///< the part of `span` to underline, if not all
    bool secret = false; ///< the focus is masked
};

/// Changes that together fix a finding.
struct Fix {
    std::string advice;
    std::vector<config::Edit> edits;
};

struct Finding {
    enum class Suppression : std::uint8_t { none, waiver, baseline };

    std::string_view rule;
    Severity severity = Severity::error;
    std::vector<std::string> resources;
    std::string message;
    std::vector<Label> labels; ///< the first gives the finding's file and line
    std::string why;
    std::string failure; ///< what can happen, as a short story
    std::string advice;
    std::vector<std::string> statements; ///< what the advice would write, in the input's dialect
    std::vector<Fix> fixes;              ///< alternatives, the smallest first
    Suppression suppression = Suppression::none;

    [[nodiscard]] Span place() const { return labels.front().span; }
    [[nodiscard]] bool is_open() const { return suppression == Suppression::none; }
    [[nodiscard]] bool is_open_error() const { return is_open() && severity == Severity::error; }
};

using Findings = std::vector<Finding>;

/// One resource resting on another.
struct Dependency {
    config::ResourceId upper = 0;
    config::ResourceId lower = 0;
    std::string what; ///< the thing needed
    bool promoted = false;
    bool soft = false;
    bool ordered = true;
    bool placed = true;
};

class Model;

/// All that is known of one cluster. It points into the cluster's sources.
struct LintResult {
    std::unique_ptr<const config::Cluster> cluster;
    std::shared_ptr<const Model> model; ///< what the rules read; plans and deployments are made from it
    std::vector<Finding> findings;      ///< in the input's order
    std::vector<Dependency> dependencies;
};

/// Answers for any name, with an Agent that has no metadata if nothing is known.
using AgentSource = std::function<std::shared_ptr<const profiles::Agent>(const std::string&)>;

struct Context {
    AgentSource agents;
    std::function<std::vector<std::string>()> agent_names;
    Facts facts;
    bool reads_unit_files = false; ///< those of this host; they give findings, and never change a deployment
};

/// Knows the agents that a runtime::Host has installed, and the catalogue's. The host must outlive it.
template <class Host>
Context context_of(Host& host) {
    return {[&host](const std::string& agent) { return host.learn_any(agent); },
            [&host] {
                auto names = profiles::catalogued_agents();
                for (auto& name : host.installed_agents())
                    names.push_back(std::move(name));
                return names;
            },
            {},
            true};
}

/// Reads the sources as one cluster, and runs every rule. Throws InputError for a configuration that no
/// cluster would load, or that is past a limit.
LintResult check(std::span<const Source* const> sources, const Context& context);

/// Puts findings in the order of the cluster's sources, and of their text.
void sort_findings(LintResult& result);

struct RulePage {
    std::string_view name;
    std::string_view summary;
    std::string_view text; ///< Markdown
};

std::vector<RulePage> rule_pages();

} // namespace ocfkit::lint
