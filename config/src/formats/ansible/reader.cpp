#include "reader.hpp"

namespace ocfkit::config::ansible {

const Format format{"Ansible YAML", Grouping::alone, [](const Source&) { return false; }};

} // namespace ocfkit::config::ansible
