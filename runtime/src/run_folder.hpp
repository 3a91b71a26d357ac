#pragma once

#include <ocfkit/base/descriptor.hpp>

namespace ocfkit::runtime {

/// Root of the host, and not only of a user namespace.
bool is_host_root();

/// $OCF_RUN_DIR, else /run/ocfkit for root and a private folder for others.
std::string default_run_folder();

/// Opens a subfolder of the run folder, creating both. Throws a Refusal if another user could write to
/// either, or could put another folder in their place.
Descriptor open_private_folder(const std::string& run_folder, const char* subfolder);

/// Names sort by age and are never used twice, which is what makes it safe to unlink them.
std::string unique_file_name();

} // namespace ocfkit::runtime
