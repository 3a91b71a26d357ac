#pragma once

#include <ocfkit/base/source.hpp>

#include <memory>

namespace ocfkit::schema {

/// Reads bytes in the encoding that their byte order mark or XML declaration names, and else as UTF-8. Throws
/// InputError.
std::unique_ptr<Source> decode(std::string name, std::string bytes);

/// The text as its file holds it.
std::string encode(const Source& source);

} // namespace ocfkit::schema
