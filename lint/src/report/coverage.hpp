#pragma once

#include "model/model.hpp"

namespace ocfkit::lint {

/// Whether nothing says what this leaf provides and needs.
bool lacks_profile(const Model& model, ResourceId leaf);

} // namespace ocfkit::lint
