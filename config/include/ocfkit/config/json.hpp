#pragma once

#include <ocfkit/config/tree.hpp>

namespace ocfkit::config {

/// A number is a text, and a null is of the kind `other`. Throws InputError.
Tree parse_json(const Source& source);

} // namespace ocfkit::config
