#pragma once

// One round of Proxmox's manager.

#include "proxmox/cluster.hpp"

namespace ocfkit::ha::replay::proxmox {

/// A guest that is configured, or has a record.
struct Service {
    std::string id;
    Guest* guest = nullptr; ///< none once it is deleted
    ServiceStatusRecord* record = nullptr;
    const AffinityRule* node_rule = nullptr;
    std::vector<Service*> together; ///< without itself
    std::vector<Service*> apart;
    bool is_measured = false; ///< it ran as the round began, and its state has not changed since

    [[nodiscard]] bool is_in(ServiceState state) const { return record != nullptr && record->state == state; }
    [[nodiscard]] bool is_moving() const {
        return is_in(ServiceState::migrate) || is_in(ServiceState::relocate);
    }
    /// The target of a move that is ordered and has not begun. An ordered stop is pending without one.
    [[nodiscard]] std::string_view ordered_target() const {
        return record != nullptr && record->pending ? std::string_view(record->pending->target) : "";
    }
};

class Manager {
public:
    Manager(Cluster& cluster, const Host& host, Master& master)
        : cluster_(cluster), host_(host), master_(master), status_(master.status) {}

    /// Whether there is a status to publish. There is none while the master's own node is being fenced.
    bool run();

private:
    enum class Preference : std::uint8_t { stay, best, next };
    using Nodes = std::vector<std::string>;

    // manager.cpp: the order of a round, and the nodes
    void log(std::string_view id, std::string_view text);
    void track_nodes();
    void list_services();
    void keep_records();
    void settle(const std::vector<Service*>& services);
    void fence_nodes();
    void freeze_for_disarm();
    void forget_gone_nodes();
    [[nodiscard]] NodeState state_of(std::string_view node) const;
    void set_state(const std::string& node, NodeState state, std::string_view reason);
    Seconds silence_of(const std::string& node);

    // states.cpp: one step of one service
    void step(Service& service);
    void step_stopped(Service& service);
    void step_started(Service& service);
    void step_move(Service& service);
    void step_recovery(Service& service);
    void keep_placed(Service& service, const std::string& failure);
    void change(Service& service, ServiceState state, std::string_view reason, std::string node = {});
    bool fence_if_overdue(Service& service);
    bool take_pending(Service& service);
    [[nodiscard]] ServiceReport report_on(const Service& service) const;

    // placement.cpp
    [[nodiscard]] bool is_online(std::string_view node) const;
    [[nodiscard]] Nodes occupied_by(const Service& service) const;
    [[nodiscard]] const Service* apart_partner_on(const Service& service, std::string_view node) const;
    [[nodiscard]] Nodes candidates_for(const Service& service) const;
    [[nodiscard]] std::vector<Load> loads(bool with_starting) const;
    [[nodiscard]] std::size_t index_of(std::string_view node) const;
    [[nodiscard]] std::vector<double> scores_for(const Service& service) const;
    /// Empty if no node can take it.
    [[nodiscard]] std::string select(const Service& service, Preference preference) const;
    [[nodiscard]] std::string why_move(const Service& service, const std::string& target) const;
    [[nodiscard]] std::optional<Capacity> unit_led_by(const Service& service) const;
    void rebalance();

    // commands.cpp
    void take_commands();
    Answer obey(const Command& command);
    Answer order_move(Service& service, const std::string& target, bool live);
    Answer enter_maintenance(const std::string& node);
    Answer leave_maintenance(const std::string& node);
    Answer arm();

    Cluster& cluster_;
    const Host& host_;
    Master& master_;
    ManagerStatus& status_;
    ByName<Service> services_;
    Nodes online_; ///< as the round began
    Scheduling::Load load_model_ = Scheduling::Load::basic;
    bool has_changed_ = false;
};

} // namespace ocfkit::ha::replay::proxmox
