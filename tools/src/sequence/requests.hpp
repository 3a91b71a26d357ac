#pragma once

#include <ocfkit/tools/sequence.hpp>

namespace ocfkit::tools {

Request request_for(const SequenceRequest& asked, const lint::PlannedResource& resource,
                    const std::string& action);

/// Whether an action takes the last step first.
bool runs_backwards(std::string_view action);

} // namespace ocfkit::tools
