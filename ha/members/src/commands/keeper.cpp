// A process of its own on each member, so that nothing here can delay a daemon's watchdog.

#include "cluster/admission.hpp"
#include "cluster/seats.hpp"
#include "host/units.hpp"

#include <fmt/core.h>
#include <thread>

namespace ocfkit::ha::members {
namespace {

using Moment = std::chrono::steady_clock::time_point;

/// Each turn asks every member's etcd, which on a slow host competes with the heartbeats.
constexpr Milliseconds keeper_pause{5000};
/// A join passes through two voters in a few seconds.
constexpr Milliseconds longest_pair{30'000};
/// Each try for a seat may pass through two voters.
constexpr Milliseconds pause_after_failed_seat{300'000};

constexpr Milliseconds time_to_take_signal{10'000};

Moment moment() {
    return std::chrono::steady_clock::now();
}

class Keeper {
public:
    explicit Keeper(Say say) : say_(std::move(say)), self_(require_self()), etcd_(self_) {}

    void take_turn() {
        try {
            keep_certificate();
            tend();
            if (!std::exchange(complaint_, "").empty())
                say_("all is in order again");
        } catch (const StoreError& error) {
            // Its words differ from one try to the next.
            if (std::exchange(complaint_, "etcd") != "etcd")
                say_(error.what());
        } catch (const std::exception& error) {
            if (std::exchange(complaint_, error.what()) != error.what())
                say_(complaint_);
        }
    }

private:
    void keep_certificate() {
        if (renew_certificate(self_.member.address))
            say_("this host's certificate is renewed");
        if (!doorway_ || doorway_->certificate() != own_credentials().certificate)
            doorway_.emplace(self_.member.address, say_);
    }

    void tend() {
        const auto pair_since = std::exchange(pair_since_, std::nullopt);
        const auto lock = lock_folder(false);
        if (!lock)
            return;
        const auto era = std::exchange(self_, require_self()).era;
        if (era != self_.era)
            etcd_ = Etcd(self_);
        if (self_.stage != Self::Stage::member && self_.stage != Self::Stage::joining)
            return;
        const auto survey = etcd_.survey();
        if (survey.roster.members.empty())
            throw Refused("etcd has lost the roster");
        remember_roster(survey.roster, self_.member.address);
        if (survey.roster.era > self_.era)
            follow_recovery(survey.roster.era);
        if (!survey.roster.has(self_.member)) {
            if (exists(in_folder("etcd")))
                set_data_aside();
            retire_daemon();
            throw Refused("this host has been taken out of the cluster", "run 'ocf-ha leave'");
        }
        keep_seat(survey, pair_since);
    }

    // It would wait for its node's name, and take that when its successor next reboots.
    void retire_daemon() {
        if (std::exchange(has_disabled_daemon_, true) && !is_active(daemon_unit))
            return;
        systemctl("disable", daemon_unit);
        if (!is_active(daemon_unit))
            return;
        say_("this host is no member any more, so its daemon is to stop its services, and end");
        // A second SIGINT would end it at once, and leave its services. But once it has taken the first, its
        // unit is no longer active. One that is just starting can miss it.
        systemctl("kill --kill-who=main --signal=INT", daemon_unit);
        for (const auto end = moment() + time_to_take_signal; is_active(daemon_unit) && moment() < end;)
            std::this_thread::sleep_for(Milliseconds(500));
    }

    void follow_recovery(std::int64_t era) {
        say_("another member has been recovered alone, so this host's copy of the store is set aside");
        set_data_aside();
        // A daemon that has used the old etcd accepts no other.
        systemctl("try-restart --no-block", daemon_unit);
        self_.era = era;
        self_.enter(self_.stage);
    }

    void keep_seat(const Survey& survey, std::optional<Moment> pair_since) {
        const auto* own = survey.seat_at(self_.member.address);
        if (survey.voters() == 2)
            pair_since_ = pair_since.value_or(moment());
        if (lacks_seat(survey, self_)) {
            if (moment() < next_try_)
                throw StoreError("this host has no seat in etcd");
            say_("taking a seat in etcd");
            next_try_ = moment() + pause_after_failed_seat;
            take_seat(etcd_, self_);
            next_try_ = {};
        } else if (pair_since_ && moment() - *pair_since_ > longest_pair) {
            say_("etcd was left with two voters, and the loss of either would end it, so one becomes a "
                 "learner");
            end_pair(etcd_);
        } else if (own != nullptr && own->leads && self_.member.is_witness) {
            const auto* successor = survey.successor_of(*own);
            if (successor == nullptr || survey.roster.at(successor->address)->is_witness)
                return;
            etcd_.move_leadership(*own, *successor);
            say_(fmt::format("{} leads etcd in place of this witness", survey.name_at(successor->address)));
        }
    }

    Say say_;
    Self self_;
    Etcd etcd_;
    std::optional<Doorway> doorway_;
    std::string complaint_;
    std::optional<Moment> pair_since_; ///< while each turn has seen two voters
    Moment next_try_;
    bool has_disabled_daemon_ = false;
};

} // namespace

void run_keeper(const Say& say) {
    for (Keeper keeper(say);; std::this_thread::sleep_for(keeper_pause))
        keeper.take_turn();
}

} // namespace ocfkit::ha::members
