#pragma once

// Files that look like a cluster's configuration, and cannot be read as one.

#include <ocfkit/base/source.hpp>

namespace ocfkit::config {

inline constexpr std::string_view template_reason = "it is a template; check the file that it makes";

bool is_named_as_template(const Source& source);

/// Whether a line that is no comment has a placeholder of Jinja's or of ERB's.
bool has_placeholder(const Source& source);

/// Why the file is not read, or nothing if it is plainly none of ours. `format` is one that it surely fits.
std::string resemblance(const Source& source, std::string_view format);

} // namespace ocfkit::config
