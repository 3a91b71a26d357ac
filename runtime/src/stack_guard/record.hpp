#pragma once

// What the stack guard keeps of a started instance. docs/reference/run-folder.md has the format.

#include <ocfkit/runtime/plan.hpp>

namespace ocfkit::runtime {

/// Its place among other instances. A *thing* is a kind and a value, such as "path /srv".
struct Footprint {
    /// One spelling of one identity.
    struct Identity {
        std::string text;
        std::string qualifier;
        bool numbered = false;
        bool operator==(const Identity&) const = default;
    };
    /// A defining value, under all its names.
    struct DefiningValue {
        std::string parameter;
        std::vector<std::string> names;
        bool operator==(const DefiningValue&) const = default;
    };
    struct Provision {
        std::string thing;
        bool when_promoted = false;
        bool covers = false; ///< it hides what was there before
        bool operator==(const Provision&) const = default;
    };
    /// A thing that one of its needs is, or lies in.
    struct Dependency {
        std::string thing;
        std::string how;     ///< "binds /srv/share"
        bool is_need = true; ///< or else only something that it provides lies there
        bool operator==(const Dependency&) const = default;
    };

    std::vector<Identity> identities;
    std::vector<DefiningValue> defining_values;
    std::vector<Provision> provisions;
    std::vector<Dependency> dependencies;

    bool operator==(const Footprint&) const = default;
};

/// It holds all that it takes to call the agent again, so a caller with other settings can do that too.
struct InstanceRecord {
    std::string id;       ///< its file's name; empty until it is stored
    bool readable = true; ///< false for a later format
    std::string boot;
    std::int64_t since = 0; ///< nanoseconds since that boot
    std::string agent;
    std::string name;
    std::string program;
    std::map<std::string, Milliseconds> timeouts; ///< by action
    Variables variables;
    std::vector<std::string> secrets;
    std::vector<std::string> shown_identity;
    std::vector<profiles::LockKey> keys;
    Footprint footprint;
    std::map<std::string, std::string> secret_files; ///< by parameter; `variables` lacks their values

    [[nodiscard]] std::string mask(std::string_view text) const { return SecretFilter(secrets).mask(text); }
    /// "fs-data (ocf:heartbeat:Filesystem, mount-point /srv)"
    [[nodiscard]] std::string title() const;
    [[nodiscard]] bool started_before(const InstanceRecord& other) const;
};

std::string format_record(const InstanceRecord& record);
/// Nothing for a text that was cut short.
std::optional<InstanceRecord> parse_record(std::string_view text);

} // namespace ocfkit::runtime
