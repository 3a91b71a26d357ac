#include "scenario.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/config/json.hpp>
#include <ocfkit/config/read.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace ocfkit::ha::replay {
namespace {

using config::Tree;

constexpr std::size_t largest_file = 1U << 20U;
/// Each node takes two seconds of a round of twenty.
constexpr std::size_t most_nodes = 10;
constexpr int largest_count = 1'000'000;

/// The value whose place in the space-separated `names` the word has.
template <class Enum>
Enum choose(std::string_view word, std::string_view names, Span where) {
    const auto known = split(names);
    const auto found = std::ranges::find(known, word);
    if (found == known.end())
        throw InputError(where, fmt::format("'{}' is not one of: {}", printable(word), names));
    return static_cast<Enum>(found - known.begin());
}

template <class Enum>
Enum choose(const Tree& value, std::string_view names) {
    return choose<Enum>(value.as_text(), names, value.span);
}

bool flag_from(const Tree& value) {
    return value.text == "true" || (value.text != "false" && choose<bool>(value, "0 1"));
}

double figure_in(const Tree& table, std::string_view key, double otherwise) {
    const auto* value = table.find(key);
    return value != nullptr ? figure_from(value->as_text(), value->span) : otherwise;
}

int count_in(const Tree& table, std::string_view key, int otherwise) {
    const auto* value = table.find(key);
    return value != nullptr ? count_from(value->as_text(), value->span) : otherwise;
}

bool flag_in(const Tree& table, std::string_view key, bool otherwise) {
    const auto* value = table.find(key);
    return value != nullptr ? flag_from(*value) : otherwise;
}

/// Newer releases write a percentage.
double fraction_in(const Tree& table, std::string_view key, double otherwise) {
    const auto value = figure_in(table, key, otherwise);
    return value > 1 ? value / 100 : value;
}

bool is_name(std::string_view word) {
    return !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    });
}

std::string checked_name(const std::string& word, Span where) {
    if (!is_name(word))
        throw InputError(where, fmt::format("'{}' is not a name", printable(word)));
    return word;
}

std::string name_from(const Tree& value) {
    return checked_name(value.as_text(), value.span);
}

/// Whether each group lets its services fail back. The reader of rules has no use for that.
ByName<bool> failback_by_group(const Source& groups) {
    ByName<bool> failback;
    bool* current = nullptr;
    for (const auto line : split(groups.text(), "\n")) {
        const auto words = split(line, " \t\r:");
        if (words.size() == 2 && line.starts_with("group:"))
            current = &(failback[std::string(words[1])] = true);
        else if (current != nullptr && !words.empty() && words[0] == "nofailback")
            *current = words.back() == "0";
    }
    return failback;
}

bool has_content(const Source& source) {
    return std::ranges::any_of(split(source.text(), "\n"), [](std::string_view line) {
        return !trim(line).empty() && !trim(line).starts_with('#');
    });
}

class Reader {
public:
    explicit Reader(std::string folder) : folder_(std::move(folder)) {}

    Scenario read() && {
        if (!is_folder(folder_))
            throw InputError(folder_, 0, "it is not a folder");
        read_hardware(json("hardware_status"));
        const auto services = json("service_config");
        for (const auto& entry : services.as_table())
            read_guest(entry);
        read_figures("static_service_stats", &Guest::size, "maxcpu", "maxmem");
        read_figures("dynamic_service_stats", &Guest::use, "cpu", "mem");
        if (has("manager_status"))
            read_manager_status(json("manager_status"));
        if (has("datacenter.cfg"))
            read_settings(json("datacenter.cfg"));
        read_rules();
        const auto batches = json("cmdlist");
        for (const auto& batch : batches.as_list()) {
            auto& orders = scenario_.batches.emplace_back();
            for (const auto& order : batch.as_list())
                orders.push_back({order.as_text(), order.span});
        }
        return std::move(scenario_);
    }

private:
    [[nodiscard]] bool has(const std::string& name) const { return !real_path(folder_ + "/" + name).empty(); }

    const Source& keep(std::string name, std::string text) {
        return *scenario_.sources.emplace_back(schema::decode(std::move(name), std::move(text)));
    }

    const Source& load(const std::string& name) {
        const auto path = folder_ + "/" + name;
        return keep(path, read_file(path, largest_file));
    }

    Tree json(const std::string& name) { return config::parse_json(load(name)); }

    void read_hardware(const Tree& nodes) {
        if (nodes.as_table().size() > most_nodes)
            throw InputError(nodes.span, fmt::format("more than the limit of {} nodes", most_nodes));
        for (const auto& node : nodes.as_table())
            scenario_.hardware[checked_name(node.key, node.key_span)] = {
                choose<bool>(node.required("power"), "off on"),
                choose<bool>(node.required("network"), "off on"),
                {figure_in(node, "maxcpu", 0), figure_in(node, "maxmem", 0)}};
    }

    void read_guest(const Tree& entry) {
        check_guest_id(entry.key, entry.key_span);
        auto& guest = scenario_.guests[entry.key];
        guest.owner = name_from(entry.required("node"));
        if (const auto* state = entry.find("state"))
            guest.requested = requested_from(state->as_text(), state->span);
        guest.failback = flag_in(entry, "failback", true);
        guest.max_restart = count_in(entry, "max_restart", 1);
        guest.max_relocate = count_in(entry, "max_relocate", 1);
        if (const auto* group = entry.find("group"))
            group_of_[entry.key] = name_from(*group);
    }

    void read_figures(const std::string& file, Capacity Guest::* which, std::string_view cpu,
                      std::string_view memory) {
        if (!has(file))
            return;
        const auto all = json(file);
        for (const auto& entry : all.as_table()) {
            auto& figures =
                (scenario_.guests.contains(entry.key) ? scenario_.guests : scenario_.spares)[entry.key].*
                which;
            figures = {figure_in(entry, cpu, figures.cpu), figure_in(entry, memory, figures.memory)};
        }
    }

    void read_record(const Tree& entry) {
        check_guest_id(entry.key, entry.key_span);
        auto& record = scenario_.manager_status.services[entry.key];
        record.state = choose<ServiceState>(
            entry.required("state"), "request_start request_start_balance started request_stop stopped "
                                     "migrate relocate fence recovery freeze error");
        record.node = name_from(entry.required("node"));
        record.uid = ++scenario_.manager_status.last_uid;
        record.running = flag_in(entry, "running", false);
        if (is_one_of(name_of(record.state), "request_start_balance migrate relocate"))
            record.target = name_from(entry.required("target"));
    }

    void read_manager_status(const Tree& status) {
        if (const auto* master = status.find("master_node"))
            scenario_.master = name_from(*master);
        if (const auto* nodes = status.find("node_status"))
            for (const auto& node : nodes->as_table())
                scenario_.manager_status.nodes[checked_name(node.key, node.key_span)] =
                    choose<NodeState>(node, "unknown online maintenance fence gone");
        if (const auto* records = status.find("service_status"))
            for (const auto& entry : records->as_table())
                read_record(entry);
    }

    void read_settings(const Tree& settings) {
        if (const auto* ha = settings.find("ha"))
            if (const auto* policy = ha->find("shutdown_policy"))
                scenario_.shutdown_policy =
                    choose<ShutdownPolicy>(*policy, "conditional freeze failover migrate");
        const auto* crs = settings.find("crs");
        if (crs == nullptr)
            return;
        auto& scheduling = scenario_.scheduling;
        if (const auto* load = crs->find("ha"))
            scheduling.load = choose<Scheduling::Load>(*load, "basic static dynamic");
        if (const auto* method = crs->find("ha-auto-rebalance-method"))
            scheduling.method = choose<Scheduling::Method>(*method, "bruteforce topsis");
        scheduling.rebalance_on_start = flag_in(*crs, "ha-rebalance-on-start", false);
        scheduling.auto_rebalance = flag_in(*crs, "ha-auto-rebalance", false);
        scheduling.threshold = fraction_in(*crs, "ha-auto-rebalance-threshold", scheduling.threshold);
        scheduling.margin = fraction_in(*crs, "ha-auto-rebalance-margin", scheduling.margin);
        scheduling.hold_rounds = count_in(*crs, "ha-auto-rebalance-hold-duration", scheduling.hold_rounds);
    }

    /// The reader of rules learns a group's members from a resources.cfg.
    const Source& join_groups(const Source& groups) {
        const auto failback = failback_by_group(groups);
        std::string text;
        for (const auto& [id, group] : group_of_)
            if (const auto found = failback.find(group); found != failback.end()) {
                scenario_.guests.at(id).failback = found->second;
                text += fmt::format("{}\n\tgroup {}\n\n", replace_all(id, ":", ": "), group);
            }
        return keep(folder_ + "/resources.cfg", std::move(text));
    }

    void read_rules() {
        std::vector<const Source*> sources;
        if (has("groups"))
            if (const auto& groups = load("groups"); has_content(groups))
                sources = {&groups, &join_groups(groups)};
        if (has("rules_config"))
            if (const auto& rules = load("rules_config"); has_content(rules))
                sources.push_back(&rules);
        if (sources.empty())
            return;
        auto cluster = config::read_cluster(sources, {});
        scenario_.rules = std::move(cluster.affinity_rules);
        for (const auto& issue : cluster.parse_issues)
            if (issue.kind != config::ParseIssue::Kind::reference && issue.span)
                scenario_.warnings.push_back(
                    fmt::format("{}:{}: {}", issue.span.source->name(), issue.span.line(), issue.message));
    }

    std::string folder_;
    Scenario scenario_;
    ByName<std::string> group_of_;
};

} // namespace

Scenario read_scenario(const std::string& folder) {
    return Reader(folder).read();
}

void check_guest_id(std::string_view id, Span where) {
    const bool has_type = id.starts_with("vm:") || id.starts_with("ct:") || id.starts_with("fa:");
    if (!has_type || id.size() == 3 || id.find_first_not_of("0123456789", 3) != std::string_view::npos)
        throw InputError(where, fmt::format("'{}' is not vm:N, ct:N or fa:N", printable(id)));
}

Requested requested_from(std::string_view word, Span where) {
    return word == "enabled" ? Requested::started
                             : choose<Requested>(word, "started stopped disabled ignored", where);
}

double figure_from(std::string_view word, Span where) {
    constexpr double largest = 1e18;
    double value = -1;
    if (std::from_chars(word.begin(), word.end(), value).ptr != word.end() ||
        !(value >= 0 && value <= largest))
        throw InputError(where, fmt::format("'{}' is not a number from 0 to {}", printable(word), largest));
    return value;
}

int count_from(std::string_view word, Span where) {
    const auto value = parse_integer(word);
    if (!value || *value < 0 || *value > largest_count)
        throw InputError(
            where, fmt::format("'{}' is not a whole number from 0 to {}", printable(word), largest_count));
    return static_cast<int>(*value);
}

} // namespace ocfkit::ha::replay
