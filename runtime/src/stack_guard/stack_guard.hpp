#pragma once

#include "stack_guard/footprint.hpp"
#include "stack_guard/instance_registry.hpp"
#include "stack_guard/run_recorded.hpp"

namespace ocfkit::runtime {

/// The stack guard's part in one start, promote, demote or stop. See docs/reference/stack-guard.md.
class StackGuard {
public:
    /// Reads the records that bear on the action. Its findings hold only if the caller held `keys()` by then.
    StackGuard(Context& context, const Request& request, InstanceRecord own, const Observer& observer,
               const Controls& controls);

    /// The keys of every other instance whose agent it may call.
    [[nodiscard]] std::vector<profiles::LockKey> keys() const;
    /// Masks the secrets of those instances, which their keys may hold.
    [[nodiscard]] std::string mask(std::string text) const;
    /// Throws a Refusal unless the action may run. Records a start before it begins.
    void admit(Claim& claim);
    /// Brings the records up to date, while the claim is still held.
    void conclude(Status status, int code);

private:
    struct Other {
        InstanceRecord record;
        std::string how; ///< what ties it to the instance that it was found from
        std::optional<Result> monitor;
    };
    struct Duplicate {
        Other* other;
        Comparison comparison;
    };

    [[nodiscard]] bool begins() const { return change_ == Change::start || change_ == Change::promote; }
    [[nodiscard]] bool touches(const Footprint::Provision& provision) const;
    void find_same_identity();
    void find_uppers();
    Other& add_other(InstanceRecord record, std::string how = {});

    bool is_live(Other& other);
    Health own_health();
    [[noreturn]] void refuse(const Other& other, const std::string& why, std::string_view way_out) const;
    void check_duplicates();
    void check_covering();
    void check_uppers();
    std::vector<Other*> live_stack();
    void cascade();
    void stop(Other& upper);
    void record_start();

    Context& context_;
    const Request& request_;
    const Observer& observer_;
    const Controls& controls_;
    Change change_;
    InstanceRegistry registry_;
    InstanceRecord own_;
    Claim* claim_ = nullptr;
    std::optional<Health> own_health_;
    bool is_recorded_ = false; ///< by an earlier start, whose record stays as it is

    std::vector<InstanceRecord> earlier_; ///< of this very instance
    std::set<std::string> same_identity_;
    std::map<std::string, Other> others_; ///< by id
    std::vector<Duplicate> duplicates_;
    std::vector<Other*> uppers_; ///< the direct ones
};

/// Why a start cannot share an identity with a live instance.
std::string clash_in_words(const InstanceRecord& live, const Comparison& comparison);

} // namespace ocfkit::runtime
