#include "watch.hpp"

#include <algorithm>
#include <poll.h>

namespace ocfkit::ha::etcd {
namespace {

constexpr Milliseconds time_to_open{1000};
constexpr Milliseconds longest_silence{5000};
constexpr Milliseconds pause_after_failure{200};
/// How soon it follows other threads to another member.
constexpr Milliseconds look_interval{100};

} // namespace

void Watch::wait(Revision seen, const Deadline& deadline) {
    while (!interruption_.take() && latest_ <= seen && !deadline.has_passed()) {
        const Milliseconds pause = std::min(deadline.left(), look_interval);
        try {
            keep_open(seen, deadline);
            connections_.advance(std::min(pause, deadline.left()), interruption_.descriptor());
            if (stream_)
                take_news();
        } catch (const StoreError&) {
            // The caller's next read names the cause.
            stream_.reset();
            next_try_ = Deadline(time_to_open);
            pollfd source{interruption_.descriptor(), POLLIN, 0};
            ::poll(&source, 1, static_cast<int>(std::min(pause, deadline.left()).count()));
        }
    }
}

void Watch::keep_open(Revision seen, const Deadline& deadline) {
    if (const std::size_t preferred = gateway_.preferred_member(); preferred != preferred_) {
        preferred_ = preferred;
        failures_ = 0;
    } else if (!next_try_.has_passed()) {
        return;
    } else if (stream_ && !has_heard_) {
        ++failures_;
    }
    open(seen, deadline);
}

void Watch::open(Revision seen, const Deadline& deadline) {
    stream_.reset();
    token_ = gateway_.token(Deadline(std::min(deadline.left(), time_to_open)));
    request_ = watch_request(keys_, seen);
    latest_ = seen;
    const auto endpoints = gateway_.endpoints();
    stream_.emplace(connections_, gateway_.settings(),
                    endpoints[(preferred_ + failures_) % endpoints.size()] + "/v3/watch", request_, token_);
    has_heard_ = false;
    next_try_ = Deadline(time_to_open);
}

void Watch::take_news() {
    std::string& text = stream_->answer();
    std::size_t start = 0;
    for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
        const WatchNews news = watch_news(std::string_view(text).substr(start, end - start));
        if (!gateway_.accepts(news.etcd_id)) {
            give_up_member();
            return;
        }
        latest_ = std::max(latest_, news.revision);
        if (news.is_denied)
            gateway_.forget_token(token_);
        if (!news.is_open) {
            give_up_member();
            return;
        }
        has_heard_ = true;
        next_try_ = Deadline(longest_silence);
    }
    text.erase(0, start);
    if (stream_->is_done())
        give_up_member();
}

void Watch::give_up_member() {
    stream_.reset();
    ++failures_;
    next_try_ = Deadline(pause_after_failure);
}

} // namespace ocfkit::ha::etcd
