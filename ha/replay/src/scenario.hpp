#pragma once

// The files of one scenario.

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha::replay {

inline constexpr double mebibyte = 1024.0 * 1024;
inline constexpr double gibibyte = 1024 * mebibyte;

struct Guest {
    std::string owner;
    Requested requested = Requested::disabled;
    bool failback = true;
    int max_restart = 1;
    int max_relocate = 1;
    Capacity size{4, 4 * gibibyte};
    Capacity use{2, 2 * gibibyte};
    std::string lock;
    bool is_deleted = false;
};

/// Only a virtual machine moves live by itself.
inline bool is_vm(std::string_view id) {
    return id.starts_with("vm:");
}

struct Hardware {
    bool has_power = false;
    bool has_network = false;
    Capacity capacity; ///< zero if it is not given
};

struct Order {
    std::string text;
    Span span;
};

struct Scenario {
    std::vector<std::unique_ptr<Source>> sources; ///< which the spans point into
    ByName<Hardware> hardware;
    ByName<Guest> guests;
    ByName<Guest> spares; ///< only the figures, of guests that a command may add
    ManagerStatus manager_status;
    std::string master;
    Scheduling scheduling;
    ShutdownPolicy shutdown_policy = ShutdownPolicy::conditional;
    std::vector<AffinityRule> rules;
    std::vector<std::string> warnings;
    std::vector<std::vector<Order>> batches;
};

// These throw InputError.
Scenario read_scenario(const std::string& folder);
void check_guest_id(std::string_view id, Span where);
Requested requested_from(std::string_view word, Span where);
double figure_from(std::string_view word, Span where);
int count_from(std::string_view word, Span where);

} // namespace ocfkit::ha::replay
