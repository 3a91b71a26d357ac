#pragma once

#include <ocfkit/config/cluster.hpp>
#include <ocfkit/config/mend.hpp>
#include <ocfkit/profiles/agent.hpp>

#include <functional>
#include <memory>
#include <span>

namespace ocfkit::lint {

enum class Severity : std::uint8_t { error, warning };

/// A piece of the input that a finding shows.
struct Label {
    Span span;
    std::string text;
    Span focus;          ///< the part of `span` to underline, if not all
    bool secret = false; ///< the focus is masked
};

struct Finding {
    std::string_view rule;
    Severity severity = Severity::error;
    std::vector<std::string> resources;
    std::string message;
    std::vector<Label> labels; ///< the first gives the finding's file and line
    std::string why;
    std::string failure; ///< what can happen, as a short story
    std::string advice;
    std::optional<config::Mend> mend;
};

/// Answers for any name, with an Agent that has no metadata if nothing is known.
using AgentSource = std::function<std::shared_ptr<const profiles::Agent>(const std::string&)>;

/// Runs every rule. The findings are in the input's order, and point into its Source. Throws InputError for
/// a configuration that no cluster would load, or that is past a limit.
std::vector<Finding> check(const config::Cluster& cluster, const AgentSource& agents);

struct RulePage {
    std::string_view name;
    std::string_view summary;
    std::string_view text; ///< Markdown
};

std::vector<RulePage> rule_pages();

} // namespace ocfkit::lint
