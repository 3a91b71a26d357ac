#pragma once

// Prints what has come of a request, and gives the exit status.

#include "ha/output.hpp"

#include <ocfkit/ha/client/results.hpp>

namespace ocfkit::cli {

inline constexpr std::string_view dry_run_notice = "Nothing is changed: this is a dry run.\n";

int refuse(const std::vector<ha::client::Refusal>& refusals);
int report_wait(const ha::client::WaitResult& result);

template <class Value, class AsText>
int show_or_refuse(const std::variant<Value, ha::client::Refusal>& answer, AsText as_text) {
    if (const auto* refusal = std::get_if<ha::client::Refusal>(&answer))
        return refuse({*refusal});
    show(as_text(std::get<Value>(answer)));
    return 0;
}

} // namespace ocfkit::cli
