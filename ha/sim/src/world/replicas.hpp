#pragma once

// The data of promotable services. A promoted copy writes all the time, and a copy that runs and is connected
// has each write at once. A resource whose profile has a test also has a fence-peer handler.

#include "scenario/scenario.hpp"
#include "world/agenda.hpp"
#include "world/truth.hpp"

namespace ocfkit::ha::sim {

class World;

class Replicas {
public:
    explicit Replicas(World& world) : world_(world) {}

    /// After anything has happened.
    void replicate();
    /// Whether the step was one of `disconnect` and `reconnect`. It also notes what an operator forces.
    bool take(const Phrase& phrase);
    void end_faults() { cut_.clear(); }
    [[nodiscard]] bool has_faults() const { return !cut_.empty(); }
    [[nodiscard]] SyncFinding test(const Host& host, const std::string& service) const;

    /// Throws Failure if a copy that lacks writes is promoted, and nobody has forced that.
    void check(const Host& host, const RunAgent& action) const;
    /// Whether the store says that the copy is behind.
    [[nodiscard]] bool is_held_back(const Host& host, const std::string& service) const;
    /// In a settled cluster: a copy that is held back although it runs beside the promoted one.
    [[nodiscard]] std::optional<Failure> find_shortfall() const;

private:
    struct Data {
        const DeployedService* service = nullptr;
        std::string test_name; ///< empty if it has no handler
        bool is_tested = false;
        std::set<std::string> lacking; ///< the nodes that lack writes
    };

    void follow_configuration();
    [[nodiscard]] bool is_forced_source(const Host& host, const Data& data) const;
    void replicate(Data& data);
    [[nodiscard]] bool has_copy(const Host& host, const Data& data) const;
    [[nodiscard]] bool are_connected(const Host& one, const Host& other, const Data& data) const;
    [[nodiscard]] bool is_cut(const Host& host, const Data& data) const;
    bool may_write_alone(const Host& host, const Data& data);

    World& world_;
    const Deployment* deployment_ = nullptr;
    ByName<Data> data_;
    std::set<std::pair<std::string, std::string>> cut_; ///< service and node
    std::set<std::string> forced_;                      ///< nodes
};

} // namespace ocfkit::ha::sim
