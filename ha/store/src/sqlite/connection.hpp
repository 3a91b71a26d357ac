#pragma once

#include "waiting.hpp"

#include <cstdint>
#include <memory>

struct sqlite3;
struct sqlite3_stmt;

namespace ocfkit::ha::sqlite {

/// Throws a StoreError that says "the store PATH" and then `what`.
[[noreturn]] void fail(const std::string& path, std::string_view what);

/// An open database file. Closing it rolls back what was not committed. All failures are StoreErrors.
class Connection {
public:
    /// It waits for others' locks until the deadline.
    Connection(std::string path, const Deadline& deadline);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void run(const std::string& statements);

private:
    friend class Statement;

    void check(int code) const;

    std::string path_;
    Deadline deadline_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// What is bound must outlive it.
class Statement {
public:
    Statement(Connection& connection, const char* text);

    Statement& bind(std::int64_t number);
    Statement& bind_text(std::string_view text);
    Statement& bind_bytes(const std::string& bytes);

    /// Whether there is another row.
    bool step();
    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string bytes(int column) const;

private:
    Connection& connection_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
    int bound_ = 0;
};

} // namespace ocfkit::ha::sqlite
