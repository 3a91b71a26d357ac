#pragma once

#include <string_view>

namespace ocfkit::cli {

/// Undoes what a careless parent may have left: a closed standard descriptor, whose number a file would take,
/// and an ignored SIGCHLD, which would lose agents' exit codes.
void prepare_process();

/// Writes to standard output. False if that fails.
bool print(std::string_view text);

/// Whether standard output is a terminal that may show colour.
bool wants_colour();

/// Writes "program: message" to standard error, with control characters escaped.
void complain(std::string_view program, std::string_view message);

} // namespace ocfkit::cli
