// A daemon takes a key that it does not know for an error, and then cannot use the stored configuration.

#include "new_keys.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/config/tree.hpp>

#include <array>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

struct NewKeys {
    int file_level;         ///< the first that has them
    std::string_view table; ///< its path, where * is any name
    std::string_view keys;
};

/// A key that cannot stand without another of these is left out.
constexpr std::array new_keys{
    NewKeys{2, "cluster", "fence_after"},
    NewKeys{2, "node.*", "second_fence_agent second_fence_options second_fence_secrets"},
    NewKeys{2, "service.*.resource.*", "instance"},
    NewKeys{1, "", "alert"},
    NewKeys{1, "node.*", "fence_agent_timeout fence_secrets attributes"},
    NewKeys{1, "service.*", "max_failures failure_window error_expiry after ordered multi_primary"},
    NewKeys{1, "service.*.resource.*", "secrets on_fail tolerated_failures check_level"},
    NewKeys{1, "rule.*", "require prefer dampen"}};

static_assert(new_keys.front().file_level == newest_file_level, "a new level has keys of its own");

const config::Tree* find_new_key(const config::Tree& tree, std::span<const std::string_view> path,
                                 std::string_view keys) {
    for (const auto& child : tree.children) {
        if (path.empty() && is_one_of(child.key, keys))
            return &child;
        if (!path.empty() && (path.front() == "*" || path.front() == child.key))
            if (const auto* found = find_new_key(child, path.subspan(1), keys))
                return found;
    }
    return nullptr;
}

/// A daemon that has only parked its session, or is being fenced, may come back as it was.
std::vector<std::string> nodes_below(const ClusterSnapshot& snapshot, int file_level) {
    std::vector<std::string> nodes;
    for (const auto& [node, session] : snapshot.view.sessions) {
        const auto& report = entry_of(snapshot.view.reports, node).value;
        if (report && (session.value->state != Session::State::closed || snapshot.heard.contains(node)) &&
            std::max(report->file_level, report->is_of_first_release() ? 0 : 1) < file_level)
            nodes.push_back(node);
    }
    return nodes;
}

} // namespace

std::optional<Refusal> check_new_keys(const ClusterSnapshot& snapshot, const Source& source) {
    // A lone node's daemon that has ended comes back as the program that is installed, which is this one.
    if (snapshot.is_alone && !snapshot.has_local_daemon)
        return std::nullopt;
    const auto root = config::parse_toml(source);
    for (const auto& [file_level, table, keys] : new_keys)
        if (const auto* key = find_new_key(root, split(table, "."), keys))
            if (const auto nodes = nodes_below(snapshot, file_level); !nodes.empty())
                return Refusal{
                    Refusal::Kind::old_daemon,
                    fmt::format("line {} has '{}', which the earlier release of ocf-ha on {} cannot read",
                                key->key_span.line(), key->key, enumerate(nodes)),
                    "first upgrade ocf-ha there and restart it, or leave the key out until then"};
    return std::nullopt;
}

} // namespace ocfkit::ha::client
