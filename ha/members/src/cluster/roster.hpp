#pragma once

// Who belongs to the cluster, and who may join it. It is one key in etcd.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ocfkit::ha::members {

struct Member {
    std::string name;
    std::string address;
    bool is_witness = false;
    std::string host; ///< the fingerprint of its claim

    bool operator==(const Member&) const = default;
};

struct IssuedToken {
    std::string digest;   ///< the fingerprint of its secret
    std::int64_t end = 0; ///< milliseconds since 1970
    std::string host;     ///< that has used it, and may repeat its join

    bool operator==(const IssuedToken&) const = default;
};

struct Roster {
    std::int64_t era = 0;        ///< each recovery begins a later one, and any earlier etcd must end
    std::vector<Member> members; ///< oldest first
    std::vector<IssuedToken> tokens;

    [[nodiscard]] const Member* named(std::string_view name) const;
    [[nodiscard]] const Member* at(std::string_view address) const;
    [[nodiscard]] bool has(const Member& member) const;
    bool operator==(const Roster&) const = default;
};

/// As the configuration allows for a node.
bool is_name(std::string_view text);

std::string encode(const Roster& roster);
/// Throws InputError.
Roster decode_roster(std::string_view text, const std::string& origin);

} // namespace ocfkit::ha::members
