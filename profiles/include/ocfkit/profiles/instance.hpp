#pragma once

#include <ocfkit/profiles/agent.hpp>

#include <span>

namespace ocfkit::profiles {

struct Argument {
    std::string_view name;
    std::string_view value;
};

/// One element of a value.
struct Item {
    std::string text;    ///< normalised
    std::string written; ///< a path as it was given, which only a host can resolve; else empty
    ValueType type = ValueType::string;
    std::string_view parameter; ///< the one it came from, if any

    [[nodiscard]] const std::string& as_written() const { return written.empty() ? text : written; }
};

/// One of the things that an instance is.
struct Key {
    const Identity* declared = nullptr; ///< null if the key comes from the metadata alone
    std::string kind;
    std::vector<Item> parts;
    std::string qualifier; ///< `distinct-by`, or the item that `numbers` numbered

    [[nodiscard]] Scope scope() const { return declared != nullptr ? declared->scope : Scope::node; }
};

struct Excluded {
    const Exclusion* declared = nullptr;
    std::vector<Item> parts;
};

struct Provision {
    const Provides* declared = nullptr;
    Item value;
    std::string alias_of;
};

struct Need {
    const Needs* declared = nullptr;
    Item value;
    std::string via;
};

/// A <sync-test> with its values filled in.
struct FilledSyncTest {
    struct Command {
        std::vector<std::string> words;
        bool may_fail = false;
    };

    const SyncTest* declared = nullptr;
    std::string name;
    std::vector<Command> commands;
};

/// An agent's profile applied to one set of parameters. It points into the Agent.
struct Instance {
    std::vector<Key> keys;
    std::vector<Excluded> excluded;
    std::vector<Provision> provisions;
    std::vector<Need> needs;
    std::vector<const CloneLimit*> clone_limits;
    std::vector<const CloneOption*> clone_options;
    std::vector<const Caution*> cautions;
    std::optional<FilledSyncTest> sync_test;
    bool allows_multi_primary = false;
    Stage stage = Stage::server;
};

struct Surroundings {
    std::string_view instance_name;
    bool fencing = true;
};

inline constexpr std::size_t most_items = 10'000;

/// Throws std::length_error if a value or a statement has more than `most_items` items.
Instance instantiate(const Agent& agent, std::span<const Argument> arguments,
                     const Surroundings& surroundings);

} // namespace ocfkit::profiles
