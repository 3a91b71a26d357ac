#pragma once

#include "host/inbox.hpp"
#include "host/worker.hpp"
#include "telemetry/log.hpp"

#include <ocfkit/ha/node_folder.hpp>

#include <atomic>

namespace ocfkit::ha {

/// Carries attributes between the engine and the compatibility tools. It lives until the process ends.
class AttributeExchange {
public:
    /// Posts the attributes that the node has now.
    AttributeExchange(NodeFolder folder, std::string node, Inbox& inbox, Log& log);

    /// Posts this node's attributes, if they have changed. From any thread but the engine's.
    void collect();
    /// Lets the compatibility tools see the other nodes. It does not wait.
    void publish(std::shared_ptr<const View> view, bool is_member);
    /// Waits for a moment until they can.
    void await_published() { publisher_.drain(Milliseconds(100)); }

private:
    [[noreturn]] void watch();
    void write_peers(const View& view, bool is_member);

    NodeFolder folder_;
    std::string node_;
    Inbox& inbox_;
    std::mutex collecting_;
    Attributes collected_;
    Outage unreadable_;
    Peers published_;
    Outage unwritable_;
    std::atomic<std::uint64_t> latest_view_ = 0;
    Worker publisher_{"peers"};
};

} // namespace ocfkit::ha
