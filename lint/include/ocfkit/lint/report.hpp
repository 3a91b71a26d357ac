#pragma once

#include <ocfkit/lint/coverage.hpp>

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
    virtual std::string finish(std::span<const InputError> unread, const Coverage& coverage) = 0;
};

std::unique_ptr<Reporter> text_reporter(bool colour);
std::unique_ptr<Reporter> json_reporter();
std::unique_ptr<Reporter> sarif_reporter(std::string_view version);
std::unique_ptr<Reporter> github_reporter();

/// Every resource of one cluster or several, as a graph: an arrow leads from each upper to its lower.
class Drawing {
public:
    enum class Language : std::uint8_t { dot, mermaid };

    explicit Drawing(Language language) : language_(language) {}
    void add(const LintResult& result);
    [[nodiscard]] std::string text() const;

private:
    Language language_;
    std::string body_;
    std::size_t vertices_ = 0;
    std::size_t edges_ = 0;
};

} // namespace ocfkit::lint
