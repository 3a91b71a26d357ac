#pragma once

// The promises that a node has been given, and how far they carry it.

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha {

class Promises {
public:
    void note(std::string_view host, Instant asked_at);
    /// The latest time at which, or after which, every voucher of each of these sessions was asked and has
    /// promised. They are all that the store holds or may yet hold.
    [[nodiscard]] Instant cover(const std::vector<const Session*>& sessions) const;
    /// The vouchers that have promised nothing that was asked for after that time.
    [[nodiscard]] std::vector<std::string> silent_since(Instant time, const Session& session) const;

private:
    [[nodiscard]] Instant latest_of(std::string_view host) const;

    ByName<Instant> latest_; ///< by host
};

} // namespace ocfkit::ha
