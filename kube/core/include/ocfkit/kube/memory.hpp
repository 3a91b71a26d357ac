#pragma once

// What one pass leaves for the next. Losing it only makes the agent wait longer.

#include <ocfkit/kube/view.hpp>

namespace ocfkit::kube {

/// Entries that last as long as each pass asks for them, so that no timer outlives its cause.
template <class Value>
class WhileUsed {
public:
    /// The entry, and whether it has just been made from `first`.
    std::pair<Value&, bool> use(const std::string& key, Value first = {}) {
        const auto [entry, is_new] = entries_.try_emplace(key, Entry{std::move(first)});
        entry->second.is_used = true;
        return {entry->second.value, is_new};
    }

    Value* find(const std::string& key) {
        const auto entry = entries_.find(key);
        return entry != entries_.end() ? &entry->second.value : nullptr;
    }

    void drop_unused() {
        std::erase_if(entries_, [](const auto& entry) { return !entry.second.is_used; });
        for (auto& entry : entries_)
            entry.second.is_used = false;
    }

private:
    struct Entry {
        Value value;
        bool is_used = true;
    };

    std::map<std::string, Entry> entries_;
};

/// A peer that was Primary when it was last connected.
struct Sighting {
    Instant at;
    Names pods; ///< the UIDs of those that used the resource there
};

/// A peer that has pods or an attachment, and is out of reach while we may promote.
struct Loss {
    Instant began;
    std::optional<Sighting> as_primary;
    bool has_writer = false; ///< some pod has claimed it for writing
    bool was_named = false;  ///< among the causes of the peer's taint
    bool was_in_use = false; ///< by the status of the peer's Node
    int objections = 0;      ///< how often another agent has lifted that taint
};

/// The renewals of a lost node's lease.
struct Pulse {
    Instant sampled; ///< the end of the last read
    std::optional<Lease> lease;
    Instant unchanged_since;
    Milliseconds silence{0};
    bool was_renewed = false;
};

/// A write, and its repetitions.
struct Attempt {
    bool is_under_way = false;
    Instant next;
    int repeats = 0; ///< of the kind of the last outcome
    std::optional<Outcome> last;
};

/// The fail-overs of one workload.
struct Rounds {
    Instant latest;
    int count = 0;
    Names pods; ///< the UIDs that it had in the latest
};

struct Memory {
    WhileUsed<Instant> timers;
    WhileUsed<Loss> losses;
    WhileUsed<Pulse> pulses;
    WhileUsed<Attempt> attempts;
    std::map<std::string, Sighting> sightings;
    std::map<std::string, Rounds> rounds;
    Instant drbd_read; ///< last, with success
    bool was_denied_a_mark = false;
};

} // namespace ocfkit::kube
