#pragma once

#include <ocfkit/profiles/sameness.hpp>

#include <map>

namespace ocfkit::runtime {

/// What paths and devices are on this host: symbolic links, even dangling ones, and device numbers.
class PathResolver {
public:
    using Question = std::pair<profiles::ValueType, std::string>;
    using Answers = std::map<Question, std::vector<std::string>>;

    /// Looks up those of the instance that are new. A dead network mount delays this by two seconds at most,
    /// so that it can still be stopped. The resolver lasts as long as this object. `with_stack` adds what it
    /// provides and needs.
    profiles::Resolver look_up(const profiles::Instance& instance, bool with_stack);
    /// Paths whose file system did not answer in time.
    [[nodiscard]] const std::vector<std::string>& unanswered() const { return unanswered_; }

private:
    Answers answers_;
    std::vector<std::string> unanswered_;
};

} // namespace ocfkit::runtime
