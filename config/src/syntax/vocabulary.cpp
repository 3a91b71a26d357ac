#include "vocabulary.hpp"

#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>

namespace ocfkit::config {

Role role_at(std::size_t place) {
    static constexpr std::array roles{Role::any,      Role::stopped,    Role::promoted,
                                      Role::promoted, Role::unpromoted, Role::unpromoted};
    return roles.at(place);
}

std::optional<std::size_t> place_among(std::string_view word, std::string_view words) {
    word = trim(word);
    for (std::size_t place = 0; !words.empty(); ++place) {
        const auto choice = words.substr(0, words.find(' '));
        if (same_ignoring_case(choice, word))
            return place;
        words.remove_prefix(std::min(choice.size() + 1, words.size()));
    }
    return std::nullopt;
}

std::string not_among(std::string_view what, std::string_view word, std::string_view words) {
    return fmt::format("{} '{}' is not one of {}", what, word, replace_all(std::string(words), " ", ", "));
}

std::string not_a_score(std::string_view word) {
    return fmt::format("score '{}' is not a whole number, INFINITY or -INFINITY", word);
}

} // namespace ocfkit::config
