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

/// The keys of the second agent are those of the first, with a prefix.
FenceAgentSettings read_fence_agent(const Tree& table, const std::string& prefix) {
    FenceAgentSettings agent;
    if (const auto* program = table.find(prefix + "fence_agent")) {
        const std::string_view name = agent.program = program->as_text();
        if (!(name.starts_with('/') ? name.find('\0') == std::string_view::npos : is_name(name, "-.")))
            refuse(*program, R"(a program's name, such as "fence_ipmilan", or its absolute path)");
    }
    const auto check_has_program = [&](const Span& span, std::string_view article, std::string_view key) {
        if (agent.program.empty())
            throw InputError(span, fmt::format("node {} has {}{}{}, but no {}fence_agent", table.key, article,
                                               prefix, key, prefix));
    };
    if (const auto* timeout = table.find(prefix + "fence_agent_timeout")) {
        check_has_program(timeout->key_span, "a ", "fence_agent_timeout");
        agent.timeout = duration_of(*timeout, 1s, 1h);
    }
    for (auto& option : settings_of(table, prefix + "fence_options")) {
        check_has_program(option.span, "", "fence_options");
        // A fence agent reads one option from each line.
        if (option.value.find_first_of("\r\n") != std::string::npos)
            throw InputError(option.span, fmt::format("'{}' must be one line", option.name));
        agent.options.emplace(std::move(option.name), std::move(option.value));
    }
    const auto secrets = secrets_of(table, prefix + "fence_secrets", prefix + "fence_options");
    if (!secrets.empty())
        check_has_program(secrets.front().span, "", "fence_secrets");
    agent.secrets = by_name(secrets);
    return agent;
}

void read_fencing(const Tree& table, NodeSettings& node, Reading& reading) {
    const auto first = read_fence_agent(table, "");
    const auto second = read_fence_agent(table, "second_");
    if (const auto* key = table.find("second_fence_agent")) {
        if (first.program.empty())
            throw InputError(key->key_span,
                             fmt::format("node {} has a second_fence_agent, but no fence_agent", table.key));
        // It could take what the failed run has begun for its own success.
        if (second.program == first.program && second.options == first.options &&
            second.secrets == first.secrets)
            throw InputError(key->key_span,
                             fmt::format("the second fence agent of {} is the same as its first, which is "
                                         "tried again anyway: name another device, or drop it",
                                         table.key));
    }
    node.set_fence_agents({first, second});
    for (const char* key : {"fence_agent", "second_fence_agent"})
        if (const auto* agent = table.find(key))
            reading.file.fence_agent_spans[node.name].push_back(agent->span);
}

void check_fence_after(const Tree& cluster, Reading& reading) {
    const auto& file = reading.file;
    const auto note = [&](const std::string& cause, std::string advice) {
        reading.draft.note({ParseIssue::Kind::value,
                            "fence_after has no effect, since " + cause,
                            {},
                            cluster.required("fence_after").key_span,
                            "a takeover comes no sooner than without it",
                            std::move(advice),
                            false});
    };
    const auto anyway = file.fence_timeout * 3 / 5;
    if (std::ranges::all_of(file.nodes, [](const auto& node) { return node.fence_agent.empty(); }))
        note("no node has a fence agent", "give each node a fence_agent, or drop fence_after");
    else if (*file.fence_after >= anyway)
        note(fmt::format("a silent node is fenced after {} anyway, which is 3/5 of fence_timeout",
                         format_duration(anyway)),
             "shorten fence_after, or drop it");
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
        table.allow_only("cpu memory fence_agent fence_agent_timeout fence_options fence_secrets attributes "
                         "second_fence_agent second_fence_agent_timeout second_fence_options "
                         "second_fence_secrets");
        NodeSettings node{table.key};
        read_capacity(table, node);
        read_fencing(table, node, reading);
        read_attributes(table, node);
        if (auto* listed = reading.node_named("a [node] table", {table.key, table.key_span}))
            *listed = std::move(node);
    }
    if (reading.file.fence_after)
        check_fence_after(root.required("cluster"), reading);
}

} // namespace ocfkit::config::services
