#pragma once

#include <ocfkit/base/descriptor.hpp>

#include <functional>

namespace ocfkit::ha {

/// Listens on IPV4:PORT or [IPV6]:PORT. Throws std::invalid_argument for other text, and std::runtime_error.
Descriptor listen_on(const std::string& address);

/// Answers GET /metrics for ever. No client can hold up another.
[[noreturn]] void serve_metrics(int listener, const std::function<std::string()>& page);

} // namespace ocfkit::ha
