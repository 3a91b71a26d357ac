#pragma once

#include "gateway.hpp"

namespace ocfkit::ha::etcd {

/// A stream of changes that stays open between waits. It only wakes its caller, so losing it costs only time.
class Watch {
public:
    Watch(Gateway& gateway, Keys keys) : gateway_(gateway), keys_(std::move(keys)) {}

    void wait(Revision seen, const Deadline& deadline);
    void interrupt() { interruption_.raise(); }

private:
    void keep_open(Revision seen, const Deadline& deadline);
    void open(Revision seen, const Deadline& deadline);
    void take_news();
    void give_up_member();

    Gateway& gateway_;
    const Keys keys_;
    Interruption interruption_;
    Connections connections_;
    std::string request_;
    std::string token_;
    std::optional<Post> stream_;
    Revision latest_ = 0;       ///< nothing later is known to have been written
    std::size_t preferred_ = 0; ///< the gateway's choice when the stream was opened
    std::size_t failures_ = 0;  ///< since that choice
    bool has_heard_ = false;
    Deadline next_try_{Milliseconds(0)}; ///< when to open a stream, or to replace a silent one
};

} // namespace ocfkit::ha::etcd
