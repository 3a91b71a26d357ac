#include "random/blueprint.hpp"

#include <ocfkit/base/embedded.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::embedded {
std::span<const EmbeddedFile> random_parts();
}

namespace ocfkit::ha::sim {
namespace {

using Service = Blueprint::Service;

struct Part {
    std::string_view name;
    std::string_view agent;
    std::string_view parameters;
};

const std::vector<Part>& parts() {
    static const auto table = [] {
        std::vector<Part> read;
        for (const auto line : split(embedded::random_parts().front().text, "\n"))
            if (const auto words = split(line); words[0] != "#")
                read.push_back({words[0], words[1], {words[2].begin(), line.end()}});
        return read;
    }();
    return table;
}

std::string in_quotes(std::string_view text) {
    return fmt::format("\"{}\"", text);
}

std::string list_of(std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), in_quotes);
    return "[" + join(texts, ", ") + "]";
}

std::string lines_of(const Blueprint::Settings& settings) {
    std::string text;
    for (const auto& [key, value] : settings)
        text += fmt::format("{} = {}\n", key, value);
    return text;
}

template <class Value>
Value& any_of(std::vector<Value>& values, Random& random) {
    return values[random.below(values.size())];
}

template <class Value>
void drop_one(std::vector<Value>& values, Random& random) {
    if (!values.empty())
        values.erase(values.begin() + static_cast<std::ptrdiff_t>(random.below(values.size())));
}

std::vector<std::string> some_of(std::vector<std::string> names, std::size_t count, Random& random) {
    while (names.size() > count)
        drop_one(names, random);
    return names;
}

class Draughtsman {
public:
    Draughtsman(Blueprint& blueprint, Random& random) : blueprint_(blueprint), random_(random) {}

    void draw_cluster() {
        const int count = random_.one_of({0, 1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 5});
        const auto agents = random_.one_of<std::size_t>({0, 0, 0, 50, 100});
        for (int number = 1; number <= count; ++number) {
            blueprint_.nodes.push_back(fmt::format("n{}", number));
            if (random_.chance(agents))
                blueprint_.with_fence_agent.push_back(blueprint_.nodes.back());
        }
        draw_fence_timeout();
        maybe(blueprint_.cluster, 30, "fence_on_failed_stop", {"false"});
        maybe(blueprint_.cluster, 60, "shutdown_policy", {R"("freeze")", R"("failover")", R"("migrate")"});
        maybe(blueprint_.cluster, 30, "scheduler", {R"("static")", R"("dynamic")"});
        maybe(blueprint_.cluster, 30, "rebalance_on_start", {"true"});
        if (blueprint_.cluster.contains("scheduler"))
            maybe(blueprint_.cluster, 20, "auto_rebalance", {"true"});
    }

    void add_service() {
        const int instance = ++blueprint_.instances;
        Service service{fmt::format("s{}", instance)};
        const auto shape = random_.below(10);
        if (shape < 4)
            draw_stack(service, instance);
        else if (shape < 6)
            add(service, random_.one_of({"guest", "address"}), instance);
        else
            draw_clone(service, instance, shape >= 8);
        draw_need(service);
        maybe(service.settings, 8, "state", {R"("stopped")", R"("disabled")"});
        maybe(service.settings, 25, "max_restart", {"0", "2"});
        if (service.kind != "clone") {
            maybe(service.settings, 25, "max_relocate", {"0", "2"});
            maybe(service.settings, 20, "failback", {"false"});
        }
        if (blueprint_.cluster.contains("scheduler"))
            maybe(service.settings, 100, "cpu", {"1", "2", "4"});
        if (random_.chance(40))
            draw_policies(service);
        blueprint_.services.push_back(std::move(service));
    }

    void add_rule() {
        if (blueprint_.nodes.size() < 2)
            return;
        if (random_.chance(20))
            return add_attribute_rule();
        const bool is_about_nodes = random_.chance(45);
        std::vector<std::string> names;
        for (const auto& service : blueprint_.services)
            if (is_about_nodes || service.kind != "clone")
                names.push_back(service.name);
        Blueprint::Rule rule{
            some_of(names, is_about_nodes ? 1 : random_.one_of<std::size_t>({2, 2, 3}), random_)};
        if (is_about_nodes) {
            auto nodes = some_of(blueprint_.nodes, 1 + random_.below(blueprint_.nodes.size()), random_);
            if (random_.chance(40))
                any_of(nodes, random_) += ":2";
            rule.settings["nodes"] = list_of(nodes);
            maybe(rule.settings, 50, "strict", {"true"});
        } else {
            maybe(rule.settings, 100, "affinity", {R"("apart")", R"("apart")", R"("together")"});
        }
        if (is_about_nodes || rule.services.size() > 1)
            blueprint_.rules.push_back(std::move(rule));
    }

    void change() {
        auto& service = any_of(blueprint_.services, random_);
        auto& resource = any_of(service.resources, random_);
        switch (random_.below(15)) {
        case 0: return add_service();
        case 1: return remove_service(std::string(service.name));
        case 2: return rename_service(std::string(service.name));
        case 3: return rename_resource(service, resource);
        case 4: return add(service, "app", ++blueprint_.instances, true);
        case 5: return drop_one(service.resources, random_);
        case 6: return add_rule();
        case 7: return drop_one(blueprint_.rules, random_);
        case 8: return maybe(service.settings, 100, "state", {R"("started")", R"("stopped")"});
        case 9: return draw_fence_timeout();
        case 10: return service.needs.empty() ? draw_need(service) : service.needs.clear();
        case 11: return add_node();
        case 12: return remove_node();
        default: ++resource.variant;
        }
    }

private:
    void maybe(Blueprint::Settings& settings, std::size_t percent, const char* key,
               std::initializer_list<const char*> values) {
        if (random_.chance(percent))
            settings[key] = random_.pick(values);
    }

    [[nodiscard]] std::string fence_timeouts(int count) const {
        return in_quotes(format_duration(blueprint_.fence_timeout * count));
    }

    void draw_policies(Service& service) {
        maybe(service.settings, 40, "max_failures", {"0", "1", "2"});
        if (random_.chance(50))
            service.settings["failure_window"] = fence_timeouts(random_.between(1, 3));
        if (random_.chance(40))
            service.settings["error_expiry"] = fence_timeouts(random_.between(1, 2));
        if (!blueprint_.services.empty() && random_.chance(40))
            service.after.push_back(any_of(blueprint_.services, random_).name);
        for (auto& resource : service.resources) {
            maybe(resource.settings, 40, "on_fail", {R"("move")", R"("stop")", R"("report")"});
            maybe(resource.settings, 20, "tolerated_failures", {"1", "2"});
        }
    }

    void add_attribute_rule() {
        Blueprint::Rule rule{{any_of(blueprint_.services, random_).name}};
        maybe(rule.settings, 100, random_.one_of({"require", "require", "prefer"}),
              {R"(["link != 0"])", R"(["link != 0"])", R"(["link > 0"])"});
        rule.settings["dampen"] = random_.chance(30) ? "0" : fence_timeouts(1);
        blueprint_.rules.push_back(std::move(rule));
    }

    void draw_fence_timeout() {
        blueprint_.fence_timeout = std::chrono::seconds(random_.one_of({5, 10, 20, 20}));
    }

    static void add(Service& service, std::string_view part, int instance, bool is_on_top = false) {
        const auto place = std::ranges::find(parts(), part, &Part::name) - parts().begin();
        service.resources.push_back(
            {fmt::format("{}{}", part, instance), static_cast<std::size_t>(place), instance, 2,
             is_on_top && !service.resources.empty() ? service.resources.back().name : ""});
    }

    void draw_stack(Service& service, int instance) {
        const auto is_unused_replica = [&](const Service& other) {
            return other.kind == "promotable" && parts()[other.resources[0].part].name == "replica" &&
                   std::ranges::none_of(blueprint_.services, [&](const Service& user) {
                       return std::ranges::count(user.needs, other.name + ":promoted") > 0;
                   });
        };
        const auto replica = std::ranges::find_if(blueprint_.services, is_unused_replica);
        const bool is_mirrored = replica != blueprint_.services.end();
        if (is_mirrored) {
            instance = replica->resources[0].instance;
            service.needs.push_back(replica->name + ":promoted");
        }
        add(service, is_mirrored ? "mirror" : "disk", instance);
        if (random_.chance(70))
            add(service, "bind", instance);
        if (random_.chance(40))
            add(service, "app", instance, true);
        if (random_.chance(50))
            add(service, "address", instance, random_.chance(50));
    }

    void draw_clone(Service& service, int instance, bool is_promotable) {
        service.kind = is_promotable ? "promotable" : "clone";
        const std::string_view part =
            is_promotable
                ? random_.one_of({"replica", "replica", "replica", "replica", "state", "state", "galera"})
                : "app";
        add(service, part, instance);
        if (part == "galera")
            service.settings["multi_primary"] = "true";
        if (!is_promotable && random_.chance(30))
            add(service, "app", ++blueprint_.instances, true);
    }

    /// Only of a service before it, so that there is no cycle.
    void draw_need(Service& service) {
        if (blueprint_.services.empty() || !service.needs.empty() || !random_.chance(40))
            return;
        const auto& lower = any_of(blueprint_.services, random_);
        if (lower.resources.empty() || service.resources.empty() ||
            lower.resources[0].instance >= service.resources[0].instance)
            return;
        if (service.kind.empty())
            service.needs.push_back(lower.name +
                                    (lower.kind == "promotable" && random_.chance(80) ? ":promoted" : ""));
        else if (!lower.kind.empty())
            service.needs.push_back(lower.name);
    }

    /// It has the first free name, so a node that was dropped can return.
    void add_node() {
        auto& nodes = blueprint_.nodes;
        if (nodes.empty())
            return;
        int number = 1;
        while (std::ranges::count(nodes, fmt::format("n{}", number)) > 0)
            ++number;
        nodes.push_back(fmt::format("n{}", number));
        if (!blueprint_.with_fence_agent.empty() && random_.chance(70))
            blueprint_.with_fence_agent.push_back(nodes.back());
    }

    void remove_node() {
        if (blueprint_.nodes.size() < 2)
            return;
        const auto name = random_.pick(blueprint_.nodes);
        std::erase(blueprint_.nodes, name);
        std::erase(blueprint_.with_fence_agent, name);
        std::erase_if(blueprint_.rules, [&](const Blueprint::Rule& rule) {
            const auto nodes = rule.settings.find("nodes");
            return nodes != rule.settings.end() && nodes->second.find(name) != std::string::npos;
        });
    }

    void remove_service(const std::string& name) {
        if (blueprint_.services.size() == 1)
            return;
        std::erase_if(blueprint_.services, [&](const Service& service) { return service.name == name; });
        std::erase_if(blueprint_.rules, [&](const Blueprint::Rule& rule) {
            return std::ranges::count(rule.services, name) > 0;
        });
        for (auto& service : blueprint_.services) {
            std::erase_if(service.needs,
                          [&](const auto& need) { return need == name || need == name + ":promoted"; });
            std::erase(service.after, name);
        }
    }

    void rename_service(const std::string& name) {
        const auto renamed = name + "x";
        for (auto& service : blueprint_.services) {
            if (service.name == name)
                service.name = renamed;
            std::ranges::replace(service.needs, name, renamed);
            std::ranges::replace(service.after, name, renamed);
            std::ranges::replace(service.needs, name + ":promoted", renamed + ":promoted");
        }
        for (auto& rule : blueprint_.rules)
            std::ranges::replace(rule.services, name, renamed);
    }

    static void rename_resource(Service& service, Blueprint::Resource& resource) {
        for (auto& other : service.resources)
            if (other.after == resource.name)
                other.after += "x";
        resource.name += "x";
    }

    Blueprint& blueprint_;
    Random& random_;
};

/// Times follow `fence_timeout`, so that a schedule takes as many heartbeats under any.
std::string toml_of(const Service& service, Milliseconds fence_timeout) {
    auto text = fmt::format("\n[service.{}]\n{}", service.name, lines_of(service.settings));
    if (!service.kind.empty())
        text += service.kind + " = true\n";
    if (!service.needs.empty())
        text += fmt::format("needs = {}\n", list_of(service.needs));
    if (!service.after.empty())
        text += fmt::format("after = {}\n", list_of(service.after));
    for (const auto& resource : service.resources) {
        const auto& part = parts()[resource.part];
        const auto parameters =
            replace_all(replace_all(std::string(part.parameters), "{0}", std::to_string(resource.instance)),
                        "{1}", std::to_string(resource.variant));
        text += fmt::format("[service.{}.resource.{}]\nagent = {}\nparams = {{ {} }}\n", service.name,
                            resource.name, in_quotes(part.agent), parameters);
        text += fmt::format(
            "monitor_interval = {0}\ntimeout = {{ start = {0}, stop = {1}, monitor = {0} }}\n",
            in_quotes(format_duration(fence_timeout / 2)), in_quotes(format_duration(fence_timeout)));
        if (!resource.after.empty())
            text += fmt::format("after = {}\n", list_of({resource.after}));
        text += lines_of(resource.settings);
    }
    return text;
}

} // namespace

Blueprint draw_blueprint(Random& random) {
    Blueprint blueprint;
    Draughtsman draughtsman(blueprint, random);
    draughtsman.draw_cluster();
    for (int left = random.between(1, 5); left > 0; --left)
        draughtsman.add_service();
    for (int left = random.between(0, 3); left > 0; --left)
        draughtsman.add_rule();
    return blueprint;
}

Blueprint vary(Blueprint blueprint, Random& random) {
    Draughtsman draughtsman(blueprint, random);
    const auto is_empty = [](const Service& service) { return service.resources.empty(); };
    for (int left = random.between(1, 3); left > 0 && std::ranges::none_of(blueprint.services, is_empty);
         --left)
        draughtsman.change();
    return blueprint;
}

std::string toml_of(const Blueprint& blueprint) {
    std::string text = "version = 1\n";
    if (!blueprint.nodes.empty())
        text += fmt::format("\n[cluster]\nnodes = {}\nfence_timeout = {}\n{}", list_of(blueprint.nodes),
                            in_quotes(format_duration(blueprint.fence_timeout)), lines_of(blueprint.cluster));
    for (const auto& node : blueprint.with_fence_agent)
        text += fmt::format("\n[node.{}]\nfence_agent = \"fence_ipmilan\"\nfence_agent_timeout = {}\n", node,
                            in_quotes(format_duration(blueprint.fence_timeout / 2)));
    for (const auto& service : blueprint.services)
        text += toml_of(service, blueprint.fence_timeout);
    int number = 0;
    for (const auto& rule : blueprint.rules)
        text += fmt::format("\n[rule.r{}]\nservices = {}\n{}", ++number, list_of(rule.services),
                            lines_of(rule.settings));
    return text;
}

} // namespace ocfkit::ha::sim
