#include <ocfkit/runtime/stacks.hpp>

#include "stack_guard/stack_guard.hpp"

#include <algorithm>

namespace ocfkit::runtime {
namespace {

/// A runner that is killed between writing a record and indexing it leaves one that the next start cannot
/// find. That start writes the instance's true record.
bool is_superseded(const InstanceRegistry& registry, const InstanceRecord& record) {
    const auto indexed = registry.with_same_identity(record.footprint);
    return std::ranges::count(indexed, record.id, &InstanceRecord::id) == 0 &&
           std::ranges::count(indexed, record.footprint, &InstanceRecord::footprint) > 0;
}

/// Nothing if the instance is gone.
std::optional<std::string> state_of(Context& context, const InstanceRegistry& registry,
                                    const InstanceRecord& record) {
    if (!record.readable)
        return "unknown";
    try {
        const auto now = LockTable::Clock::now();
        auto claim =
            context.locks.join(record.keys, "monitor of " + record.title(), default_timeout, now, {});
        context.locks.await_turn(claim, now, {}, {});
        if (!registry.read(record.id))
            return std::nullopt;
        if (is_superseded(registry, record)) {
            registry.remove(record);
            return std::nullopt;
        }
        switch (health_of(run_recorded(context, claim, record, "monitor", {}))) {
        case Health::stopped: registry.remove(record); return std::nullopt;
        case Health::running: return "running";
        case Health::promoted: return "promoted";
        case Health::failed:
        case Health::failed_promoted: return "failed";
        case Health::unknown: break;
        }
        return "unknown";
    } catch (const Refusal& refusal) {
        if (refusal.status != Status::busy)
            throw;
        return "busy";
    }
}

LiveInstance shown(const InstanceRecord& record, std::string state) {
    constexpr std::string_view prefix = "OCF_RESKEY_";
    LiveInstance instance{record.readable ? record.mask(record.name) : record.id, record.agent,
                          std::move(state)};
    for (const auto& key : record.shown_identity)
        instance.identity.push_back(record.mask(key));
    for (const auto& [name, value] : record.variables)
        if (name.starts_with(prefix) && !schema::is_reserved_parameter(name.substr(prefix.size())))
            instance.parameters[name.substr(prefix.size())] = record.mask(value);
    return instance;
}

void link(const std::vector<InstanceRecord>& records, std::vector<LiveInstance>& instances) {
    TextMap<std::vector<std::size_t>> providers;
    for (std::size_t at = 0; at < records.size(); ++at)
        for (const auto& provision : records[at].footprint.provisions)
            providers[provision.thing].push_back(at);
    std::vector<std::set<std::size_t>> lowers(records.size());
    for (std::size_t at = 0; at < records.size(); ++at) {
        for (const auto& dependency : records[at].footprint.dependencies)
            if (const auto found = providers.find(dependency.thing);
                dependency.is_need && found != providers.end())
                lowers[at].insert(found->second.begin(), found->second.end());
        lowers[at].erase(at);
    }
    for (std::size_t at = 0; at < records.size(); ++at)
        std::ranges::copy_if(lowers[at], std::back_inserter(instances[at].lowers), [&](auto lower) {
            return std::ranges::none_of(lowers[at], [&](auto between) {
                return lowers[between].contains(lower) && !lowers[lower].contains(between);
            });
        });
}

} // namespace

std::vector<LiveInstance> live_instances(const Settings& settings) {
    Context context(settings);
    const InstanceRegistry registry(context.host.settings().run_folder);
    auto recorded = registry.all();
    std::ranges::stable_sort(recorded, &InstanceRecord::started_before);
    std::vector<InstanceRecord> records;
    std::vector<LiveInstance> instances;
    for (auto& record : recorded)
        if (auto state = state_of(context, registry, record)) {
            instances.push_back(shown(record, std::move(*state)));
            records.push_back(std::move(record));
        }
    link(records, instances);
    return instances;
}

void check_is_as_started(Host& host, const Request& start) {
    const auto plan = make_plan(host, start);
    std::string clash;
    for (const auto& record :
         InstanceRegistry(host.settings().run_folder).with_same_identity(plan.record->footprint)) {
        const auto found = compare_instances(plan.record->footprint, record.footprint);
        if (found.kind == Comparison::Kind::same)
            return;
        if (found.kind == Comparison::Kind::different)
            clash = plan.secrets.mask(clash_in_words(record, found));
    }
    if (!clash.empty())
        throw Refusal(Status::refused, clash + ". Stop that instance first, or override with --force");
}

} // namespace ocfkit::runtime
