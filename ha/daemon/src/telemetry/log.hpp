#pragma once

#include <ocfkit/ha/stored_format.hpp>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace ocfkit::ha {

/// This daemon's log, on standard error. Safe to use from any thread.
class Log {
public:
    static constexpr std::size_t most_recent = 300;

    struct Recent {
        std::vector<HistoryEvent> events; ///< without their node
        std::uint64_t count = 0;          ///< of all log entries so far
    };

    Log();

    void write(LogEntry entry);
    void info(std::string text) { write({LogEntry::Level::info, "", std::move(text)}); }
    void warning(std::string text) { write({LogEntry::Level::warning, "", std::move(text)}); }
    void error(std::string text) { write({LogEntry::Level::error, "", std::move(text)}); }

    /// From now on `write` never waits for the reader of standard error.
    void write_in_background();
    void flush(Milliseconds limit);

    [[nodiscard]] Recent recent();
    void await_more_than(std::uint64_t count);

private:
    [[noreturn]] void work();
    void print(std::span<const HistoryEvent> events) const;

    bool is_journal_;
    std::mutex mutex_;
    std::condition_variable changed_;
    bool is_in_background_ = false;
    bool is_printing_ = false;
    std::vector<HistoryEvent> unprinted_;
    std::size_t dropped_ = 0;
    std::deque<HistoryEvent> recent_;
    std::uint64_t count_ = 0;
};

/// The last line of a program's output that is not blank, cut to a length that suits the log.
std::string last_line_of(std::string_view output);

/// Logs a lasting fault once, and then its end. For one thread at a time.
class Outage {
public:
    explicit Outage(Log& log) : log_(log) {}

    void begin(std::string text) {
        if (!std::exchange(is_on_, true))
            log_.error(std::move(text));
    }
    void end(std::string text) {
        if (std::exchange(is_on_, false))
            log_.info(std::move(text));
    }

private:
    Log& log_;
    bool is_on_ = false;
};

} // namespace ocfkit::ha
