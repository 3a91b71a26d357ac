#pragma once

#include <ocfkit/config/cluster.hpp>

namespace ocfkit::config {

inline constexpr std::size_t largest_input = 64U << 20U;
inline constexpr std::size_t most_resources = 200'000;
inline constexpr std::size_t most_nodes = 4096;
inline constexpr std::size_t most_settings_in_one_place = 1000;
/// Settings, expressions and constraint members in all, with what references and inheritance repeat.
inline constexpr std::size_t most_expanded = 5'000'000;

/// A sound file that is not a cluster's configuration.
class OtherKindOfFile : public InputError {
public:
    using InputError::InputError;
};

/// Counts towards `most_expanded`.
class ExpansionBudget {
public:
    /// Throws InputError when the budget is spent.
    void spend(std::size_t count, Span where);

private:
    std::size_t spent_ = 0;
};

/// Tells the format from the content. The result points into `source`. Throws InputError.
Cluster read_cluster(const Source& source);

} // namespace ocfkit::config
