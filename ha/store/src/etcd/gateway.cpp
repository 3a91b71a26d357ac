#include "gateway.hpp"

#include "remedies.hpp"
#include "settings.hpp"

#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <list>

namespace ocfkit::ha::etcd {
namespace {

constexpr Milliseconds longest_patience{1000};
constexpr Milliseconds pause_after_round{50};
constexpr int most_logins = 3;

} // namespace

/// One request on its way to several members. The first answer counts. A refusal may be one member's alone,
/// so it counts only when no other member can answer, and never makes that member the preferred one.
class Gateway::Race {
public:
    Race(Gateway& gateway, Request& request, const std::string& token, const Deadline& deadline)
        : gateway_(gateway), endpoints_(gateway.endpoints()), request_(request), token_(token),
          deadline_(deadline), connections_(gateway.borrow_connections()), members_(endpoints_.size()),
          next_member_(gateway.preferred_) {}

    std::optional<Refusal> run() {
        while (!deadline_.has_passed() && !std::ranges::all_of(members_, &Member::is_unreachable)) {
            if (next_start_.has_passed())
                start_next();
            connections_->advance(std::min(deadline_.left(), next_start_.left()));
            for (auto attempt = attempts_.begin(); attempt != attempts_.end();) {
                if (!attempt->post.is_done()) {
                    ++attempt;
                } else if (is_answered(*attempt)) {
                    return finish();
                } else {
                    attempt = drop(attempt);
                }
            }
        }
        if (refusal_)
            return finish();
        throw StoreError(summary(), remedy());
    }

private:
    struct Attempt {
        Attempt(Race& race, std::size_t index)
            : member(index),
              post(*race.connections_, race.gateway_.settings_, race.endpoints_[index] + race.request_.path,
                   race.request_.body, race.token_) {}

        std::size_t member;
        Post post;
    };

    struct Member {
        std::string fault = "no answer";
        bool is_unreachable = false; ///< asking again within this call is useless
        std::string remedy;          ///< for a fault that lasts
        bool has_said_no = false;    ///< so it is not asked again
    };

    std::optional<Refusal> finish() {
        for (const Attempt& each : attempts_)
            request_.times_sent += each.post.times_sent();
        return refusal_;
    }

    /// Every member gets its turn with time to spare, however many are silent.
    [[nodiscard]] Milliseconds patience() const {
        const Milliseconds share =
            deadline_.timeout() / std::max<std::ptrdiff_t>(4, std::ssize(members_) + 1);
        return std::clamp(share, Milliseconds(1), longest_patience);
    }

    /// A member gets a second request at once, since its first may hang on a dead connection or a lost
    /// leader.
    void start_next() {
        next_start_ = Deadline(patience());
        for (std::size_t tried = 0; tried < members_.size(); ++tried) {
            const std::size_t member = next_member_++ % members_.size();
            if (!members_[member].has_said_no &&
                std::ranges::count(attempts_, member, &Attempt::member) < 2) {
                attempts_.emplace_back(*this, member);
                return;
            }
        }
    }

    bool is_answered(Attempt& attempt) {
        Post& post = attempt.post;
        Member& member = members_[attempt.member];
        if (auto failure = post.failure()) {
            member.is_unreachable = post.times_sent() == 0 || member.fault == failure;
            member.remedy = remedy_for_transport(*failure);
            member.fault = std::move(*failure);
            return false;
        }
        if (const auto etcd_id = post.status() == 200 ? request_.read(post.answer()) : std::nullopt)
            return take_answer(attempt.member, *etcd_id);
        if (auto refusal = refusal_in(post.answer()); refusal && post.status() != 404)
            return take_refusal(attempt.member, std::move(*refusal));
        member = {fmt::format("not an answer of etcd's gateway: HTTP {}: {}", post.status(),
                              printable(first_words(post))),
                  true, remedy_for_status(post.status())};
        return false;
    }

    bool take_answer(std::size_t index, const std::string& etcd_id) {
        if (!gateway_.accepts(etcd_id)) {
            members_[index] = {
                fmt::format("it belongs to the etcd cluster {}, and not to {}", etcd_id, gateway_.etcd_id()),
                true, remedy_for_stranger, true};
            return false;
        }
        gateway_.preferred_ = index;
        refusal_.reset();
        return true;
    }

    bool take_refusal(std::size_t index, Refusal refusal) {
        using enum Refusal::Code;
        if (refusal.code == passing) {
            members_[index] = {.fault = refusal.message, .remedy = remedy_for_gateway(refusal.message)};
            return false;
        }
        members_[index] = {.fault = refusal.message, .is_unreachable = true, .has_said_no = true};
        // The caller mends these, and needs the time that is left for it.
        const bool is_mendable = refusal.code == compacted || refusal.code == has_no_users ||
                                 (refusal.code == needs_token && !gateway_.settings_.user.empty());
        request_.refused_by = endpoints_[index];
        refusal_ = std::move(refusal);
        return is_mendable;
    }

    /// Only an error's text is quoted: any other may hold stored values.
    static std::string_view first_words(Post& post) {
        const std::string_view text = trim(post.answer());
        return post.status() == 200 ? "its content is unexpected"
                                    : text.substr(0, std::min<std::size_t>(text.find('\n'), 200));
    }

    std::list<Attempt>::iterator drop(std::list<Attempt>::iterator attempt) {
        request_.times_sent += attempt->post.times_sent();
        next_start_ = Deadline(++failures_ < members_.size() ? Milliseconds(0) : pause_after_round);
        return attempts_.erase(attempt);
    }

    [[nodiscard]] std::string summary() const {
        std::vector<std::string> faults;
        faults.reserve(members_.size());
        for (std::size_t index = 0; index < members_.size(); ++index)
            faults.push_back(endpoints_[index] + ": " + members_[index].fault);
        return fmt::format("etcd {}: {}",
                           deadline_.has_passed()
                               ? "did not answer within " + format_duration(deadline_.timeout())
                               : "cannot be reached",
                           join(faults, "; "));
    }

    [[nodiscard]] std::string remedy() const {
        const auto found =
            std::ranges::find_if(members_, [](const Member& each) { return !each.remedy.empty(); });
        return found == members_.end() ? "" : found->remedy;
    }

    Gateway& gateway_;
    const std::vector<std::string> endpoints_;
    Request& request_;
    const std::string& token_;
    const Deadline& deadline_;
    std::shared_ptr<Connections> connections_;
    std::list<Attempt> attempts_;
    std::vector<Member> members_;
    std::size_t next_member_;
    std::size_t failures_ = 0;
    Deadline next_start_{Milliseconds(0)};
    std::optional<Refusal> refusal_;
};

Gateway::Gateway(EtcdSettings settings)
    : settings_(std::move(settings)), etcd_id_(settings_.etcd_id), endpoints_(endpoints_of(settings_)) {}

std::vector<std::string> Gateway::endpoints() {
    const std::lock_guard lock(mutex_);
    return endpoints_;
}

// Only after a failure, so that no request that could succeed waits for a disk.
void Gateway::renew_endpoints() {
    try {
        auto renewed = endpoints_of(settings_);
        const std::lock_guard lock(mutex_);
        endpoints_ = std::move(renewed);
    } catch (const StoreError&) {
        return; // the known ones are better than none
    }
}

TxnResult Gateway::run(const Txn& txn, const Deadline& deadline) {
    std::optional<TxnResult> result;
    const Reader read = [&](const std::string& answer) {
        result = txn_result(txn, answer);
        return result ? std::optional(result->etcd_id) : std::nullopt;
    };
    const int times_sent = send_as_user("/v3/kv/txn", txn_request(txn), read, deadline);
    result->was_sent_twice = times_sent > 1;
    return std::move(*result);
}

void Gateway::compact(Revision revision, const Deadline& deadline) {
    send_as_user("/v3/kv/compaction", compaction_request(revision), etcd_id_in, deadline);
}

bool Gateway::accepts(const std::string& etcd_id) {
    const std::lock_guard lock(mutex_);
    if (etcd_id_.empty())
        etcd_id_ = etcd_id;
    return etcd_id.empty() || etcd_id == etcd_id_;
}

std::string Gateway::etcd_id() {
    const std::lock_guard lock(mutex_);
    return etcd_id_;
}

std::string Gateway::token(const Deadline& deadline) {
    if (settings_.user.empty())
        return {};
    if (const std::lock_guard lock(mutex_); token_)
        return *token_;
    std::optional<std::string> token;
    const std::string body = token_request(settings_.user, settings_.password);
    const Reader read = [&](const std::string& answer) {
        token = token_in(answer);
        return token ? std::optional(etcd_id_in(answer)) : std::nullopt;
    };
    Request request{"/v3/auth/authenticate", body, read};
    // Going on without a token lets authentication be switched on under running daemons.
    const auto refusal = send(request, {}, deadline);
    if (refusal && refusal->code != Refusal::Code::has_no_users)
        fail(*refusal, request.refused_by);
    const std::lock_guard lock(mutex_);
    return token_.emplace(refusal ? "" : token.value_or(""));
}

void Gateway::forget_token(const std::string& token) {
    const std::lock_guard lock(mutex_);
    if (token_ == token)
        token_.reset();
}

std::optional<Refusal> Gateway::send(Request& request, const std::string& token, const Deadline& deadline) {
    try {
        auto refusal = Race(*this, request, token, deadline).run();
        if (refusal)
            renew_endpoints();
        return refusal;
    } catch (const StoreError&) {
        renew_endpoints();
        throw;
    }
}

int Gateway::send_as_user(const char* path, const std::string& body, const Reader& read,
                          const Deadline& deadline) {
    Request request{path, body, read};
    for (int logins = 1;; ++logins) {
        const std::string used = token(deadline);
        const std::optional<Refusal> refusal = send(request, used, deadline);
        if (!refusal)
            return request.times_sent;
        const bool is_stale =
            refusal->code == Refusal::Code::needs_token || refusal->code == Refusal::Code::has_no_users;
        if (!is_stale || settings_.user.empty() || logins == most_logins)
            fail(*refusal, request.refused_by);
        forget_token(used);
    }
}

std::shared_ptr<Connections> Gateway::borrow_connections() {
    std::unique_ptr<Connections> connections;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
        connections = std::move(idle_.back());
        idle_.pop_back();
    }
    return {connections != nullptr ? connections.release() : new Connections, [this](Connections* returned) {
                const std::lock_guard lock(mutex_);
                idle_.emplace_back(returned);
            }};
}

void Gateway::fail(const Refusal& refusal, const std::string& endpoint) const {
    const std::string message = fmt::format(
        "etcd at {} refuses{}: {}", endpoint,
        settings_.user.empty() ? ""
                               : " the user " + printable(settings_.user.substr(0, settings_.user.find(':'))),
        refusal.message);
    if (refusal.code == Refusal::Code::compacted)
        throw Compacted(message);
    if (refusal.code == Refusal::Code::denied)
        throw Denied(message, remedy_for_denial(settings_.cluster));
    if (refusal.code == Refusal::Code::full)
        throw Full("etcd is full, so it takes no heartbeat: " + refusal.message, remedy_for_quota);
    throw StoreError(refusal.code == Refusal::Code::needs_token && settings_.user.empty()
                         ? message + "; give --etcd-user and --etcd-password-file"
                         : message);
}

} // namespace ocfkit::ha::etcd
