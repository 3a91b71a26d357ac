#include "connection.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/store.hpp>

#include <fmt/core.h>

#include <sqlite3.h>

namespace ocfkit::ha::sqlite {
namespace {

int wait_for_lock(void* deadline, int attempts) {
    if (static_cast<const Deadline*>(deadline)->has_passed())
        return 0;
    ::sqlite3_sleep(attempts < 100 ? 1 : 10);
    return 1;
}

} // namespace

void fail(const std::string& path, std::string_view what) {
    throw StoreError(fmt::format("the store {} {}", printable(path), what));
}

Connection::Connection(std::string path, const Deadline& deadline)
    : path_(std::move(path)), deadline_(deadline), handle_(nullptr, ::sqlite3_close) {
    sqlite3* handle = nullptr;
    const int code = ::sqlite3_open_v2(path_.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
    handle_.reset(handle);
    check(code);
    ::sqlite3_busy_handler(handle, wait_for_lock, &deadline_);
}

void Connection::run(const std::string& statements) {
    check(::sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

void Connection::check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    const std::string message = printable(::sqlite3_errmsg(handle_.get()));
    switch (code) {
    case SQLITE_FULL: fail(path_, "cannot be written: its disk is full");
    case SQLITE_BUSY: fail(path_, "stayed locked for " + format_duration(deadline_.timeout()));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: // a table or a column is missing
        fail(path_, "is damaged: " + message);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        fail(path_, fmt::format("cannot be used: {}: {}", message,
                                error_text(::sqlite3_system_errno(handle_.get()))));
    default: fail(path_, "cannot be used: " + message);
    }
}

Statement::Statement(Connection& connection, const char* text)
    : connection_(connection), handle_(nullptr, ::sqlite3_finalize) {
    sqlite3_stmt* handle = nullptr;
    connection_.check(::sqlite3_prepare_v2(connection_.handle_.get(), text, -1, &handle, nullptr));
    handle_.reset(handle);
}

Statement& Statement::bind(std::int64_t number) {
    connection_.check(::sqlite3_bind_int64(handle_.get(), ++bound_, number));
    return *this;
}

Statement& Statement::bind_text(std::string_view text) {
    connection_.check(
        ::sqlite3_bind_text64(handle_.get(), ++bound_, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
    return *this;
}

Statement& Statement::bind_bytes(const std::string& bytes) {
    connection_.check(
        ::sqlite3_bind_blob64(handle_.get(), ++bound_, bytes.data(), bytes.size(), SQLITE_STATIC));
    return *this;
}

bool Statement::step() {
    const int code = ::sqlite3_step(handle_.get());
    connection_.check(code);
    return code == SQLITE_ROW;
}

std::int64_t Statement::number(int column) const {
    return ::sqlite3_column_int64(handle_.get(), column);
}

std::string Statement::bytes(int column) const {
    const auto* start = static_cast<const char*>(::sqlite3_column_blob(handle_.get(), column));
    const auto size = static_cast<std::size_t>(::sqlite3_column_bytes(handle_.get(), column));
    return start == nullptr ? std::string() : std::string(start, size);
}

} // namespace ocfkit::ha::sqlite
