#include "stack_guard/stack_guard.hpp"

#include <ocfkit/base/system.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::runtime {

std::string clash_in_words(const InstanceRecord& live, const Comparison& comparison) {
    auto values = fmt::format("with {} in place of {}", comparison.theirs, comparison.ours);
    if (comparison.kind == Comparison::Kind::unsure)
        values = comparison.ours.empty() ? "with " + comparison.theirs : "without " + comparison.ours;
    return live.mask(
        fmt::format("{} is live and already has the {}, {}", live.title(), comparison.identity, values));
}

StackGuard::StackGuard(Context& context, const Request& request, InstanceRecord own, const Observer& observer,
                       const Controls& controls)
    : context_(context), request_(request), observer_(observer), controls_(controls),
      change_(change_of(request.action)), registry_(context.host.settings().run_folder),
      own_(std::move(own)) {
    find_same_identity();
    if (!request.force)
        find_uppers();
}

StackGuard::Other& StackGuard::add_other(InstanceRecord record, std::string how) {
    if (!record.readable)
        throw Refusal(Status::refused,
                      fmt::format("the record {} bears on this action, and is in a later format. Use the "
                                  "release that wrote it, or --force",
                                  registry_.path_of(record)));
    const auto id = record.id;
    return others_.try_emplace(id, Other{std::move(record), std::move(how)}).first->second;
}

void StackGuard::find_same_identity() {
    for (auto& record : registry_.with_same_identity(own_.footprint)) {
        auto found = compare_instances(own_.footprint, record.footprint);
        if (record.readable && found.kind == Comparison::Kind::unrelated)
            continue;
        same_identity_.insert(record.id);
        if (found.kind == Comparison::Kind::same)
            earlier_.push_back(std::move(record));
        else if (change_ == Change::start && !request_.force)
            duplicates_.push_back({&add_other(std::move(record)), std::move(found)});
        else if (change_ == Change::promote)
            is_recorded_ = true;
    }
}

bool StackGuard::touches(const Footprint::Provision& provision) const {
    if (begins())
        return provision.covers && provision.when_promoted == (change_ == Change::promote);
    return change_ == Change::stop || provision.when_promoted;
}

void StackGuard::find_uppers() {
    std::vector<Other*> found;
    const auto add_those_on = [&](const std::string& thing) {
        for (auto& record : registry_.on(thing)) {
            if (same_identity_.contains(record.id) || others_.contains(record.id))
                continue;
            const auto& dependencies = record.footprint.dependencies;
            const auto dependency = std::ranges::find(dependencies, thing, &Footprint::Dependency::thing);
            if (!record.readable) {
                add_other(std::move(record));
            } else if (dependency != dependencies.end() && (dependency->is_need || begins())) {
                auto how = record.mask(dependency->how);
                found.push_back(&add_other(std::move(record), std::move(how)));
            }
        }
    };
    // A link may have led elsewhere when the instance started.
    auto provisions = own_.footprint.provisions;
    if (!begins())
        for (const auto& record : earlier_)
            std::ranges::copy(record.footprint.provisions, std::back_inserter(provisions));
    std::set<std::string> asked;
    for (const auto& provision : provisions)
        if (touches(provision) && asked.insert(provision.thing).second)
            add_those_on(provision.thing);
    uppers_ = found;
    if (request_.cascade && !begins())
        for (std::size_t at = 0; at < found.size(); ++at) // NOLINT(modernize-loop-convert): it grows
            for (const auto& provision : found[at]->record.footprint.provisions)
                add_those_on(provision.thing);
}

std::vector<profiles::LockKey> StackGuard::keys() const {
    std::vector<profiles::LockKey> keys;
    for (const auto& [id, other] : others_)
        keys.insert(keys.end(), other.record.keys.begin(), other.record.keys.end());
    return keys;
}

std::string StackGuard::mask(std::string text) const {
    for (const auto& [id, other] : others_)
        text = other.record.mask(text);
    return text;
}

/// Only a clear "not running" counts as gone.
bool StackGuard::is_live(Other& other) {
    if (!other.monitor) {
        other.monitor = run_recorded(context_, *claim_, other.record, "monitor", controls_);
        if (health_of(*other.monitor) == Health::stopped)
            registry_.remove(other.record);
    }
    return health_of(*other.monitor) != Health::stopped;
}

Health StackGuard::own_health() {
    if (!own_health_)
        own_health_ = health_of(run_recorded(context_, *claim_, own_, "monitor", controls_));
    return *own_health_;
}

void StackGuard::refuse(const Other& other, const std::string& why, std::string_view way_out) const {
    auto message = fmt::format("{}. {}", why, way_out);
    if (health_of(*other.monitor) == Health::unknown)
        message += fmt::format(". Its monitor gave no clear answer ({}); if it is gone, remove {}",
                               outcome_in_words(*other.monitor), registry_.path_of(other.record));
    throw Refusal(Status::refused, message);
}

void StackGuard::check_duplicates() {
    for (const auto& [other, found] : duplicates_) {
        if (!is_live(*other))
            continue;
        const bool may_be_repeat = found.kind == Comparison::Kind::unsure || !earlier_.empty();
        if (!may_be_repeat || (own_health() != Health::running && own_health() != Health::promoted))
            refuse(*other, clash_in_words(other->record, found),
                   "Stop that instance first, or override with --force");
        is_recorded_ = true;
    }
}

void StackGuard::check_covering() {
    // What is there already covers nothing anew.
    if (uppers_.empty() || own_health() == Health::promoted ||
        (own_health() == Health::running && change_ == Change::start))
        return;
    for (auto* upper : uppers_)
        if (is_live(*upper))
            refuse(*upper,
                   fmt::format("{} is live and {}, which this {} would cover", upper->record.title(),
                               upper->how, request_.action),
                   "Stop that instance first and start it again afterwards, or override with --force");
}

void StackGuard::check_uppers() {
    const auto live = std::ranges::find_if(uppers_, [this](auto* upper) { return is_live(*upper); });
    if (live == uppers_.end())
        return;
    // Nothing lives on what is not there. A cascade still clears what a crashed instance has left.
    const bool clears_up = request_.cascade && !earlier_.empty();
    if (!clears_up &&
        (own_health() == Health::stopped || (own_health() == Health::running && change_ == Change::demote)))
        return;
    if (!request_.cascade)
        refuse(**live, fmt::format("{} lives on it, and {}", (*live)->record.title(), (*live)->how),
               "Stop that instance first, have --cascade do so, or override with --force");
    cascade();
}

/// The live uppers, and all that lives on those, the newest first.
std::vector<StackGuard::Other*> StackGuard::live_stack() {
    std::vector<Other*> stack;
    std::ranges::copy_if(uppers_, std::back_inserter(stack), [this](auto* upper) { return is_live(*upper); });
    std::set<const Other*> taken(stack.begin(), stack.end());
    for (std::size_t at = 0; at < stack.size(); ++at)
        for (auto& [id, other] : others_)
            if (!taken.contains(&other) && lives_on(other.record.footprint, stack[at]->record.footprint) &&
                is_live(other)) {
                taken.insert(&other);
                stack.push_back(&other);
            }
    std::ranges::sort(stack,
                      [](auto* left, auto* right) { return right->record.started_before(left->record); });
    return stack;
}

void StackGuard::cascade() {
    auto stack = live_stack();
    // A lower is newer than its upper if it was started by hand, and recorded by a repeated start.
    const auto is_free = [&](const Other* lower) {
        return std::ranges::none_of(stack, [&](const Other* upper) {
            return upper != lower && lives_on(upper->record.footprint, lower->record.footprint);
        });
    };
    while (!stack.empty()) {
        auto next = std::ranges::find_if(stack, is_free);
        if (next == stack.end())
            next = stack.begin();
        stop(**next);
        stack.erase(next);
    }
}

void StackGuard::stop(Other& upper) {
    const auto& record = upper.record;
    for (const std::string action : {"demote", "stop"}) {
        if (action == "demote" && !is_promoted(health_of(*upper.monitor)))
            continue;
        if (observer_.on_notice)
            observer_.on_notice(fmt::format("cascade: {} of {}", action, record.title()));
        const auto result =
            run_recorded(context_, *claim_, record, action, controls_, {.on_output = observer_.on_output});
        if (result.status != Status::exited || result.code != OcfCode::success)
            throw Refusal(Status::refused,
                          fmt::format("the {} of {} failed ({}), so all beneath it runs on. Mend that and "
                                      "try again, or override with --force",
                                      action, record.title(), outcome_in_words(result)));
    }
    registry_.remove(record);
}

void StackGuard::record_start() {
    own_.boot = boot_id();
    own_.since = std::chrono::nanoseconds(LockTable::Clock::now().time_since_epoch()).count();
    for (const auto& record : earlier_) {
        const bool is_current = record.boot == own_.boot;
        if (change_ == Change::promote ||
            (is_current && record.program == own_.program && record.variables == own_.variables &&
             record.secret_files == own_.secret_files && record.keys == own_.keys)) {
            registry_.index(record);
            return;
        }
        if (is_current && own_health_ != Health::stopped) // a repeated start keeps its place in the order
            own_.since = std::min(own_.since, record.since);
    }
    if (!is_recorded_)
        registry_.add(own_);
}

void StackGuard::admit(Claim& claim) {
    claim_ = &claim;
    if (!begins()) {
        check_uppers();
        return;
    }
    check_duplicates();
    check_covering();
    record_start();
}

void StackGuard::conclude(Status status, int code) {
    const bool succeeded = status == Status::exited && code == OcfCode::success;
    const bool is_new = !own_.id.empty();
    if (succeeded && (is_new || change_ == Change::stop))
        for (const auto& record : earlier_)
            registry_.remove(record);
    // Any other failure may have left it half started, which only its monitor can tell.
    else if (!succeeded && is_new && (!earlier_.empty() || never_began(status, code)))
        registry_.remove(own_);
}

} // namespace ocfkit::runtime
