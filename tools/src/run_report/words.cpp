#include <ocfkit/tools/run_report.hpp>

#include <ocfkit/tools/describe.hpp>

#include <fmt/core.h>
#include <sysexits.h>

namespace ocfkit::tools {

int exit_status(const Result& result, int interrupt) {
    constexpr int timed_out = 124;
    constexpr int by_signal = 128;
    switch (result.status) {
    case Status::exited:
    case Status::not_launched: return result.code;
    case Status::signalled: return result.signal != 0 ? by_signal + result.signal : result.code;
    case Status::cancelled: return by_signal + interrupt;
    case Status::timed_out: return timed_out;
    case Status::busy: return EX_TEMPFAIL;
    case Status::refused: return EX_CONFIG;
    case Status::invalid: break;
    }
    return EX_USAGE;
}

std::string shown_value(const runtime::Plan& plan, const std::string& variable) {
    const auto& value = plan.variables.at(variable);
    const bool is_ours = !variable.starts_with("OCF_RESKEY_") ||
                         is_one_of(variable, "OCF_RESKEY_crm_feature_set OCF_RESKEY_CRM_meta_timeout");
    return is_ours ? value : plan.secrets.mask(value);
}

std::string result_in_words(const Request& request, const Result& result) {
    auto outcome = result.message;
    if (result.status == Status::exited) {
        const auto known = schema::describe_exit_code(result.code);
        const bool is_running =
            result.code == schema::OcfCode::success && is_one_of(request.action, "monitor status");
        outcome = known ? fmt::format("{} ({}, {})", is_running ? "running" : known->meaning, result.code,
                                      known->name)
                        : fmt::format("failed ({}, not an OCF code)", result.code);
    }
    if (result.status == Status::exited ||
        (result.duration.count() > 0 && result.status != Status::timed_out))
        outcome += (result.status == Status::exited ? " in " : " after ") + format_duration(result.duration);
    if (result.status == Status::busy)
        outcome = "busy: " + outcome;
    if (result.status == Status::refused)
        outcome = "refused: " + outcome;
    if (!result.exit_reason.empty())
        outcome += ": " + result.exit_reason;
    if (result.truncated)
        outcome += " (output past 10 MiB was left out)";
    return fmt::format("{} {}: {}", request.agent, request.action, outcome);
}

std::string plan_in_words(const Request& request, const runtime::Plan& plan, const Settings& settings) {
    auto text =
        printable_line(fmt::format("Would run:   {} {}", plan.agent.path, request.action)) +
        printable_line("Instance:    " + plan.name) +
        printable_line("Time-out:    " + format_duration(plan.timeout)) +
        printable_line("Profile:     " + (plan.profile_origin.empty() ? "none" : plan.profile_origin)) +
        printable_line("Lock folder: " + settings.run_folder) + "\nIdentity:\n";
    for (const auto& key : plan.identity)
        text += printable_line("  " + plan.secrets.mask(key));
    text += plan.keys.empty() ? "\nLock keys: none\n" : "\nLock keys:\n";
    for (const auto& key : plan.keys)
        text +=
            printable_line(fmt::format("  {}{}{}", plan.secrets.mask(key.text),
                                       key.subtree ? " and all beneath" : "", key.shared ? " (shared)" : ""));
    text += "\nEnvironment, on top of the inherited one:\n";
    for (const auto& variable : plan.variables)
        text += printable_line(fmt::format("  {}={}", variable.first, shown_value(plan, variable.first)));
    return text;
}

} // namespace ocfkit::tools
