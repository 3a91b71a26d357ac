#pragma once

#include <ocfkit/base/source.hpp>

namespace ocfkit::schema {

/// Throws InputError unless `source` is well-formed XML within our limits that declares no entity.
void check_well_formed(const Source& source);

} // namespace ocfkit::schema
