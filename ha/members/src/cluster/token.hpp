#pragma once

#include <string>
#include <string_view>

namespace ocfkit::ha::members {

struct Token {
    std::string authority; ///< its fingerprint
    std::string secret;

    [[nodiscard]] std::string text() const;
};

bool looks_like_token(std::string_view text);
/// Throws Refused, which does not quote it.
Token parse_token(std::string_view text);

/// Whether it has the form of a secret or a fingerprint.
bool is_hex_secret(std::string_view text);

} // namespace ocfkit::ha::members
