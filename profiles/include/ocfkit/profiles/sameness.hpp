#pragma once

// What "the same instance" means. The runner's locks and the duplicate rule both ask here.

#include <ocfkit/profiles/instance.hpp>

#include <functional>

namespace ocfkit::profiles {

/// Further names of a path or device, from what only the caller can see. The last is the truest.
using Resolver = std::function<std::vector<std::string>(const Item&)>;

/// "mount-point /srv/data". Keys can mean the same instance only if this is equal.
std::string key_text(const Key& key, const Resolver& resolve = {});

enum class Sameness : std::uint8_t { distinct, same, same_unless_on_one_node };

/// Judges two keys whose text is equal.
Sameness compare(const Key& left, const Key& right);

struct LockKey {
    std::string text;
    bool subtree = false; ///< it also covers the keys that extend it with "/..."
    bool shared = false;  ///< two shared keys never conflict

    auto operator<=>(const LockKey&) const = default;
};

/// A key for every name of every identity and exclusion. Instances that are the same have conflicting keys.
std::vector<LockKey> lock_keys(const Instance& instance, const Resolver& resolve = {});
bool conflict(const LockKey& left, const LockKey& right);

/// A name that every call about the same instance arrives at.
std::string default_instance_name(const Agent& agent, std::span<const Argument> arguments,
                                  const Resolver& resolve = {});

} // namespace ocfkit::profiles
