#pragma once

// What a manifest's text shows without being parsed.

#include <ocfkit/base/source.hpp>

namespace ocfkit::config::kubernetes {

/// Whether it is a manifest in YAML or JSON, or a template for one.
bool is_manifest(const Source& source);

/// Whether a manifest speaks of volumes or storage at all.
bool mentions_storage(std::string_view text);

/// The first "{{" outside a comment. With `only_helms`, the first that surely begins an action of Helm's.
Span first_placeholder(const Source& source, bool only_helms);

} // namespace ocfkit::config::kubernetes
