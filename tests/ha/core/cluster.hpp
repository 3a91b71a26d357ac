#pragma once

// A master, and nodes that do at once what its manager status asks.

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/manager.hpp>

#include <algorithm>
#include <doctest/doctest.h>

namespace ocfkit::ha::test {

using Kind = DeployedService::Kind;
using RuleKind = AffinityRule::Kind;

inline std::vector<std::string> words(std::string_view text) {
    const auto pieces = split(text);
    return {pieces.begin(), pieces.end()};
}

struct Cluster {
    Deployment deployment;
    SchedulerInput input{&deployment, 1};
    ManagerStatus manager_status;
    MasterMemory memory;
    ByName<Report> reports;
    ByName<Result> failures;    ///< by "SERVICE@NODE": what its start or stop gives
    std::set<std::string> slow; ///< nodes whose report stands still
    std::string log;
    std::vector<std::string> fenced;
    ByName<std::string> paths;
    int commands = 0;

    explicit Cluster(std::string_view services, std::string_view nodes = "n1 n2 n3") {
        for (const auto& name : words(nodes)) {
            deployment.nodes.push_back({name});
            input.nodes[name] = {.is_member = true, .report_is_current = true};
            reports[name].configuration = 1;
        }
        for (const auto& name : words(services))
            add(name, name);
    }

    DeployedService& add(const std::string& name, const std::string& identity_key) {
        deployment.resources.push_back({.id = name + ".r", .service = name, .identity_keys = {identity_key}});
        return deployment.services[name] = {
                   .name = name, .resources = {deployment.resources.size() - 1}, .digest = identity_key};
    }

    DeployedService& operator[](const std::string& name) { return deployment.services.at(name); }

    /// Nodes are written "n1:2 n2".
    void rule(RuleKind kind, std::string_view services, std::string_view nodes = "", bool strict = false) {
        auto& added = deployment.rules.emplace_back(AffinityRule{kind, "r", words(services), {}, strict});
        for (const auto& node : words(nodes))
            added.nodes.push_back({node.substr(0, 2), node.size() > 2 ? node.back() - '0' : 0});
        deployment.affinities = resolve_affinities(deployment.rules, deployment.nodes.size());
    }

    ServiceReport& on(const std::string& node, const std::string& service) {
        return reports.at(node).services[service];
    }

    void silence(const std::string& node, bool is_down) {
        auto& facts = input.nodes.at(node);
        facts.is_member = false;
        facts.is_overdue = true;
        facts.is_down = is_down;
    }

    void revive(const std::string& node) {
        input.nodes.at(node) = {.is_member = true, .report_is_current = true};
        reports.at(node) = {};
    }

    Round round() {
        for (auto& [name, facts] : input.nodes)
            facts.report = std::make_shared<const Report>(reports.at(name));
        auto next = run_round(manager_status, input, memory);
        manager_status = next.manager_status;
        for (const auto& entry : next.log_entries)
            log += entry.service + ": " + entry.text + "\n";
        fenced.insert(fenced.end(), next.fenced.begin(), next.fenced.end());
        for (const auto& [name, record] : manager_status.services)
            if (auto& path = paths[name]; !path.ends_with(record.node))
                path += (path.empty() ? "" : " ") + record.node;
        return next;
    }

    void carry_out(const std::string& node, const std::string& name, const ServiceStatusRecord& record) {
        auto& report = on(node, name);
        const auto failure = failures.find(name + "@" + node);
        const auto fault = failure == failures.end() ? Result::success : failure->second;
        report.uid = record.uid;
        switch (record.state) {
        case ServiceState::started:
            report.result = record.definition.empty() ? Result::none : fault;
            report.is_active = report.result == Result::success || report.result == Result::stuck;
            break;
        case ServiceState::request_start_balance:
            report.result = report.is_active ? Result::ignored : Result::success;
            break;
        case ServiceState::request_stop:
        case ServiceState::stopped:
        case ServiceState::migrate:
        case ServiceState::relocate:
            report.is_active = fault == Result::stuck;
            report.result = report.is_active ? Result::stuck : Result::success;
            break;
        default: report.result = Result::none;
        }
    }

    void work() {
        const auto works = [&](const std::string& node) {
            return !node.empty() && input.nodes.at(node).is_member && !slow.contains(node);
        };
        for (auto& [name, report] : reports)
            if (works(name))
                report.configuration = input.configuration;
        for (const auto& [name, reprobe] : manager_status.reprobes)
            for (const auto& node : reprobe.nodes)
                if (works(node) && reprobe.uid != 0) {
                    on(node, name).uid = reprobe.uid;
                    on(node, name).result = Result::success;
                }
        for (const auto& [name, record] : manager_status.services) {
            if (works(record.node))
                carry_out(record.node, name, record);
            if (works(record.sweep_node) && record.sweep_node != record.node)
                on(record.sweep_node, name) = {record.uid, Result::success};
        }
    }

    /// Until a round has nothing to say, which it must within a few.
    void settle() {
        for (int rounds = 0; rounds < 40; ++rounds) {
            const auto before = std::pair(manager_status, reports);
            const bool is_quiet = round().log_entries.empty();
            work();
            if (is_quiet && before == std::pair(manager_status, reports))
                return;
        }
        FAIL("it never settles:\n" << log);
    }

    /// One round. The answer must be the one that was foretold.
    std::string order(Command command) {
        command.id = std::to_string(1000 + ++commands);
        const auto foretold = judge_command(manager_status, input, command);
        input.commands = {command};
        round();
        input.commands.clear();
        const auto& answer = manager_status.answers.back();
        CHECK(answer == foretold);
        return (answer.accepted ? "accepted: " : "refused: ") + join(answer.lines, "; ");
    }

    std::string move(const std::string& service, const std::string& node) {
        return order({.kind = Command::Kind::migrate, .service = service, .node = node});
    }

    std::string request(const std::string& service, Requested requested) {
        return order({.kind = Command::Kind::request, .service = service, .requested = requested});
    }

    /// Each record as NAME@NODE, with its state unless it is started; and each hold as NAME!CAUSE.
    [[nodiscard]] std::string picture() const {
        std::vector<std::string> parts;
        for (const auto& [name, record] : manager_status.services)
            parts.push_back(
                name + "@" + record.node +
                (record.state == ServiceState::started ? "" : ":" + std::string(name_of(record.state))));
        for (const auto& [name, hold] : manager_status.holds)
            parts.push_back(name + "!" + std::string(name_of(hold.cause)));
        return join(parts, " ");
    }

    /// Each node, with its obstacle if it has one.
    [[nodiscard]] std::string obstacles(const std::string& service) const {
        std::vector<std::string> parts;
        for (const auto& [node, obstacle] : obstacles_for(manager_status, input, service))
            parts.push_back(obstacle ? node + ": " + describe(*obstacle) : node);
        return join(parts, "; ");
    }

    std::string settled() {
        settle();
        return picture();
    }
};

inline bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

} // namespace ocfkit::ha::test
