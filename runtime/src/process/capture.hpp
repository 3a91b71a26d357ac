#pragma once

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/executor.hpp>

#include <array>

namespace ocfkit::runtime {

inline constexpr std::string_view exit_reason_prefix = "ocf-exit-reason:";
inline constexpr std::size_t most_output = 10U << 20U;

/// Finds the rest of the line after the last `prefix`, in text that arrives in pieces.
class ReasonFinder {
public:
    explicit ReasonFinder(std::string prefix) : prefix_(std::move(prefix)) {}
    void feed(std::string_view piece);
    [[nodiscard]] const std::string& reason() const { return reason_; }

private:
    std::string prefix_;
    std::string window_;
    std::string reason_;
    bool in_reason_ = false;
};

/// Masks, passes on and keeps an agent's output, within `most_output` for each stream.
class Capture {
public:
    Capture(const SecretFilter& secrets, const Observer& observer);
    void feed(Stream stream, std::string_view piece);
    void finish(Result& result);

private:
    struct Channel {
        SecretFilter filter;
        std::string kept;
        std::size_t total = 0;
    };
    void keep(Stream stream, std::string_view text);
    Channel& channel(Stream stream) { return channels_.at(static_cast<std::size_t>(stream)); }

    const Observer& observer_;
    std::array<Channel, 3> channels_;
    ReasonFinder reason_{std::string(exit_reason_prefix)};
    // Under dash, stderr goes to the trace. There a real reason starts its line, and traced commands do not.
    ReasonFinder traced_reason_{"\n" + std::string(exit_reason_prefix)};
};

} // namespace ocfkit::runtime
