#pragma once

#include <ocfkit/base/source.hpp>
#include <ocfkit/lint/lint.hpp>

namespace ocfkit::ha::client {

struct MaskedConfiguration {
    std::string text;                    ///< each line is where it was
    std::vector<unsigned> masked_before; ///< the lines on which the source has a mask in place of a secret
};

/// Masks the secrets in a configuration, also in its comments. Throws InputError unless it is TOML.
MaskedConfiguration mask_configuration(const Source& source, const lint::Context& context);

} // namespace ocfkit::ha::client
