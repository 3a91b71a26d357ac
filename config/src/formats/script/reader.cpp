#include "reader.hpp"

#include "scanning.hpp"
#include "shell.hpp"
#include "transcript.hpp"

#include <algorithm>

namespace ocfkit::config::script {

bool mentions_tool(std::string_view text) {
    for (const std::string_view tool : {"pcs", "crm", "PCS", "CRM"})
        for (auto at = text.find(tool); at != std::string_view::npos; at = text.find(tool, at + 1))
            if (name_length(text.substr(at)) == tool.size() &&
                (at == 0 || name_length(text.substr(at - 1)) == 0))
                return true;
    return false;
}

void read(const Source& source, Draft& draft) {
    Text whole(span_between(source, 0, source.text().size()));
    whole.is_editable = true;
    auto text = without_template(std::move(whole), draft);
    Tools tools(draft);
    Shell shell(draft, tools);
    if (is_transcript(source.text()))
        read_transcript(with_plain_spaces(text), shell, tools);
    else
        shell.run_script(std::move(text), false);
    shell.run_uncalled_functions();
    // A fix names resources as this run made them, and must be right for every run.
    const auto is_named_in_full = [](const Resource& resource) {
        return resource.kind == Resource::Kind::clone || resource.span.text().find(resource.id) != npos;
    };
    if (auto& cluster = draft.cluster;
        shell.has_assumed() ||
        (shell.may_vary() && !std::ranges::all_of(cluster.resources, is_named_in_full)))
        cluster.insertion_point.dialect = Dialect::none;
    if (!tools.found_change() && draft.cluster.sources.size() == 1)
        throw OtherKindOfFile(source.name(), 0,
                              "this script has no pcs or crm command that configures a cluster");
}

Session::Session(Draft& draft) : draft_(draft), tools_(std::make_unique<Tools>(draft)) {}

Session::~Session() = default;

bool Session::run(std::string_view text, Span where, bool may_repeat) {
    const auto changes = tools_->changes();
    const auto issues = draft_.cluster.parse_issues.size();
    Text written;
    written.append(text, where);
    try {
        Shell(draft_, *tools_).run_script(without_template(std::move(written), draft_), may_repeat);
    } catch (const SyntaxError&) {
        if (holds_change(text))
            tools_->cannot_follow(where, "this text, which no shell would accept", true);
    }
    return tools_->changes() != changes ||
           (draft_.cluster.parse_issues.size() != issues && holds_change(text));
}

} // namespace ocfkit::config::script
