#pragma once

namespace ocfkit::runtime {

/// Rids a helper process of the runner's signal handlers, standard streams and working directory.
void detach_helper();

/// Has a process read and drop what is written to the pipe, for as long as it has a writer. One such drain
/// serves all runners of a run folder, and ends with its last pipe. For detached helpers only, since it
/// forks.
void hand_to_drain(const char* run_folder, int pipe);

} // namespace ocfkit::runtime
