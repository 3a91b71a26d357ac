#pragma once

#include "entries.hpp"

namespace ocfkit::config::pcs_config {

/// Reads a listing's entries, one section after another.
class Reader {
public:
    Reader(std::span<const Entry> entries, Draft& draft)
        : rest_(entries), draft_(draft), cluster_(draft.cluster) {}

    void run();

private:
    // sections.cpp: the cluster as a whole
    /// The next entry, unless the section has ended.
    [[nodiscard]] const Entry* peek() const;
    [[nodiscard]] bool at(std::string_view label) const {
        return peek() != nullptr && peek()->label == label;
    }
    const Entry& take();
    void pass_over(const Entry& entry);
    void read_section(const Entry& heading);
    void read_nodes(const Entry& heading);
    void read_node_attributes();
    void read_levels();
    void read_values(SettingSets& sets, int score);
    void read_tags();
    void read_quorum(const Entry& heading);

    // alerts.cpp
    void read_alerts();

    // resources.cpp
    void read_resource(std::optional<ResourceId> parent);
    ResourceId define(const Entry& entry, std::span<const Word> words);
    void read_detail(ResourceId id, std::vector<Setting>& bundle_options);
    SettingSet read_set(const Entry& entry);
    void read_operations(const Entry& entry, Resource& resource);

    // constraints.cpp
    void read_constraint();
    void read_order(const Entry& entry, std::span<const Word> words);
    void read_colocation(const Entry& entry, std::span<const Word> words);
    void read_ticket(const Entry& entry, std::span<const Word> words);
    void read_sets_in_line(const Entry& entry, std::span<const Word> words);
    void read_sets_in_block(const Entry& entry, std::span<const Word> words);
    void add_with_sets(Constraint constraint, std::vector<Setting> options);
    void read_lifetime(Constraint& constraint);

    // locations.cpp
    void read_location(const Entry& entry, std::span<const Word> words);
    void read_locations_of(const Entry& owner, std::span<const Word> name);
    /// Adds it, with the rules that follow.
    void add_location(Location location, Preference preference, std::vector<Setting> options);
    Rule read_rule(int depth = 0);
    Rule read_condition(const Entry& entry);

    std::span<const Entry> rest_;
    Draft& draft_;
    Cluster& cluster_;
    Section section_ = Section::resources;
    const Entry* last_passed_ = nullptr;
    std::vector<std::string> corosync_nodes_;
};

} // namespace ocfkit::config::pcs_config
