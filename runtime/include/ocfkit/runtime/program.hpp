#pragma once

#include <ocfkit/base/duration.hpp>
#include <ocfkit/executor.hpp>

namespace ocfkit::runtime {

/// Runs a program that is no OCF agent, such as a fence agent, and takes no lock. Like an agent, it works in
/// the root folder, and its process group is killed at the time-out. A name without a slash is looked up in
/// PATH. The result has `status`, `code`, `signal` and `message`, and in `out` the first MiB of both streams.
/// If that is `truncated`, it may end inside a secret. The `variables` are added to its environment.
Result run_program(std::vector<std::string> command, std::string_view input, Milliseconds timeout,
                   const std::map<std::string, std::string>& variables = {});

} // namespace ocfkit::runtime
