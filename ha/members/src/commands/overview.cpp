// What the cluster survives, as of now.

#include "cluster/admission.hpp"
#include "cluster/patience.hpp"
#include "cluster/services.hpp"
#include "host/units.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>
#include <future>

namespace ocfkit::ha::members {
namespace {

constexpr const char* way_to_three =
    "add a third host, or a witness, with the line that 'ocf-ha token' prints";

std::vector<std::string> voter_names(const Survey& survey, bool answer) {
    std::vector<std::string> names;
    for (const auto& seat : survey.seats)
        if (!seat.is_learner && seat.answers == answer)
            names.push_back(survey.name_at(seat.address));
    std::ranges::sort(names);
    return names;
}

/// How many more voters may be lost.
std::size_t spare_voters(const Survey& survey) {
    const auto quorum = survey.voters() / 2 + 1;
    return std::max(voter_names(survey, true).size(), quorum) - quorum;
}

std::vector<Problem> problems_in(const Survey& survey, const Self& self) {
    std::vector<Problem> problems;
    if (!survey.roster.has(self.member))
        problems.push_back({"this host has been taken out of the cluster", "run 'ocf-ha leave' here"});
    for (const auto& seat : survey.seats)
        if (const auto name = survey.name_at(seat.address); !seat.answers)
            problems.push_back(
                {fmt::format("the etcd of {} does not answer{}", name,
                             !seat.is_learner && spare_voters(survey) == 0
                                 ? ", so the cluster survives no further loss of a voter"
                                 : ""),
                 fmt::format("bring it back. If it is lost, replace it with 'ocf-ha join --replace', or run "
                             "'ocf-ha leave {}'",
                             name)});
    std::vector<std::future<bool>> keepers;
    for (const auto& member : survey.roster.members) {
        const auto* seat = survey.seat_at(member.address);
        keepers.push_back(
            std::async(std::launch::async, [&member, is_reported = seat != nullptr && !seat->answers] {
                return is_reported || keeper_answers(member.address);
            }));
    }
    for (std::size_t at = 0; at < keepers.size(); ++at)
        if (const auto& name = survey.roster.members[at].name; !keepers[at].get())
            problems.push_back(
                {fmt::format("the keeper of {} does not answer, so its certificate is not renewed", name),
                 fmt::format("see that {} runs on {}", keeper_unit, name)});
    if (survey.voters() < 3 && survey.roster.members.size() > 1)
        problems.push_back(
            {fmt::format("etcd needs {} for its quorum, so there is no fail-over from {}",
                         enumerate(voter_names(survey, true)), survey.voters() == 1 ? "it" : "them"),
             survey.roster.members.size() < 3 ? way_to_three : "bring all members back"});
    return problems;
}

std::string loss_survived(const Survey& survey) {
    const auto voters = enumerate(voter_names(survey, true));
    if (voter_names(survey, true).size() <= survey.voters() / 2)
        return "Too few voters have answered in time to tell what the cluster survives.";
    if (const auto spare = spare_voters(survey); spare > 0)
        return fmt::format("The cluster survives the loss of any {} of {}.", spare == 1 ? "one" : "two",
                           voters);
    return fmt::format("The cluster does not survive the loss of {}{}: all services would stop.",
                       voter_names(survey, true).size() > 1 ? "any of " : "", voters);
}

/// A quorum is not all that a fail-over needs.
void add_takeovers(const client::ClusterStatus& status, std::vector<std::string>& sentences) {
    std::vector<std::string> heard;
    std::vector<std::string> unfenced;
    for (const auto& node : status.nodes) {
        if (node.is_heard)
            heard.push_back(node.name);
        if (node.is_heard && node.fencing.empty())
            unfenced.push_back(node.name);
    }
    if (status.disarmed)
        sentences.emplace_back("It is disarmed, so no service fails over.");
    else if (heard.size() < 2)
        sentences.push_back(heard.empty()
                                ? "No node's daemon takes part yet: see 'ocf-ha status'."
                                : fmt::format("Only {} runs services, so none can fail over.", heard[0]));
    else if (!unfenced.empty())
        sentences.push_back(
            fmt::format("There is no fencing for {}: the services of such a node wait for 'ocf-ha "
                        "confirm-down'.",
                        enumerate(unfenced)));
}

} // namespace

Overview overview(const OwnDaemon& daemon) {
    const auto self = require_self();
    const auto survey = persist([&] { return Etcd(self).survey(); }, Milliseconds(3000));
    Overview found{.survives = {loss_survived(survey)}, .warnings = problems_in(survey, self)};
    for (const auto& member : survey.roster.members) {
        const auto* seat = survey.seat_at(member.address);
        const auto* role = seat == nullptr    ? "none"
                           : seat->leads      ? "leader"
                           : seat->is_learner ? "learner"
                                              : "voter";
        found.members.push_back({member.name, member.address, member.is_witness, role,
                                 seat != nullptr ? seat->answers : keeper_answers(member.address)});
    }
    add_takeovers(Services(daemon, {}).status(), found.survives);
    return found;
}

std::vector<Problem> warnings_for(const StoreSettings& store) {
    if (!store.etcd || store.etcd->endpoints != private_store().etcd->endpoints)
        return {};
    try {
        const auto self = require_self();
        return problems_in(Etcd(self).survey(), self);
    } catch (const StoreError&) {
        return {}; // `status` tells of the outage itself
    } catch (const std::exception& error) {
        return {{fmt::format("the members of etcd are not checked: {}", error.what())}};
    }
}

} // namespace ocfkit::ha::members
