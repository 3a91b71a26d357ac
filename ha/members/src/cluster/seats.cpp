#include "cluster/seats.hpp"

#include "cluster/patience.hpp"
#include "host/network.hpp"
#include "host/units.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

/// The seat at this host's address, if the data here is that seat's.
const Seat* held_seat(const Survey& survey, const Self& self) {
    const auto* seat = survey.seat_at(self.member.address);
    const auto own = read_seat();
    return seat != nullptr && own && own->id == seat->id && own->era == survey.roster.era ? seat : nullptr;
}

bool has_room_for_voter(const Survey& survey) {
    return survey.voters() > 1 && survey.voters() < most_voters;
}

void become_learner(Etcd& etcd, const Survey& survey, const Self& self) {
    const auto& own = self.member;
    std::vector<std::string> peers{own.name + "=" + url_of(own.address, Port::etcd_peers)};
    for (const auto& seat : survey.seats)
        peers.push_back(survey.name_at(seat.address) + "=" + url_of(seat.address, Port::etcd_peers));
    write_seat({survey.roster.era, etcd.add_learner(survey, own.address), ocfkit::join(peers, ",")});
    systemctl("restart", etcd_unit);
}

/// One step towards a seat. Returns false if there is none left to take.
bool advance(Etcd& etcd, const Self& self) {
    const auto survey = etcd.survey();
    if (!lacks_seat(survey, self))
        return false;
    if (const auto* held = held_seat(survey, self)) {
        if (!held->answers) {
            systemctl("start", etcd_unit);
            throw StoreError("this host's etcd does not answer",
                             fmt::format("see 'journalctl -u {}'", etcd_unit));
        }
        if (!has_room_for_voter(survey))
            throw StoreError("this host's etcd has not caught up");
        etcd.promote(survey, *held);
    } else if (exists(in_folder("etcd"))) {
        set_data_aside();
    } else if (const auto* earlier = survey.seat_at(self.member.address)) {
        etcd.remove(survey, *earlier);
    } else if (const auto* learner = survey.learner()) {
        etcd.promote(survey, *learner);
    } else {
        become_learner(etcd, survey, self);
    }
    return true;
}

} // namespace

void start_first_seat(Etcd& etcd, const Self& self) {
    systemctl("enable --now", etcd_unit);
    const auto survey = persist([&] { return etcd.survey(); });
    auto seat = read_seat().value();
    if (const auto* own = survey.seat_at(self.member.address); own != nullptr && seat.id.empty()) {
        seat.id = own->id;
        write_seat(seat);
    }
}

bool lacks_seat(const Survey& survey, const Self& self) {
    if (const auto* held = held_seat(survey, self))
        return held->is_learner && (!held->has_started || has_room_for_voter(survey));
    return exists(in_folder("etcd")) || survey.seat_at(self.member.address) != nullptr ||
           survey.voters() < most_voters;
}

void take_seat(Etcd& etcd, const Self& self) {
    try {
        persist([&] {
            while (advance(etcd, self)) {
            }
        });
    } catch (const std::runtime_error&) {
        const auto survey = etcd.survey();
        if (const auto* own = survey.seat_at(self.member.address); own != nullptr && own->is_learner)
            etcd.remove(survey, *own);
        end_pair(etcd);
        throw;
    }
}

void vacate_seat(Etcd& etcd, const std::string& address) {
    persist([&] {
        auto survey = etcd.survey();
        const auto* seat = survey.seat_at(address);
        if (seat != nullptr && !seat->is_learner && survey.voters() == 1 && survey.learner() != nullptr) {
            etcd.promote(survey, *survey.learner());
            survey = etcd.survey();
            seat = survey.seat_at(address);
        }
        if (seat != nullptr)
            etcd.remove(survey, *seat);
    });
}

// Whoever does this chooses the same voter to stay: the oldest node.
void end_pair(Etcd& etcd) {
    persist([&] {
        const auto survey = etcd.survey();
        if (survey.voters() != 2)
            return;
        const auto* stays = survey.successor_of({});
        for (const bool is_learner : {true, false})
            for (const auto& seat : survey.seats)
                if (stays != nullptr && seat.id != stays->id && seat.is_learner == is_learner)
                    etcd.remove(survey, seat);
    });
}

} // namespace ocfkit::ha::members
