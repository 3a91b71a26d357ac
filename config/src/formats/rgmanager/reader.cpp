#include "reader.hpp"

namespace ocfkit::config::rgmanager {

const Format format{"rgmanager cluster.conf", Grouping::alone, [](const Source&) { return false; }};

} // namespace ocfkit::config::rgmanager
