#include "ha/outcome.hpp"

#include "common/options.hpp"
#include "common/terminal.hpp"
#include "ha/arguments.hpp"
#include "ha/text.hpp"

namespace ocfkit::cli {

using ha::client::Refusal;

int refuse(const std::vector<Refusal>& refusals) {
    for (const auto& refusal : refusals) {
        if (refusal.kind == Refusal::Kind::node_not_named)
            throw UsageError(refusal.text);
        complain(program, refusal_as_text(refusal));
        if (refusal.kind == Refusal::Kind::invalid_on_this_host)
            return exit_unread;
    }
    return exit_refused;
}

int report_wait(const ha::client::WaitResult& result) {
    if (result.services)
        show(outcomes_as_text(*result.services));
    return result.has_succeeded() ? 0 : refuse(result.refusals);
}

} // namespace ocfkit::cli
