// [cluster] and [node.NAME].
#include "tables.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::services {
namespace {

using namespace std::chrono_literals;

constexpr int most_hold_rounds = 10'000;

void read_node_list(const Tree& cluster, Reading& reading) {
    for (const auto& name : texts_of(cluster, "nodes")) {
        check_name(name.text, name.span, "a node", "-.");
        reading.draft.add_node({.name = name.text}, {}, name.span);
        reading.file.nodes.push_back({name.text});
        if (reading.draft.cluster.nodes.size() != reading.file.nodes.size())
            throw InputError(name.span, fmt::format("the node '{}' is listed twice", name.text));
    }
    if (const auto* list = cluster.find("nodes"); list != nullptr && list->children.empty())
        refuse(*list, "a list of at least one node; without it, this host is the one node");
    std::ranges::sort(reading.file.nodes, {}, &NodeSettings::name);
}

void read_scheduling(const Tree& cluster, Reading& reading) {
    auto& scheduling = reading.file.scheduling;
    read_choice(cluster, "scheduler", "basic static dynamic", scheduling.load);
    read_flag(cluster, "rebalance_on_start", scheduling.rebalance_on_start);
    read_flag(cluster, "auto_rebalance", scheduling.auto_rebalance);
    read_number(cluster, "rebalance_threshold", 1, scheduling.threshold);
    read_number(cluster, "rebalance_margin", 1, scheduling.margin);
    read_count(cluster, "rebalance_hold_rounds", 0, most_hold_rounds, scheduling.hold_rounds);
    read_choice(cluster, "rebalance_method", "bruteforce topsis", scheduling.method);
    if (scheduling.auto_rebalance && scheduling.load == Scheduling::Load::basic)
        reading.draft.note({ParseIssue::Kind::value,
                            "auto_rebalance has no effect with the basic scheduler",
                            {},
                            cluster.required("auto_rebalance").key_span,
                            "no service is moved to even out the load",
                            R"(set scheduler = "static" or "dynamic")",
                            false});
}

void read_capacity(const Tree& table, NodeSettings& node) {
    if (table.find("cpu") == nullptr && table.find("memory") == nullptr)
        return;
    auto& capacity = node.capacity.emplace();
    read_number(table, "cpu", most_cores, capacity.cpu);
    read_size(table, "memory", capacity.memory);
    if (capacity.cpu <= 0 || capacity.memory <= 0)
        throw InputError(table.key_span,
                         fmt::format("give node {} both 'cpu' and 'memory', above 0, or neither", table.key));
}

void read_fencing(const Tree& table, NodeSettings& node) {
    if (const auto* agent = table.find("fence_agent")) {
        const std::string_view program = node.fence_agent = agent->as_text();
        if (!(program.starts_with('/') ? program.find('\0') == std::string_view::npos
                                       : is_name(program, "-.")))
            refuse(*agent, R"(a program's name, such as "fence_ipmilan", or its absolute path)");
    }
    if (const auto* timeout = table.find("fence_agent_timeout")) {
        if (node.fence_agent.empty())
            throw InputError(timeout->key_span,
                             fmt::format("node {} has a fence_agent_timeout, but no fence_agent", table.key));
        node.fence_agent_timeout = duration_of(*timeout, 1s, 1h);
    }
    for (auto& option : settings_of(table, "fence_options")) {
        if (node.fence_agent.empty())
            throw InputError(option.span,
                             fmt::format("node {} has fence_options, but no fence_agent", table.key));
        // A fence agent reads one option from each line.
        if (option.value.find_first_of("\r\n") != std::string::npos)
            throw InputError(option.span, fmt::format("'{}' must be one line", option.name));
        node.fence_options.emplace(std::move(option.name), std::move(option.value));
    }
    const auto secrets = secrets_of(table, "fence_secrets", "fence_options");
    if (!secrets.empty() && node.fence_agent.empty())
        throw InputError(secrets.front().span,
                         fmt::format("node {} has fence_secrets, but no fence_agent", table.key));
    node.fence_secrets = by_name(secrets);
}

void read_attributes(const Tree& table, NodeSettings& node) {
    for (auto& attribute : settings_of(table, "attributes")) {
        if (has_control_character(attribute.value))
            throw InputError(attribute.span, fmt::format("'{}' must be one line, without control characters",
                                                         attribute.name));
        node.attributes.emplace(std::move(attribute.name), std::move(attribute.value));
    }
}

} // namespace

void read_cluster_table(const Tree& root, Reading& reading) {
    auto& file = reading.file;
    if (const auto* cluster = root.find("cluster")) {
        cluster->allow_only("nodes fence_timeout fence_after fence_on_failed_stop shutdown_policy scheduler "
                            "rebalance_on_start auto_rebalance rebalance_threshold rebalance_margin "
                            "rebalance_hold_rounds rebalance_method");
        read_node_list(*cluster, reading);
        if (const auto* timeout = cluster->find("fence_timeout"))
            file.fence_timeout = duration_of(*timeout, 3s, 1h);
        if (const auto* silence = cluster->find("fence_after"))
            file.fence_after = duration_of(*silence, 2s, 1h);
        read_flag(*cluster, "fence_on_failed_stop", file.fence_on_failed_stop);
        read_choice(*cluster, "shutdown_policy", "conditional freeze failover migrate", file.shutdown_policy);
        read_scheduling(*cluster, reading);
    }
    if (file.nodes.empty())
        reading.draft.add_node({.name = "this host"}, {}, root.span);
}

void read_node_tables(const Tree& root, Reading& reading) {
    for (const auto& table : entries_of(root, "node")) {
        table.allow_only("cpu memory fence_agent fence_agent_timeout fence_options fence_secrets attributes");
        NodeSettings node{table.key};
        read_capacity(table, node);
        read_fencing(table, node);
        read_attributes(table, node);
        if (const auto* agent = table.find("fence_agent"))
            reading.file.fence_agent_spans[node.name] = agent->span;
        if (auto* listed = reading.node_named("a [node] table", {table.key, table.key_span}))
            *listed = std::move(node);
    }
}

} // namespace ocfkit::config::services
