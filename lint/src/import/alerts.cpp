#include "translation.hpp"

#include <ocfkit/base/secrets.hpp>

#include <fmt/core.h>
#include <set>

namespace ocfkit::lint::importing {
namespace {

using Receiver = config::Alert::Receiver;

void carry_recipient(const Setting& recipient, Table& table) {
    // The address of a web hook is all that it takes to use it.
    if (recipient.value.find("://") != npos || holds_secret(recipient))
        table.lose(recipient.span, "a recipient that may be a secret: write it in yourself");
    else if (printable(recipient.value) != recipient.value || !is_writable(recipient.value))
        table.lose(recipient.span, "a recipient that is not one line of text");
    else
        table.set_text("recipient", recipient.value);
}

/// A recipient's settings beat its alert's.
void carry_settings(const Receiver& alert, const Receiver& recipient, Table& table) {
    using namespace std::chrono_literals;
    Values parameters;
    std::set<std::string_view> seen;
    for (const auto* owner : {&recipient, &alert})
        for (const auto& setting : owner->parameters) {
            if (setting.name.starts_with("CRM_alert_") || setting.value.find("://") != npos)
                table.lose(setting.span,
                           "an alert's option that ocf-ha sets itself, or that may be a secret address");
            else if (seen.insert(setting.name).second &&
                     parameters.size() < config::most_settings_in_one_place &&
                     can_write(setting, "an alert's option", table))
                parameters.emplace_back(setting.name, setting.value);
        }
    table.set_values("params", std::move(parameters));
    for (const auto* owner : {&alert, &recipient})
        for (const auto& setting : owner->meta) {
            if (setting.name == "timeout") {
                if (const auto limit = duration_in(&setting, 1ms, 1h, table))
                    table.set_duration("timeout", *limit);
            } else if (setting.name != "enabled" && shown(setting) != "timestamp-format=%H:%M:%S.%06N") {
                table.lose(setting.span,
                           fmt::format("'{}' of an alert", is_key(setting.name) ? setting.name : "?"));
            }
        }
}

bool is_switched_off(const Receiver& receiver) {
    const auto* enabled = config::find_setting(receiver.meta, "enabled");
    return enabled != nullptr && config::parse_boolean(enabled->value) == false;
}

} // namespace

/// ocf-ha's alert has one recipient, so each gets a table.
void carry_alerts(Translation& work) {
    constexpr std::size_t longest_path = 4000;
    Names names;
    for (const auto& [own, recipients] : work.cluster.particulars.alerts) {
        const auto& path = own.target.value;
        if (is_switched_off(own))
            continue;
        if (!path.starts_with('/') || path.ends_with('/') || printable(path) != path ||
            path.size() > longest_path) {
            work.outline.top.lose(own.target.span,
                                  fmt::format("the alert {}, whose program has no absolute path", own.id));
            continue;
        }
        for (const auto& recipient : recipients.empty() ? std::vector<Receiver>(1) : recipients) {
            if (is_switched_off(recipient))
                continue;
            work.structure.budget.spend(own.parameters.size() + own.meta.size(), own.target.span);
            auto& table = work.outline.alerts.emplace_back(Table{names.take(own.id), own.target.span});
            table.set_text("program", path);
            if (!recipients.empty())
                carry_recipient(recipient.target, table);
            carry_settings(own, recipient, table);
        }
    }
}

} // namespace ocfkit::lint::importing
