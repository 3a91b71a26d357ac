#include "cluster/token.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/members.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

constexpr std::string_view token_mark = "ocfha1-";

} // namespace

bool is_hex_secret(std::string_view text) {
    return text.size() == 32 && text.find_first_not_of("0123456789abcdef") == npos;
}

std::string Token::text() const {
    return fmt::format("{}{}-{}", token_mark, authority, secret);
}

bool looks_like_token(std::string_view text) {
    return text.find(token_mark) != npos;
}

Token parse_token(std::string_view text) {
    const auto parts = split(text = trim(text), "-");
    if (!text.starts_with(token_mark) || parts.size() != 3 || !is_hex_secret(parts[1]) ||
        !is_hex_secret(parts[2]))
        throw Refused("that is not a whole token", "copy the line that 'ocf-ha token' prints on a member");
    return {std::string(parts[1]), std::string(parts[2])};
}

} // namespace ocfkit::ha::members
