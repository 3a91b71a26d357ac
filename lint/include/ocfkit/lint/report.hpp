#pragma once

#include <ocfkit/lint/lint.hpp>

namespace ocfkit::lint {

/// Turns findings into output. Inputs are added one by one, so that each can be freed before the next is
/// read.
class Reporter {
public:
    Reporter() = default;
    Reporter(const Reporter&) = delete;
    Reporter& operator=(const Reporter&) = delete;
    virtual ~Reporter() = default;

    /// Each returns the next stretch of output.
    virtual std::string add(const Finding& finding) = 0;
    virtual std::string finish(std::span<const InputError> unread) = 0;
};

std::unique_ptr<Reporter> text_reporter(bool colour);
std::unique_ptr<Reporter> json_reporter();

} // namespace ocfkit::lint
