#pragma once

// What the commands need of the store's content and of this host's daemon.

#include "cluster/etcd.hpp"

#include <ocfkit/ha/client/client.hpp>
#include <ocfkit/ha/members.hpp>

namespace ocfkit::ha::members {

class Services {
public:
    Services(const OwnDaemon& daemon, Say say);

    client::Client& cluster() { return cluster_; }
    [[nodiscard]] const Validator& validator() const { return validator_; }
    /// In the daemon's state folder.
    [[nodiscard]] std::string state_file(std::string_view name) const;
    [[nodiscard]] bool has_lone_store() const { return exists(state_file("store.db")); }
    [[nodiscard]] StoreSettings lone_store() const { return {state_folder_}; }
    void remove_lone_store() const;

    /// By the store, and never by the daemons' word, which they give during an outage.
    client::ClusterStatus status();
    /// The text in force.
    std::string configuration();
    /// Applies what the edit makes of it, with all the checks of `apply`. Throws Refused.
    void edit(const std::string& origin, const std::function<std::string(const std::string&)>& change,
              bool is_dry_run = false);
    /// Says its findings, and throws Refused, if it has a refusal.
    void demand_success(const client::ApplyResult& result) const;

    /// Refuses if its etcd, its keeper or its daemon is heard.
    void check_dead(const Survey& survey, const Member& member);
    /// Refuses a daemon that has an etcd of its own, or that cannot be ended without harm.
    void check_daemon() const;
    /// Makes the daemon and the commands use the private etcd. Returns whether that has changed anything.
    bool direct_to_cluster(const Self& self);
    /// Does that, and waits until the daemon takes part.
    void start_daemon(const Self& self);
    /// Removes what would tie a later daemon to this cluster, and with `all` to its configuration too.
    void forget_cluster(bool all) const;

private:
    void await_daemon(const std::string& node);

    const OwnDaemon& daemon_;
    Say say_;
    std::string state_folder_;
    Validator validator_;
    client::Client cluster_;
};

template <class Value>
Value or_refuse(std::variant<Value, client::Refusal> answer) {
    if (const auto* refusal = std::get_if<client::Refusal>(&answer))
        throw Refused(refusal->text, refusal->remedy);
    return std::get<Value>(std::move(answer));
}

} // namespace ocfkit::ha::members
