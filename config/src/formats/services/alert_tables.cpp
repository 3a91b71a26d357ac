// [alert.NAME].
#include "tables.hpp"

#include <fmt/core.h>

namespace ocfkit::config::services {
namespace {

using namespace std::chrono_literals;

AlertSettings read_alert(const Tree& table) {
    check_name(table.key, table.key_span, "an alert");
    table.allow_only("program recipient params timeout");
    const auto* program = table.find("program");
    if (program == nullptr)
        throw InputError(table.key_span, fmt::format("alert {} has no 'program'", table.key));
    AlertSettings alert{.name = table.key, .program = absolute_path_of(*program)};
    if (const auto* recipient = table.find("recipient")) {
        alert.recipient = recipient->as_text();
        if (has_control_character(alert.recipient))
            refuse(*recipient, "one line, without control characters");
    }
    for (auto& parameter : settings_of(table, "params")) {
        if (parameter.name.starts_with("CRM_alert_"))
            throw InputError(parameter.span, fmt::format("ocf-ha itself sets '{}'", parameter.name));
        alert.parameters.emplace(std::move(parameter.name), std::move(parameter.value));
    }
    if (const auto* timeout = table.find("timeout"))
        alert.timeout = duration_of(*timeout, 1ms, 1h);
    return alert;
}

} // namespace

void read_alert_tables(const Tree& root, Reading& reading) {
    for (const auto& table : entries_of(root, "alert"))
        reading.file.alerts.push_back(read_alert(table));
}

} // namespace ocfkit::config::services
