#include "gateway.hpp"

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

/// One request on its way to several members. The first answer counts.
class Gateway::Race {
public:
    Race(Gateway& gateway, Request& request, const std::string& token, const Deadline& deadline)
        : gateway_(gateway), endpoints_(gateway.settings_.endpoints), request_(request), token_(token),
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
                    gateway_.preferred_ = attempt->member;
                    for (const Attempt& each : attempts_)
                        request_.times_sent += each.post.times_sent();
                    return refusal_;
                } else {
                    attempt = drop(attempt);
                }
            }
        }
        throw StoreError(summary());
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
    };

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
            if (std::ranges::count(attempts_, member, &Attempt::member) < 2) {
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
            member.fault = std::move(*failure);
            return false;
        }
        if (post.status() == 200 && request_.read(post.answer()))
            return true;
        std::optional<Refusal> refusal = refusal_in(post.answer());
        if (!refusal) {
            member = {fmt::format("not an answer of etcd's gateway: HTTP {}: {}", post.status(),
                                  printable(first_words(post))),
                      true};
            return false;
        }
        if (refusal->code == Refusal::Code::passing) {
            member = {refusal->message};
            return false;
        }
        refusal_ = std::move(refusal);
        return true;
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

    Gateway& gateway_;
    const std::vector<std::string>& endpoints_;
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

TxnResult Gateway::run(const Txn& txn, const Deadline& deadline) {
    std::optional<TxnResult> result;
    const Reader read = [&](const std::string& answer) {
        return (result = txn_result(txn, answer)).has_value();
    };
    const int times_sent = send_as_user("/v3/kv/txn", txn_request(txn), read, deadline);
    result->was_sent_twice = times_sent > 1;
    return std::move(*result);
}

void Gateway::compact(Revision revision, const Deadline& deadline) {
    send_as_user(
        "/v3/kv/compaction", compaction_request(revision), [](const std::string&) { return true; }, deadline);
}

std::string Gateway::token(const Deadline& deadline) {
    if (settings_.user.empty())
        return {};
    if (const std::lock_guard lock(mutex_); token_)
        return *token_;
    std::optional<std::string> token;
    const std::string body = token_request(settings_.user, settings_.password);
    const Reader read = [&](const std::string& answer) { return (token = token_in(answer)).has_value(); };
    Request request{"/v3/auth/authenticate", body, read};
    // Going on without a token lets authentication be switched on under running daemons.
    if (const auto refusal = send(request, {}, deadline);
        refusal && refusal->code != Refusal::Code::has_no_users)
        fail(*refusal);
    const std::lock_guard lock(mutex_);
    return token_.emplace(token.value_or(""));
}

void Gateway::forget_token(const std::string& token) {
    const std::lock_guard lock(mutex_);
    if (token_ == token)
        token_.reset();
}

std::optional<Refusal> Gateway::send(Request& request, const std::string& token, const Deadline& deadline) {
    return Race(*this, request, token, deadline).run();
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
            fail(*refusal);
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

void Gateway::fail(const Refusal& refusal) const {
    const std::string message = fmt::format(
        "etcd at {} refuses{}: {}", settings_.endpoints[preferred_],
        settings_.user.empty() ? ""
                               : " the user " + printable(settings_.user.substr(0, settings_.user.find(':'))),
        refusal.message);
    if (refusal.code == Refusal::Code::compacted)
        throw Compacted(message);
    throw StoreError(refusal.code == Refusal::Code::needs_token && settings_.user.empty()
                         ? message + "; give --etcd-user and --etcd-password-file"
                         : message);
}

} // namespace ocfkit::ha::etcd
