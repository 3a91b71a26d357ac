#include "connection.hpp"

#include <algorithm>
#include <condition_variable>
#include <utility>

namespace ocfkit::ha::client {
namespace {

constexpr Milliseconds pause_in_outage{500};

/// Events have no id, and the nodes' clocks differ. So one is new if the last history lacked it.
class NewEvents {
public:
    std::vector<HistoryEvent> in(const Connection& connection, const std::string& service) {
        ByName<Revision> revisions;
        for (const auto& [key, entry] : connection.entries().entries)
            if (key.starts_with(history_prefix))
                revisions[key] = entry.revision;
        if (revisions == revisions_)
            return {};
        auto history = connection.history();
        revisions_ = std::move(revisions);
        auto earlier = std::exchange(seen_, {});
        std::vector<HistoryEvent> news;
        for (auto& event : history) {
            if (!service.empty() && event.entry.service != service)
                continue;
            const Mark mark{event.time, event.node, event.entry.service, event.entry.text};
            if (++seen_[mark] > earlier[mark])
                news.push_back(std::move(event));
        }
        return news;
    }

private:
    using Mark = std::tuple<std::int64_t, std::string, std::string, std::string>;

    ByName<Revision> revisions_;
    std::map<Mark, int> seen_;
};

/// A service that has been removed still has its events.
std::optional<Refusal> check_subject(const Connection& connection, const std::string& service,
                                     bool has_events) {
    return service.empty() || has_events ? std::nullopt : check_service(connection.snapshot(), service);
}

void pause_unless_stopped(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, pause_in_outage, [] { return false; });
}

} // namespace

std::vector<HistoryEvent> Client::events() {
    connection_->read();
    return connection_->history();
}

std::variant<std::vector<HistoryEvent>, Refusal> Client::events_of(const std::string& service) {
    connection_->read();
    auto history = NewEvents().in(*connection_, service);
    if (auto refusal = check_subject(*connection_, service, !history.empty()))
        return *refusal;
    return history;
}

std::optional<Refusal> Client::follow_events(const FollowOptions& options) {
    connection_->read();
    NewEvents filter;
    auto news = filter.in(*connection_, options.service);
    if (auto refusal = check_subject(*connection_, options.service, !news.empty()))
        return refusal;
    for (bool is_out = false; !options.stop.stop_requested();) {
        if (!news.empty())
            options.on_events(std::exchange(news, {}));
        try {
            is_out ? pause_unless_stopped(options.stop) : connection_->wait_for_change(options.stop);
            connection_->read();
            news = filter.in(*connection_, options.service);
            is_out = false;
        } catch (const StoreError& error) {
            connection_->close();
            if (!std::exchange(is_out, true) && options.on_outage)
                options.on_outage(error);
        }
    }
    return std::nullopt;
}

} // namespace ocfkit::ha::client
