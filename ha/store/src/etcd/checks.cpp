#include <ocfkit/ha/etcd_checks.hpp>

#include "gateway.hpp"
#include "layout.hpp"
#include "settings.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/cluster_identity.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <map>

namespace ocfkit::ha {
namespace etcd {
namespace {

/// Three nodes make so many in nine hours, and they take about 40 MB.
constexpr Revision longest_history = 100'000;

/// etcd derives its id from its members' peer URLs, so all lone etcds on the default URL have the same one.
/// Our own record tells those apart.
struct Fingerprint {
    std::string etcd_id;
    std::string identity;

    auto operator<=>(const Fingerprint&) const = default;
};

using Groups = std::map<Fingerprint, std::vector<std::string>>;

Fingerprint fingerprint_at(EtcdSettings settings, const std::string& endpoint, const Deadline& deadline) {
    const std::string key = Layout(settings.cluster).records() + identity_key;
    settings.endpoints = {endpoint};
    settings.etcd_id.clear();
    const TxnResult result = Gateway(std::move(settings)).run({.then = {Get{{key}}}}, deadline);
    return {result.etcd_id, result.found[0].empty() ? "" : result.found[0][0].value};
}

Groups group_endpoints(const EtcdSettings& settings, const Deadline& deadline) {
    std::vector<std::future<Fingerprint>> answers;
    answers.reserve(settings.endpoints.size());
    for (const std::string& endpoint : settings.endpoints)
        answers.push_back(std::async([&] { return fingerprint_at(settings, endpoint, deadline); }));
    Groups groups;
    std::vector<std::string> faults;
    std::string remedy;
    for (std::size_t index = 0; index < answers.size(); ++index) {
        try {
            groups[answers[index].get()].push_back(settings.endpoints[index]);
        } catch (const StoreError& error) {
            faults.push_back(error.problem.why);
            remedy = remedy.empty() ? error.problem.remedy : remedy;
        }
    }
    if (groups.empty())
        throw StoreError(join(faults, "; "), remedy);
    return groups;
}

Problem split_into(const Groups& groups) {
    std::vector<std::string> parts;
    parts.reserve(groups.size());
    for (const auto& [fingerprint, endpoints] : groups)
        parts.push_back(fmt::format("{} (etcd cluster {})", enumerate(endpoints), fingerprint.etcd_id));
    std::ranges::sort(parts);
    return {"the endpoints are not one etcd cluster, but hold separate data: " + join(parts, "; "),
            "see that 'etcdctl --endpoints URL member list' shows the same members at each. An etcd that has "
            "once started alone stays alone until its data is removed"};
}

} // namespace
} // namespace etcd

EndpointSurvey survey_endpoints(const EtcdSettings& settings, Milliseconds timeout) {
    EtcdSettings checked = etcd::checked(settings);
    checked.endpoints = etcd::endpoints_of(checked);
    etcd::Groups groups = etcd::group_endpoints(checked, Deadline(timeout));
    // Our record may have changed between two answers, so a split must be seen twice alike.
    for (etcd::Groups earlier; groups.size() > 1 && groups != earlier;)
        earlier = std::exchange(groups, etcd::group_endpoints(checked, Deadline(timeout)));
    EndpointSurvey survey{groups.begin()->first.etcd_id};
    for (const auto& group : groups)
        survey.answers += group.second.size();
    if (groups.size() > 1)
        survey.split = etcd::split_into(groups);
    return survey;
}

// Listing the alarms can need the root role. But a full etcd refuses any transaction that holds a write, even
// one whose condition fails.
std::optional<Problem> check_space(const EtcdSettings& settings, Milliseconds timeout) {
    const std::string key = etcd::Layout(settings.cluster).receipts() + "probe";
    try {
        etcd::Gateway(etcd::checked(settings))
            .run({.compares = {{key, 0}, {key, 1}}, .then = {etcd::Put{key, ""}}}, Deadline(timeout));
        return std::nullopt;
    } catch (const etcd::Full& full) {
        return full.problem;
    }
}

std::optional<Problem> check_compaction(const EtcdSettings& settings, Milliseconds timeout) {
    if (settings.user.empty())
        return std::nullopt;
    const Deadline deadline(timeout);
    etcd::Gateway gateway(etcd::checked(settings));
    etcd::Get old{.keys = {etcd::Layout(settings.cluster).records() + identity_key}, .wants_values = false};
    old.as_of =
        std::max<Revision>(1, gateway.run({.then = {old}}, deadline).revision - etcd::longest_history);
    try {
        gateway.run({.then = {old}}, deadline);
        gateway.compact(1, deadline); // it drops nothing
        return std::nullopt;
    } catch (const etcd::Compacted&) {
        return std::nullopt;
    } catch (const etcd::Denied&) {
        return Problem{
            fmt::format("the user {} may not compact etcd, and nothing else has done so lately. When "
                        "etcd is full, nothing can fail over, and services may stop",
                        printable(settings.user)),
            "set ETCD_AUTO_COMPACTION_RETENTION=5m on every member. This warning ends after etcd's "
            "first compaction"};
    }
}

} // namespace ocfkit::ha
