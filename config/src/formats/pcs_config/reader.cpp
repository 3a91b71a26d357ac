#include "reader.hpp"

namespace ocfkit::config::pcs_config {

const Format format{"pcs config text", Grouping::alone, [](const Source&) { return false; }};

} // namespace ocfkit::config::pcs_config
