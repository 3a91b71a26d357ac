#pragma once

// Locks are a queue of claim files. A claim names all its keys at once, and waits only for claims that
// were there before it, so callers are served in order and cannot deadlock.

#include "locks/claim_file.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>

namespace ocfkit::runtime {

class LockTable;

/// A place in the queue. It lasts while this object or the agent that was started under it does.
class Claim {
public:
    Claim(Claim&&) noexcept = default;
    Claim& operator=(Claim&&) = delete;
    ~Claim();

    /// For `append_agent` and `append_ending`.
    [[nodiscard]] int file() const { return file_.get(); }
    /// Keeps the claim after this object's end, for processes that outlived SIGKILL.
    void leave_to_agent() { file_.reset(); }

private:
    friend class LockTable;
    explicit Claim(std::string name) : name_(std::move(name)) {}

    struct Blocker {
        std::string name;
        std::string key;
    };

    std::string name_;
    Descriptor file_;
    std::shared_ptr<const Descriptor> folder_;
    std::deque<Blocker> blockers_; ///< the oldest first
};

class LockTable {
public:
    using Clock = std::chrono::steady_clock;
    using Notify = std::function<void(const std::string&)>;

    explicit LockTable(std::string run_folder) : run_folder_(std::move(run_folder)) {}

    /// Joins the queue. Throws a Refusal.
    Claim join(const std::vector<profiles::LockKey>& keys, const std::string& purpose, Milliseconds timeout,
               Clock::time_point give_up, const std::stop_token& stop);

    /// Returns when no earlier claim conflicts: true if that took any waiting. Gives one notice,
    /// which names the holder. Throws a Refusal.
    bool await_turn(Claim& claim, Clock::time_point give_up, const std::stop_token& stop,
                    const Notify& notify);

    /// For guarded agents, which cannot wait for long: passes over the claims that have none of these keys.
    void wait_only_for(Claim& claim, const std::vector<profiles::LockKey>& stored);
    /// Kills the agents that executors run under the claims that this one waits for.
    void end_holders(const Claim& claim, const Notify& notify) const;

private:
    /// A claim that lives.
    struct Holder {
        ClaimRecord record;
        bool has_runner = false;
        Liveness agent = Liveness::alive;
    };

    static std::optional<Holder> examine(int folder, const std::string& name);
    [[nodiscard]] std::string describe(const Claim::Blocker& blocker, const Holder& holder) const;
    std::shared_ptr<const Descriptor> open_folder();
    void find_blockers(Claim& claim, const std::vector<profiles::LockKey>& keys,
                       const std::vector<profiles::LockKey>& stored);
    static std::optional<Holder> oldest_blocker(Claim& claim);
    static void await_newest_blocker(Claim& claim, Clock::time_point give_up, const std::stop_token& stop);

    std::string run_folder_;
    std::mutex joining_;
    std::shared_ptr<const Descriptor> folder_;
    std::map<std::string, ClaimRecord> known_; ///< keys never change, so each claim is read once
};

} // namespace ocfkit::runtime
