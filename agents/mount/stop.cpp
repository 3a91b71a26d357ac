#include "actions.hpp"
#include "calls.hpp"
#include "mount_state.hpp"
#include "users.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <set>
#include <thread>

namespace ocfkit::mount {
namespace {

using std::chrono::milliseconds;

[[noreturn]] void refuse(const MountState& state, const Mount& other, std::string_view relation) {
    throw Failure(OcfCode::err_generic,
                  fmt::format("cannot unmount {}: {} at {} {}. Unmount that first", state.directory,
                              describe(other), other.target, relation));
}

/// Whether another node would destroy the file system by mounting it while this one still has it.
bool needs_sole_use(const MountState& state) {
    const auto& mount = *state.ours;
    const bool read_only = (mount.filesystem_options + ",").starts_with("ro,");
    // The subvolumes of one btrfs are separate resources.
    return (state.source.kind == Source::Kind::disk || state.source.kind == Source::Kind::image) &&
           !read_only && !is_cluster_aware(mount.fstype) && mount.fstype != "btrfs";
}

void refuse_harm_elsewhere(const MountState& state) {
    const auto& ours = *state.ours;
    for (const auto& other : state.table.mounts()) {
        const bool goes_too = state.table.takes_along(ours, other);
        if (goes_too && other.root != ours.root)
            refuse(state, other, "would be unmounted with it, by propagation");
        if (!goes_too && needs_sole_use(state) && other.root.filesystem == ours.root.filesystem &&
            other.order > ours.order)
            refuse(state, other, "would keep the device in use");
    }
}

/// A bind that we did not make may be a peer of its source, and would take the source's submounts with it.
bool is_peer_of_source(const Table& table, const std::vector<const Mount*>& tree) {
    return std::ranges::any_of(tree, [&](const Mount* mount) {
        return std::ranges::any_of(table.mounts(), [&](const Mount& other) {
            return other.order < mount->order && mount != tree.front() && table.takes_along(*mount, other);
        });
    });
}

/// A device stays in use while another namespace or a lazy unmount holds it, which no table here shows.
void warn_if_held(const std::string& disk) {
    const Descriptor claim(::open(disk.c_str(), O_RDONLY | O_EXCL | O_NONBLOCK | O_CLOEXEC));
    if (!claim && errno == EBUSY)
        say("warning: " + disk + " is unmounted here, but something else on this host still holds it");
}

class Stop {
public:
    explicit Stop(const Parameters& parameters) : parameters_(parameters) {}

    /// Makes one attempt from a fresh look at the table. True once nothing of ours is left.
    bool step() {
        const MountState state(parameters_);
        if (state.ours == nullptr) {
            finish(state);
            return true;
        }
        if (!state.table.is_visible(*state.ours))
            throw Failure(OcfCode::err_generic,
                          state.fault.value_or("it is hidden") + ". Unmount that first");
        refuse_harm_elsewhere(state);
        if (state.is_healthy() && needs_sole_use(state) && state.source.kind == Source::Kind::disk)
            disk_ = state.source.path;

        auto tree = state.table.beneath(*state.ours);
        const auto stranger =
            std::ranges::find_if(tree, [&](const Mount* mount) { return !state.came_along(*mount); });
        if (stranger != tree.end()) {
            // The kernel itself drops the submounts that a network file system made on demand.
            if (parameters_.is_network() && Clock::now() < parameters_.give_up_at &&
                !unmount(parameters_, *state.ours, false))
                return false;
            refuse(state, **stranger, "is mounted on it");
        }
        tree.insert(tree.begin(), state.ours);
        if (is_peer_of_source(state.table, tree))
            make_slave(*state.ours);
        const auto* leaf = *std::find_if(tree.rbegin(), tree.rend(), [&](const Mount* mount) {
            return mount == state.ours ||
                   (state.table.is_visible(*mount) && state.table.beneath(*mount).empty());
        });
        auto fault = unmount(parameters_, *leaf, killed_ && parameters_.is_network());
        if (!fault && std::exchange(last_unmounted_, leaf->id) == leaf->id)
            fault = "its helper succeeds, but it stays mounted";
        if (fault)
            evict(state.table, tree, leaf->target + ": " + *fault);
        return false;
    }

private:
    void finish(const MountState& state) const {
        state.record.remove();
        if (state.fault)
            say(*state.fault + "; that mount is left alone");
        else if (!disk_.empty())
            warn_if_held(disk_);
    }

    void evict(const Table& table, const std::vector<const Mount*>& tree, const std::string& fault) {
        const bool time_is_up = Clock::now() >= parameters_.give_up_at;
        if (!killed_ && Clock::now() >= parameters_.kill_at) {
            killed_ = true;
            signalled_.clear();
            pause_ = shortest_pause;
        }
        std::vector<std::string> users;
        for_each_user(table, tree, [&](const User& user) {
            users.push_back(fmt::format("{} ({})", user.pid, user.name));
            if (user.is_vital || !parameters_.may_signal())
                return;
            const bool first_time = signalled_.insert(user.pid).second;
            if (first_time)
                say(fmt::format("sending {} to {}", killed_ ? "SIGKILL" : "SIGTERM", users.back()));
            if (killed_) {
                user.signal(SIGKILL);
            } else if (first_time) {
                user.signal(SIGTERM);
                user.signal(SIGCONT);
            }
        });
        if (time_is_up)
            throw Failure(OcfCode::err_generic,
                          fmt::format("cannot unmount {}; {}", fault,
                                      users.empty() ? "no process uses it, but a loop device, an export or a "
                                                      "propagated copy may"
                                                    : "it is used by " + enumerate(users)));
        const auto next_phase = killed_ ? parameters_.give_up_at : parameters_.kill_at;
        std::this_thread::sleep_until(std::min(Clock::now() + pause_, next_phase));
        pause_ = std::min(pause_ * 2, longest_pause);
    }

    static constexpr milliseconds shortest_pause{5};
    static constexpr milliseconds longest_pause{250};

    const Parameters& parameters_;
    std::set<int> signalled_;
    std::string disk_;
    milliseconds pause_ = shortest_pause;
    int last_unmounted_ = -1;
    bool killed_ = false;
};

/// A failed stop fences the node, so parameters that no start can have taken are no reason for one.
bool names_no_mount(const Parameters& parameters) {
    if (!parameters.directory.starts_with('/'))
        return true;
    const Table table;
    const auto directory = table.resolve(parameters.directory);
    if (directory == "/")
        return true;
    if (std::ranges::find(table.mounts(), directory, &Mount::target) != table.mounts().end())
        check_identity(parameters);
    return false;
}

} // namespace

void stop(const Parameters& parameters) {
    if (names_no_mount(parameters))
        return;
    Descriptor locks;
    try {
        locks = open_locks(parameters);
    } catch (const Failure& failure) { // nor is a full /run
        say(std::string("warning: stopping without the lock: ") + failure.what());
    }
    if (locks)
        take_locks(locks, parameters);
    for (Stop attempts(parameters); !attempts.step();) {
    }
}

} // namespace ocfkit::mount
