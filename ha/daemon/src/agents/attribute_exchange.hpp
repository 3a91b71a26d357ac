#pragma once

#include "agents/cluster_painter.hpp"
#include "agents/own_attributes.hpp"
#include "agents/unanswered_calls.hpp"
#include "host/inbox.hpp"
#include "host/worker.hpp"

#include <ocfkit/ha/tool_socket.hpp>

namespace ocfkit::ha {

/// Carries attributes between the compatibility tools, the store and the engine. It lives until the process
/// ends.
///
/// One thread does all that needs the store, in *rounds*. A tool waits for the end of a round that began
/// after its request, so it reads all that was acknowledged before, and its own change is stored when it
/// returns.
class AttributeExchange {
public:
    /// Posts the attributes that the node's files have.
    AttributeExchange(NodeFolder folder, std::string node, Inbox& inbox, Log& log);

    /// Posts the attributes that the node has by this snapshot, and begins to serve the tools.
    void join(Store& store, const Store::Snapshot& snapshot, UnansweredCalls::Show show);
    /// Posts this node's attributes, if they have changed. From any thread but the engine's.
    void collect();
    // These do not wait.
    void observe(const Store::Snapshot& snapshot);
    void publish(const std::shared_ptr<const View>& view, bool is_member);

private:
    using Clock = std::chrono::steady_clock;

    [[noreturn]] void watch();
    [[noreturn]] void serve(const Descriptor& listener);
    std::string answer(const ToolRequest& request);
    /// Gives what has gone wrong, or nothing.
    std::string await_round(Milliseconds patience, const std::optional<AttributeChange>& change);
    [[nodiscard]] bool is_so_already(const AttributeChange& change);
    void ask_for_round();
    void paint(bool with_resources);

    [[noreturn]] void do_rounds();
    void read_store();
    void exchange_own();
    void deliver(const AttributeChange& change);
    /// False if it was refused. Either way the store is read again.
    bool commit(const Store::Change& change);
    [[nodiscard]] std::shared_ptr<const Store::Snapshot> latest();
    [[nodiscard]] Timing timing() const;

    NodeFolder folder_;
    std::string node_;
    std::string key_;
    Inbox& inbox_;
    Log& log_;
    Store* store_ = nullptr;
    OwnAttributes own_;
    ClusterPainter painter_;
    UnansweredCalls unanswered_;

    std::mutex collecting_;
    Attributes collected_;
    Outage unreadable_;

    // Only the rounds use these.
    ViewDecoder decoder_;
    Outage unwritable_;
    Milliseconds request_time_{0};

    std::mutex mutex_; ///< for what follows
    std::condition_variable changed_;
    ClusterPainter::Subject known_;
    std::set<std::string> members_;
    std::uint64_t asked_ = 0;
    std::uint64_t served_ = 0;
    std::map<std::uint64_t, AttributeChange> changes_;       ///< whose tools still wait
    std::set<std::pair<std::string, std::string>> in_doubt_; ///< node and name of changes that may yet land
    std::optional<Clock::time_point> busy_since_;            ///< without a round that has ended well
    std::string fault_;
    bool has_warned_ = false;
};

} // namespace ocfkit::ha
