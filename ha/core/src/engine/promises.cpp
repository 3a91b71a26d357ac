#include "promises.hpp"

namespace ocfkit::ha {

void Promises::note(std::string_view host, Instant asked_at) {
    latest_[std::string(host)] = std::max(latest_of(host), asked_at);
}

Instant Promises::latest_of(std::string_view host) const {
    const auto found = latest_.find(host);
    return found == latest_.end() ? Instant::min() : found->second;
}

/// Any one voucher may find the node down, so all must have promised. That includes those of a write which is
/// unanswered:
///
///  1. n1's voucher is n2. n3 joins, and n1 writes the list n2, n3. The write lands, and its answer is lost.
///  2. n1 and n2 lose the store. n2 goes on promising, and n1 goes on working.
///  3. n3 has the store, sees itself listed, has promised nothing, and finds n1 down.
///
/// Under a session without vouchers every node may judge, so no promises are enough.
Instant Promises::cover(const std::vector<const Session*>& sessions) const {
    auto earliest = never;
    for (const auto* session : sessions) {
        if (session->vouchers.empty())
            return Instant::min();
        for (const auto& voucher : session->vouchers)
            earliest = std::min(earliest, latest_of(voucher.second));
    }
    return earliest;
}

std::vector<std::string> Promises::silent_since(Instant time, const Session& session) const {
    std::vector<std::string> nodes;
    for (const auto& [node, host] : session.vouchers)
        if (latest_of(host) <= time)
            nodes.push_back(node);
    return nodes;
}

} // namespace ocfkit::ha
