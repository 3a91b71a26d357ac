#pragma once

// How a compatibility tool reaches the store: through its node's daemon, which alone has the credentials. The
// socket is in the node's folder, which no other user can enter.

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/duration.hpp>
#include <ocfkit/ha/node_folder.hpp>

namespace ocfkit::ha {

struct ToolRequest {
    enum class Kind : std::uint8_t {
        sync,           ///< store this node's attributes, and bring the folder up to date
        sync_resources, ///< the same, and the resources too
        change,         ///< `words`: reboot, forever or cluster; a node; a name; and a value, unless it goes
        unanswered,     ///< `words`: the resource, its agent, the call, and why
    };

    Kind kind = Kind::sync;
    Milliseconds patience{0}; ///< how long the daemon may wait for the store
    Fields words;
};

/// Gives what has gone wrong, or nothing.
std::string ask_daemon(const NodeFolder& folder, const ToolRequest& request);

/// Replaces the socket of an earlier daemon. Throws InputError.
Descriptor listen_for_tools(const NodeFolder& folder);
/// Reads one request, and replies with what `answer` says has gone wrong. Bad requests are dropped.
void serve_tool(int connection, const std::function<std::string(const ToolRequest&)>& answer);

} // namespace ocfkit::ha
