#include "stacks.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::ha::lrm {
namespace {

void unlink(std::vector<Unit::Link>& links, const Unit& unit) {
    std::erase_if(links, [&](const Unit::Link& link) { return link.unit == &unit; });
}

template <class Visit>
void for_each_unit(ByName<Job>& jobs, Visit visit) {
    for (auto& entry : jobs)
        for (auto& unit : entry.second.units)
            visit(unit);
}

/// The id stands among the identity keys, so that a unit without an identity has one too.
std::vector<std::string> identity_keys_of(const DeployedResource& resource) {
    auto identity_keys = resource.identity_keys;
    identity_keys.push_back(resource.id);
    return identity_keys;
}

bool lies_on(const Unit& upper, const Unit& lower) {
    return &upper == &lower || Stacks::lies_on_any(upper, [&](const Unit& unit) { return &unit == &lower; });
}

bool may_be_here(const Unit& unit) {
    return unit.may_be_active() || unit.job->may_be_here_unseen();
}

bool keeps_old_links(const Unit& unit) {
    return unit.is_obsolete || unit.is_misplaced;
}

/// A unit above this one that passes the test. It looks past stopped ones, since a new
/// resource that is put between two running ones must not part them. A stopped unit has the present links, so
/// they say nothing of one that keeps its old links: `bridge_gaps` has tied that to all that it lies on.
template <class Test>
const Unit* find_upper(const Unit& unit, Level level, Test test) {
    if (unit.uppers.empty())
        return nullptr;
    std::set<const Unit*> seen;
    std::vector<const Unit*> open{&unit};
    for (std::size_t next = 0; next < open.size(); ++next) {
        const bool is_gap = next > 0 && !may_be_here(*open[next]);
        for (const auto& [upper, needed] : open[next]->uppers) {
            if ((next == 0 && needed < level) || (is_gap && keeps_old_links(*upper)) || upper == &unit)
                continue;
            if (test(*upper))
                return upper;
            if (!upper->uppers.empty() && seen.insert(upper).second)
                open.push_back(upper);
        }
    }
    return nullptr;
}

void link_short_of_a_loop(Unit& upper, Unit& lower, Level level) {
    if (std::ranges::count(upper.lowers, &lower, &Unit::Link::unit) > 0 || lies_on(lower, upper))
        return;
    upper.lowers.push_back({&lower, level});
    lower.uppers.push_back({&upper, level});
}

/// Ties a unit to what lies beneath its lowers that are stopped or handed over, since those lose their links.
/// A bind mount that has crashed is no reason to unmount the disk beneath a server.
void bridge_gaps(Unit& upper) {
    for (std::size_t place = 0; may_be_here(upper) && place < upper.lowers.size(); ++place) {
        const auto& gap = *upper.lowers[place].unit;
        if (gap.may_be_active() && !gap.is_handed_over)
            continue;
        for (const auto& [lower, level] : gap.lowers)
            link_short_of_a_loop(upper, *lower, level);
        upper.lost_lowers.insert(upper.lost_lowers.end(), gap.lost_lowers.begin(), gap.lost_lowers.end());
    }
}

} // namespace

std::string_view action_of(Step step) {
    static constexpr std::array<std::string_view, 11> actions{"",       "monitor",    "monitor",     "notify",
                                                              "reload", "start",      "promote",     "demote",
                                                              "stop",   "migrate_to", "migrate_from"};
    return actions.at(static_cast<std::size_t>(step));
}

bool Unit::is_at(Level level) const {
    if (level == Level::stopped)
        return true;
    return state == ResourceState::promoted ||
           (state == ResourceState::running && (level == Level::running || !resource->is_promotable));
}

bool Job::holds_role() const {
    return std::ranges::any_of(units, [&](const Unit& unit) {
        return is_promotable() ? unit.may_be_promoted
                               : unit.state != ResourceState::unknown && unit.may_be_active();
    });
}

std::vector<Unit*> Stacks::match_units(const std::shared_ptr<const Deployment>& deployment) {
    for (auto& entry : jobs)
        entry.second.service = nullptr;
    // An obsolete unit that has a successor stays obsolete: the successor's stop would meet it.
    std::set<const Unit*> succeeded;
    for_each_unit(jobs, [&](const Unit& unit) {
        if (has_obsolete_units())
            for (const auto& identity_key : identity_keys_of(*unit.resource))
                for (auto [entry, end] = retiring_keys_.equal_range(identity_key); entry != end; ++entry)
                    if (entry->second != &unit)
                        succeeded.insert(entry->second);
    });
    for_each_unit(jobs, [](Unit& unit) { unit.is_obsolete = true; });
    std::vector<Unit*> current(deployment->resources.size());
    for (const auto& [name, service] : deployment->services) {
        auto& job = jobs[name];
        job.name = name;
        job.service = &service;
        (job.is_clone() ? job.was_clone : job.was_single) = true;
        std::map<std::pair<std::string, std::string>, Unit*> known;
        for (auto& unit : job.units)
            if (!succeeded.contains(&unit))
                known[{unit.resource->id, unit.resource->restart_digest}] = &unit;
        for (const auto at : service.resources) {
            const auto& resource = deployment->resources[at];
            const auto same = known.find({resource.id, resource.restart_digest});
            auto& unit = same != known.end() ? *same->second : job.units.emplace_back();
            unit.job = &job;
            unit.is_obsolete = false;
            // An earlier daemon may have reloaded it under any of the applied configurations.
            if (unit.resource && unit.state == ResourceState::unknown &&
                unit.resource->digest != resource.digest)
                unit.has_unknown_parameters = true;
            unit.resource = {deployment, &resource};
            // A guest that is on its way has the parameters that it left with.
            if (!unit.running_as || !(unit.may_be_active() || job.is_arriving) ||
                unit.running_as->digest == resource.digest)
                unit.running_as = unit.resource;
            current[at] = &unit;
        }
    }
    return current;
}

void Stacks::index_keys() {
    retiring_keys_.clear();
    current_keys_.clear();
    const auto add = [](UnitsByKey& keys, Unit& unit) {
        for (auto& identity_key : identity_keys_of(*unit.resource))
            keys.emplace(std::move(identity_key), &unit);
    };
    bool has_past = false;
    for_each_unit(jobs,
                  [&](Unit& unit) { has_past = has_past || unit.is_obsolete || !unit.lost_lowers.empty(); });
    if (has_past)
        for_each_unit(jobs,
                      [&](Unit& unit) { add(unit.is_obsolete ? retiring_keys_ : current_keys_, unit); });
}

std::vector<Unit*> Stacks::namesakes_of(const DeployedResource& resource) const {
    std::vector<Unit*> namesakes;
    for (const auto& identity_key : identity_keys_of(resource))
        for (const auto* keys : {&retiring_keys_, &current_keys_})
            for (auto [entry, end] = keys->equal_range(identity_key); entry != end; ++entry)
                if (std::ranges::count(namesakes, entry->second) == 0)
                    namesakes.push_back(entry->second);
    return namesakes;
}

void Stacks::link_to_namesakes(Unit& upper, const DeployedResource& lower, Level level) const {
    for (auto* namesake : namesakes_of(lower))
        link_short_of_a_loop(upper, *namesake, level);
}

/// What lies on an obsolete unit must stop by its old links. So must what would lie on that by its new ones:
/// old and new links together could form a loop. And so must what an earlier daemon may have started on the
/// successor, since a probe takes the successor for the obsolete unit. What has not been probed may have been
/// handed over while it ran on the obsolete unit.
void Stacks::mark_misplaced() {
    std::vector<Unit*> open;
    std::multimap<const Unit*, Unit*> next_uppers;
    for_each_unit(jobs, [&](Unit& unit) {
        if (!may_be_here(unit))
            unit.lost_lowers.clear();
        unit.is_misplaced = !unit.is_obsolete && !unit.lost_lowers.empty();
        if (unit.is_misplaced || (unit.is_obsolete && unit.may_be_active() && !unit.is_handed_over))
            open.push_back(&unit);
        for (const auto& lower : unit.next_lowers)
            next_uppers.emplace(lower.unit, &unit);
    });
    const auto mark = [&](Unit& unit) {
        if (!unit.is_obsolete && may_be_here(unit) && !std::exchange(unit.is_misplaced, true))
            open.push_back(&unit);
    };
    const auto mark_next_uppers = [&](const Unit* lower, bool only_unknown) {
        for (auto [next, end] = next_uppers.equal_range(lower); next != end; ++next)
            if (!only_unknown || next->second->state == ResourceState::unknown)
                mark(*next->second);
    };
    for (std::size_t at = 0; at < open.size(); ++at) {
        const auto* unit = open[at];
        for (const auto& upper : unit->uppers)
            mark(*upper.unit);
        mark_next_uppers(unit, false);
        if (unit->is_obsolete)
            for (const auto* namesake : namesakes_of(*unit->resource))
                mark_next_uppers(namesake, unit->state != ResourceState::unknown);
    }
}

void Stacks::relink() {
    const auto is_forgotten = [](const Unit& unit) {
        return unit.is_obsolete && (!(unit.may_be_active() || unit.job->may_have_arrived) ||
                                    (unit.is_handed_over && unit.step == Step::none));
    };
    for_each_unit(jobs, [&](Unit& unit) {
        unit.uppers.clear();
        if (!keeps_old_links(unit))
            unit.lowers = unit.next_lowers;
        for (const auto& [lower, level] : unit.lowers)
            if (is_forgotten(*lower))
                unit.lost_lowers.push_back({lower->resource, level});
        std::erase_if(unit.lowers, [&](const Unit::Link& link) { return is_forgotten(*link.unit); });
    });
    for (auto& entry : jobs)
        entry.second.units.remove_if(is_forgotten);
    for_each_unit(jobs, [&](Unit& unit) {
        for (const auto& lower : unit.lowers)
            lower.unit->uppers.push_back({&unit, lower.level});
    });
}

/// A probe may take its lower for any namesake, so it lies on each. If it is unknown, an earlier daemon may
/// have started it under any of the applied configurations, so it has the links of all of them.
void Stacks::add_possible_links(Unit& unit) const {
    for (const auto& [lower, level] : unit.lost_lowers)
        link_to_namesakes(unit, *lower, level);
    if (!keeps_old_links(unit))
        return;
    auto links = unit.lowers;
    if (unit.state == ResourceState::unknown)
        for (const auto* namesake : unit.is_obsolete ? namesakes_of(*unit.resource) : std::vector{&unit})
            for (const auto* lowers : {&namesake->lowers, &namesake->next_lowers})
                links.insert(links.end(), lowers->begin(), lowers->end());
    for (const auto& [lower, level] : links)
        link_to_namesakes(unit, *lower->resource, level);
}

void Stacks::configure(const std::shared_ptr<const Deployment>& deployment,
                       const std::function<bool(const Job&)>& was_ignored) {
    const auto current = match_units(deployment);
    for_each_unit(jobs, [&](Unit& unit) {
        unit.next_lowers.clear();
        unit.is_handed_over = unit.job->service == nullptr && (unit.is_handed_over || was_ignored(*unit.job));
    });
    for_each_unit(jobs, bridge_gaps);
    for (auto* unit : current)
        for (const auto& lower : unit->resource->lowers)
            unit->next_lowers.push_back(
                {current[lower.resource], lower.promoted ? Level::promoted : Level::running});
    index_keys();
    mark_misplaced();
    relink();
    index_keys();
    for_each_unit(jobs, [&](Unit& unit) { add_possible_links(unit); });
    invalidate();
}

void Stacks::settle(Unit& unit) {
    invalidate();
    for (const auto& link : std::vector(unit.uppers))
        if (keeps_old_links(*link.unit))
            bridge_gaps(*link.unit);
    if (!keeps_old_links(unit))
        return;
    for (const auto& lower : unit.lowers)
        unlink(lower.unit->uppers, unit);
    if (unit.is_misplaced) {
        unit.is_misplaced = false;
        unit.lost_lowers.clear();
        unit.lowers = unit.next_lowers;
        for (const auto& lower : unit.lowers)
            lower.unit->uppers.push_back({&unit, lower.level});
        return;
    }
    for (const auto& identity_key : identity_keys_of(*unit.resource))
        for (auto [entry, end] = retiring_keys_.equal_range(identity_key); entry != end;)
            entry = entry->second == &unit ? retiring_keys_.erase(entry) : std::next(entry);
    // A probe can find it gone from beneath what is still active.
    for (const auto& [upper, level] : unit.uppers) {
        unlink(upper->lowers, unit);
        upper->lost_lowers.push_back({unit.resource, level});
        link_to_namesakes(*upper, *unit.resource, level);
    }
    unit.job->units.remove_if([gone = &unit](const Unit& other) { return &other == gone; });
}

Support Stacks::support(const Unit::Link& lower) const {
    const auto& unit = *lower.unit;
    const auto level = unit.resource->is_promotable ? lower.level : Level::running;
    if (unit.is_obsolete || unit.is_misplaced || unit.must_restart || unit.job->max_level < level ||
        unit.step == Step::stop || unit.step == Step::migrate_to ||
        (unit.step == Step::demote && level == Level::promoted))
        return Support::lacking;
    if (unit.state != ResourceState::unknown && !unit.is_at(level))
        return Support::lacking;
    const bool is_sure = unit.state != ResourceState::unknown && !unit.is_suspect && unit.bad_monitors == 0 &&
                         unit.step != Step::notify && (unit.notices.due.empty() || unit.job->is_unmanaged);
    return std::min(support_beneath(unit), is_sure ? Support::firm : Support::in_doubt);
}

Support Stacks::support_beneath(const Unit& unit) const {
    if (std::exchange(unit.support_cached_at, generation_) != generation_) {
        unit.support_beneath = Support::firm;
        for (const auto& lower : unit.lowers)
            unit.support_beneath = std::min(unit.support_beneath, support(lower));
    }
    return unit.support_beneath;
}

Level Stacks::ceiling(const Unit& unit) const {
    const bool must_stop = unit.is_obsolete || unit.is_misplaced || unit.must_restart ||
                           unit.state == ResourceState::failed || support_beneath(unit) == Support::lacking;
    return must_stop ? Level::stopped : unit.job->max_level;
}

const Unit* Stacks::active_upper(const Unit& unit, Level level) const {
    return find_upper(unit, level, [&](const Unit& upper) {
        return upper.may_be_active() && (upper.state != ResourceState::unknown || !is_shadowed(upper));
    });
}

bool Stacks::lies_under_failed_stop(const Unit& unit, Level level) {
    return find_upper(unit, level, [](const Unit& upper) { return upper.state == ResourceState::stuck; }) !=
           nullptr;
}

bool Stacks::lies_under_unmanaged(const Unit& unit, Level level) {
    return find_upper(unit, level, [](const Unit& upper) {
               return upper.may_be_active() && upper.job->is_unmanaged;
           }) != nullptr;
}

bool Stacks::lies_under_arrival(const Unit& unit) {
    const auto may_have_come = [](const Unit& upper) { return upper.job->may_be_here_unseen(); };
    return find_upper(unit, Level::running, may_have_come) != nullptr;
}

bool Stacks::lies_on_any(const Unit& upper, const std::function<bool(const Unit&)>& test) {
    std::set<const Unit*> seen;
    for (std::vector<const Unit*> open{&upper}; !open.empty();) {
        const auto* unit = open.back();
        open.pop_back();
        for (const auto& link : unit->lowers)
            if (seen.insert(link.unit).second)
                open.push_back(link.unit);
    }
    return std::ranges::any_of(seen, [&](const Unit* lower) { return test(*lower); });
}

bool Stacks::is_shadowed(const Unit& unit) const {
    const auto is_unseen = [](const Unit& some) {
        return some.state == ResourceState::unknown && some.step == Step::none;
    };
    if (!has_obsolete_units() || (unit.is_obsolete && !is_unseen(unit)))
        return false;
    // Obsolete units take turns, in the order in which they are probed.
    for (const auto& identity_key : identity_keys_of(*unit.resource))
        for (auto [entry, end] = retiring_keys_.equal_range(identity_key); entry != end; ++entry)
            if (!unit.is_obsolete || !is_unseen(*entry->second))
                return true;
    return false;
}

} // namespace ocfkit::ha::lrm
