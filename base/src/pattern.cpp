#include <ocfkit/base/pattern.hpp>

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <regex.h>

namespace ocfkit {
namespace {

constexpr std::int64_t most_copies = 1000;

/// glibc unrolls counted repeats and backtracks over back-references; both can take minutes.
bool is_tame(std::string_view expression) {
    std::int64_t copies = 1;
    for (std::size_t at = 0; at + 1 < expression.size(); ++at) {
        if (expression[at] == '\\') {
            ++at;
            if (expression[at] >= '1' && expression[at] <= '9')
                return false;
        } else if (expression[at] == '{') {
            const auto bounds = split(expression.substr(at + 1, expression.find('}', at) - at - 1), ",");
            const auto count = bounds.empty() ? 1 : parse_integer(bounds.back()).value_or(1);
            copies *= std::clamp<std::int64_t>(count, 1, most_copies + 1);
        } else if (expression[at + 1] == '+' && (expression[at] == '+' || expression[at] == ')')) {
            copies *= 2;
        }
        if (copies > most_copies)
            return false;
    }
    return expression.size() <= 1000;
}

} // namespace

struct Pattern::Compiled {
    explicit Compiled(const std::string& expression)
        : valid(::regcomp(&regex, expression.c_str(), REG_EXTENDED) == 0) {}
    Compiled(const Compiled&) = delete;
    Compiled& operator=(const Compiled&) = delete;
    ~Compiled() {
        if (valid)
            ::regfree(&regex);
    }

    regex_t regex{};
    bool valid;
};

std::optional<Pattern> Pattern::compile(const std::string& expression) {
    if (!is_tame(expression))
        return std::nullopt;
    Pattern pattern;
    pattern.compiled_ = std::make_shared<const Compiled>(expression);
    return pattern.compiled_->valid ? std::optional(pattern) : std::nullopt;
}

bool Pattern::matches(const std::string& text) const {
    return ::regexec(&compiled_->regex, text.c_str(), 0, nullptr, 0) == 0;
}

std::vector<std::string> Pattern::find_all(const std::string& text) const {
    std::vector<std::string> found;
    if (!matches(text)) // far quicker than a search that tracks groups
        return found;
    std::array<regmatch_t, 2> groups{};
    for (std::size_t at = 0; at < text.size();) {
        if (::regexec(&compiled_->regex, text.c_str() + at, groups.size(), groups.data(),
                      at > 0 ? REG_NOTBOL : 0) != 0)
            break;
        const auto& wanted = groups[compiled_->regex.re_nsub > 0 ? 1 : 0];
        if (wanted.rm_eo > wanted.rm_so)
            found.push_back(text.substr(at + static_cast<std::size_t>(wanted.rm_so),
                                        static_cast<std::size_t>(wanted.rm_eo - wanted.rm_so)));
        at += static_cast<std::size_t>(std::max(groups[0].rm_eo, 1));
    }
    return found;
}

} // namespace ocfkit
