#pragma once

// ocf-ha's own format. docs/reference/ha-configuration.md describes it.

#include "draft.hpp"

namespace ocfkit::config::services {

/// Whether the text reads like TOML up to one of this format's tables.
bool is_service_file(std::string_view text);
/// Other programs have tables of the same names, but no resources in them.
bool has_resources(std::string_view text);

void read(const Source& source, Draft& draft);

} // namespace ocfkit::config::services
