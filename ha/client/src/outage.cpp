#include "outage.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::ha::client {
namespace {

/// Such as 12s, 5min 3s, or 2h 5min.
std::string roughly(Milliseconds duration) {
    const auto seconds = std::max<std::int64_t>(duration.count() / 1000, 1);
    if (seconds < 120)
        return fmt::format("{}s", seconds);
    return seconds < 7200 ? fmt::format("{}min {}s", seconds / 60, seconds % 60)
                          : fmt::format("{}h {}min", seconds / 3600, seconds / 60 % 60);
}

/// Since when none of them has reached the store. One that has never been a member says nothing of it.
std::optional<Milliseconds> shortest_loss(const ByName<PeerStanding>& standings) {
    std::optional<Milliseconds> shortest;
    for (const auto& [node, standing] : standings) {
        if (standing.store_lost_for)
            shortest = std::min(shortest.value_or(Milliseconds::max()), *standing.store_lost_for);
        else if (standing.is_member)
            return std::nullopt;
    }
    return shortest;
}

/// The daemons' writes may fail for another reason than this client's reads, and a lasting one has a remedy.
Problem likeliest_cause(const ByName<PeerAccount>& accounts, const Problem& own) {
    auto cause = own;
    for (const auto& [node, account] : accounts)
        if (!account.fault.remedy.empty())
            return account.fault;
        else if (cause.why.empty())
            cause = account.fault;
    return cause.why.empty() ? Problem{"their heartbeats get no answer"} : cause;
}

Problem problem_of_outage(const StoreOutage& outage) {
    const auto& silent = outage.silent_nodes;
    auto why =
        silent.empty()
            ? fmt::format("no daemon reaches the store, so a fail-over has been impossible for {}",
                          roughly(outage.duration))
            : fmt::format("no daemon that answers reaches the store, so a fail-over has been impossible "
                          "for {}, unless {} still {} it",
                          roughly(outage.duration), enumerate(silent),
                          silent.size() == 1 ? "reaches" : "reach");
    return {fmt::format("{}. No command is taken meanwhile. The cause: {}", why, outage.cause.why),
            outage.cause.remedy.empty()
                ? "mend etcd, or the way to it. Until then, a restart of any member stops what still runs"
                : outage.cause.remedy};
}

const Session& session_of(const ClusterSnapshot& snapshot, std::string_view node) {
    return *entry_of(snapshot.view.sessions, node).value;
}

/// Whether every one of the node's vouchers runs, and is heard by it.
bool would_get_promises(const ClusterSnapshot& snapshot, const std::string& node,
                        const std::vector<Problem>& warnings) {
    const auto& session = session_of(snapshot, node);
    return !session.vouchers.empty() && std::ranges::all_of(session.vouchers, [&](const auto& voucher) {
        return snapshot.heard.contains(voucher.first) &&
               std::ranges::count(warnings, unheard_peer(node, session.peer_address, voucher.first)) == 0;
    });
}

} // namespace

std::optional<Milliseconds> time_without_store(const ByName<PeerStanding>& standings,
                                               std::string_view own_node) {
    const auto* own = find_in(standings, own_node);
    return own != nullptr ? own->store_lost_for : shortest_loss(standings);
}

StoreError refusal_in_outage(Milliseconds duration, const Problem& cause) {
    return StoreError(fmt::format("the store has been away for {}, and until it is back no command is taken; "
                                  "'ocf-ha status' shows what runs. The cause: {}",
                                  roughly(duration), cause.why),
                      cause.remedy);
}

void take_accounts(ClusterSnapshot& snapshot, const ByName<PeerAccount>& accounts, const Problem& cause) {
    snapshot.heard.clear();
    for (const auto& [node, account] : accounts) {
        snapshot.standings[node] = account.standing;
        const auto& session = entry_of(snapshot.view.sessions, node).value;
        if (!session)
            continue;
        // It is the word of the daemon that runs now, whichever session was read last.
        auto report = std::make_shared<Report>(account.report);
        report->epoch = session->epoch;
        snapshot.view.reports[node].value = std::move(report);
        snapshot.heard.insert(node);
    }
    snapshot.why_asked = cause;
    snapshot.store_problem.reset();
    const auto duration = shortest_loss(snapshot.standings);
    if (!duration)
        return;
    snapshot.outage = StoreOutage{*duration, likeliest_cause(accounts, cause)};
    for (const auto& [node, session] : snapshot.view.sessions)
        if (may_have_daemon(session.value.get()) && !accounts.contains(node))
            snapshot.outage->silent_nodes.push_back(node);
    snapshot.store_problem = problem_of_outage(*snapshot.outage);
}

std::optional<Problem> problem_without_store(const ClusterSnapshot& snapshot, const std::string& node) {
    const auto& session = entry_of(snapshot.view.sessions, node).value;
    if (snapshot.standings.empty() || !may_have_daemon(session.get()))
        return std::nullopt;
    const auto* standing = find_in(snapshot.standings, node);
    if (standing == nullptr && session->peer_address.empty())
        return Problem{"it has no peer address and cannot be asked, so what it runs is not known"};
    if (standing == nullptr)
        return Problem{
            "its daemon does not answer, so what it runs is not known",
            fmt::format("see that ocf-ha runs on {}, and that UDP reaches {}", node, session->peer_address)};
    if (!standing->store_lost_for || standing->runs_on_promises || session->state == Session::State::parked)
        return std::nullopt;
    const auto lost = fmt::format("it has not reached the store for {}", roughly(*standing->store_lost_for));
    return Problem{standing->is_member
                       ? lost + ", and stops its services soon unless all members promise"
                       : lost + ", and not all members have promised, so it keeps its services stopped until "
                                "it reaches the store"};
}

void add_outlook(const ClusterSnapshot& snapshot, ClusterStatus& cluster) {
    if (snapshot.is_alone || snapshot.heard.empty())
        return;
    std::vector<std::string> without_address;
    for (const auto& node : snapshot.heard)
        if (session_of(snapshot, node).peer_address.empty())
            without_address.push_back(node);
    cluster.has_channel = without_address.size() < snapshot.heard.size();
    if (snapshot.standings.empty())
        cluster.outlives_store = std::ranges::all_of(snapshot.heard, [&](const std::string& node) {
            return would_get_promises(snapshot, node, cluster.warnings);
        });
    if (without_address.empty())
        return;
    const auto lacking = fmt::format("{} {} no peer address", enumerate(without_address),
                                     without_address.size() == 1 ? "has" : "have");
    const auto* remedy =
        "run each daemon with --peer-address HOST:PORT, after an upgrade if it lacks that flag";
    if (cluster.has_channel)
        cluster.warnings.push_back({lacking + ", so a loss of the store would stop all services", remedy});
    if (snapshot.deployment() != nullptr && snapshot.deployment()->fence_after)
        cluster.warnings.push_back(
            {fmt::format(
                 "fence_after needs the peers' channel, and {}. So a takeover may be as slow as without "
                 "that setting",
                 lacking),
             remedy});
}

} // namespace ocfkit::ha::client
