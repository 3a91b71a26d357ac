#pragma once

// Edits `nodes` in a configuration's text, and leaves all else as it is written. All throws InputError.

#include <string>
#include <vector>

namespace ocfkit::ha::members {

std::vector<std::string> nodes_in(const std::string& text);
std::string with_node(const std::string& text, const std::string& node);
/// Its table [node.NAME] goes too. A rule that names it stays, for the validator to report.
std::string without_node(const std::string& text, const std::string& node);

} // namespace ocfkit::ha::members
