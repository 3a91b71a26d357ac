#pragma once

#include "stack_guard/record.hpp"

#include <ocfkit/base/descriptor.hpp>

namespace ocfkit::runtime {

/// The records in a run folder, and their index. A record never changes. It is complete before the index
/// names it and stays until the index no longer does, so a runner may be killed at any step.
/// Whoever adds or removes one holds its keys. All members throw a Refusal.
class InstanceRegistry {
public:
    explicit InstanceRegistry(const std::string& run_folder);

    /// Gives the record its id.
    void add(InstanceRecord& record) const;
    /// Completes the index of a record whose runner was killed half-way.
    void index(const InstanceRecord& record) const;
    void remove(const InstanceRecord& record) const;

    [[nodiscard]] std::optional<InstanceRecord> read(const std::string& id) const;
    [[nodiscard]] std::vector<InstanceRecord> all() const;
    /// Those that have one of its identities, by text.
    [[nodiscard]] std::vector<InstanceRecord> with_same_identity(const Footprint& footprint) const;
    /// Those that have a dependency on a thing.
    [[nodiscard]] std::vector<InstanceRecord> on(const std::string& thing) const;
    [[nodiscard]] std::string path_of(const InstanceRecord& record) const { return path_ + "/" + record.id; }

private:
    [[nodiscard]] std::vector<InstanceRecord> listed_in(const std::set<std::string>& lists) const;
    [[noreturn]] void fail(std::string_view doing) const;

    std::string path_;
    Descriptor folder_;
};

} // namespace ocfkit::runtime
