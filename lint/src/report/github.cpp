#include "wording.hpp"

#include <fmt/core.h>

namespace ocfkit::lint {
namespace {

std::string as_data(const std::string& text) {
    return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string as_property(const std::string& text) {
    return replace_all(replace_all(as_data(printable(text)), ":", "%3A"), ",", "%2C");
}

/// GitHub Actions' workflow commands, which become annotations on a pull request.
class GithubReporter final : public Reporter {
public:
    std::string add(const Finding& finding) override {
        const auto where = finding.place();
        const auto position = where.source->position_of(where.offset);
        return fmt::format("::{} file={},line={},col={},title={}::{}\n", name_of(finding.severity),
                           as_property(where.source->name()), position.line, position.column, finding.rule,
                           as_data(whole_story(finding)));
    }

    std::string finish(std::span<const InputError> unread, const Coverage& /*coverage*/) override {
        std::string text;
        for (const auto& error : unread)
            text += fmt::format("::error file={},line={},title=unreadable::{}\n", as_property(error.file),
                                std::max(error.line, 1U), as_data(safe(error.cause)));
        return text;
    }
};

} // namespace

std::unique_ptr<Reporter> github_reporter() {
    return std::make_unique<GithubReporter>();
}

} // namespace ocfkit::lint
