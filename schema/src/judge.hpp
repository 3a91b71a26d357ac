#pragma once

#include <ocfkit/base/source.hpp>

namespace ocfkit::schema {

/// Throws InputError unless `source` is well-formed XML within our limits that declares no entity.
void check_well_formed(const Source& source);

// Its two halves. The second reads only the source's name and text, so any thread may call it.
void check_before_parsing(const Source& source);
void check_by_parsing(const Source& source);

} // namespace ocfkit::schema
