#pragma once

#include "draft.hpp"
#include "values.hpp"

#include <ocfkit/config/service_file.hpp>

namespace ocfkit::config::services {

inline constexpr double most_cores = 100'000;
inline constexpr int most_tries = 1000;

/// One file while it is being read.
struct Reading {
    Draft& draft;
    ServiceFile file;

    /// "USER names 'NAME', and there is no such WHAT". `known` is asked only for the first few of these,
    /// since each suggestion compares a name with all others.
    void note_unknown(const std::string& user, const Reference& name, std::string_view what,
                      const std::function<std::vector<std::string>()>& known);
    /// These note a name that stands for nothing.
    std::optional<std::size_t> service_named(const std::string& user, const Reference& name);
    NodeSettings* node_named(const std::string& user, const Reference& name);
};

// In the order in which they are called:
void read_cluster_table(const Tree& root, Reading& reading);
void read_node_tables(const Tree& root, Reading& reading);
void read_service_tables(const Tree& root, Reading& reading);
void read_rule_tables(const Tree& root, Reading& reading);
void read_alert_tables(const Tree& root, Reading& reading);

/// Adds a service's resources to the group that was added last.
void read_resource_tables(const Tree& service, Reading& reading);

} // namespace ocfkit::config::services
