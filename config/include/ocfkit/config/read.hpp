#pragma once

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/cluster.hpp>

#include <functional>
#include <memory>
#include <span>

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

struct Loaded {
    std::unique_ptr<Source> source;
    bool is_editable = false; ///< it is a file, and holds the text as it is
};

/// Reads a file, or standard input for "-", and unpacks it if it is compressed. Throws InputError.
Loaded load(const std::string& path);

/// How a file that nobody named belongs among its neighbours.
enum class Grouping : std::uint8_t {
    foreign,   ///< it is no cluster's configuration
    alone,     ///< it is one cluster's
    by_folder, ///< with the other files of its format in its folder, it is one cluster's
    by_site,   ///< the same, across the folders that its program spreads them over
    beside,    ///< it tells more about the clusters of its site
};

/// Further files that a file asks for.
struct Inclusion {
    std::string pattern; ///< a path, with wildcards only in its last part
    unsigned line = 0;   ///< 0 if it is only the custom, so that nothing is amiss without them
};

struct Recognition {
    Grouping grouping = Grouping::foreign;
    std::string_view format;
    bool is_bystander =
        false; ///< it can have no bearing on a finding, so a fault in it is not ours to report
    bool takes_surroundings = true;
    std::vector<Inclusion> inclusions;
};

/// Asks for more evidence than `read_cluster` does, since a folder holds all sorts of text.
Recognition recognise(const Source& source);

/// For a file that is not read: why not, if it looks like a cluster's configuration. Else empty.
std::string why_skipped(const Source& source);

struct ReadOptions {
    /// The agents, as ocf:PROVIDER:TYPE, that a bare type may mean.
    std::function<std::vector<std::string>()> known_agents;
    /// The cluster's nodes, for a configuration that does not list them all.
    std::vector<std::string> nodes;
    /// Of the variables that a script or a playbook takes from outside.
    TextMap<std::string> values;
    Versions versions;
    /// Whether this agent's metadata lists promote and demote.
    std::function<bool(const std::string&)> can_promote;
};

/// Reads the sources, in order, as one cluster. Each one's format is told from its content. The result
/// points into them. Throws InputError.
Cluster read_cluster(std::span<const Source* const> sources, const ReadOptions& options);

} // namespace ocfkit::config
