#pragma once

// A client's hold on the store, and what it can tell of the daemons behind it.

#include "ha/arguments.hpp"

#include <ocfkit/ha/stored_format.hpp>
#include <ocfkit/ha/timing.hpp>
#include <ocfkit/ha/validation.hpp>

namespace ocfkit::cli {

using Clock = std::chrono::steady_clock;

/// The store at one moment.
struct ClusterSnapshot {
    ha::View view; ///< it has a manager status; and the stored configuration, if that is valid on this host
    ha::StoredConfiguration stored;           ///< version 0 if there is none
    std::set<std::string, std::less<>> heard; ///< the nodes whose daemons are known to run
    bool is_alone = false;
    bool is_locked = false; ///< the lone node has a daemon, though perhaps without a session

    [[nodiscard]] const ha::ManagerStatus& manager_status() const { return *view.manager_status.value; }
    [[nodiscard]] const Deployment* deployment() const;
    [[nodiscard]] ha::Timing timing() const;
    /// Empty unless its daemon is heard.
    [[nodiscard]] std::string master() const;
    /// Nothing unless it comes from a daemon that is heard.
    [[nodiscard]] const ha::Report* current_report(std::string_view node) const;
    [[nodiscard]] std::vector<std::string> node_names() const;
    [[nodiscard]] std::vector<std::string> service_names() const;
};

/// All members throw StoreError.
class Connection {
public:
    explicit Connection(const ha::DaemonSettings& settings);

    const ClusterSnapshot& read();
    /// Also takes the time to learn which daemons run: on etcd, until each has sent a heartbeat.
    const ClusterSnapshot& listen();
    /// Returns when the store may have changed since the last read, and in any case soon.
    void pause();
    ha::Store::Receipt commit(const ha::Transaction& transaction);

    [[nodiscard]] const ClusterSnapshot& snapshot() const { return snapshot_; }
    [[nodiscard]] std::vector<ha::HistoryEvent> history() const { return ha::history_in(entries_); }

private:
    struct Pulse {
        ha::Revision revision = 0;
        std::optional<Clock::time_point> changed;
    };

    void validate_stored();
    void take_pulses();
    [[nodiscard]] Milliseconds patience() const;
    [[nodiscard]] bool has_heard_all() const;

    ha::StoreSettings settings_;
    ha::Validator validator_;
    std::unique_ptr<ha::Store> store_;
    ha::Store::Snapshot entries_;
    ha::ViewDecoder decoder_;
    ha::Validation validation_;
    ByName<Pulse> pulses_;
    ClusterSnapshot snapshot_;
};

template <class Value>
const Value* find_in(const ByName<Value>& entries, std::string_view name) {
    const auto found = entries.find(name);
    return found == entries.end() ? nullptr : &found->second;
}

/// Why a name is none of the known ones. Empty if it is one.
std::string unknown_name(std::string_view kind, const std::string& name,
                         const std::vector<std::string>& known);

} // namespace ocfkit::cli
