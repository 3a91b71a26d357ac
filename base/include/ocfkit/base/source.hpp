#pragma once

#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ocfkit {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Position {
    unsigned line = 0;
    unsigned column = 0; ///< in characters; both count from 1
};

/// A named input, held as UTF-8 without a byte order mark. Spans point at it, so it never moves.
class Source {
public:
    /// `text` is UTF-8, and was decoded from `encoding` if that is given. For a user's file, schema::decode
    /// tells the encoding.
    Source(std::string name, std::string text, std::string encoding = "");
    /// Another text under the same name and encoding.
    Source(const Source& original, std::string text);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::string& encoding() const { return encoding_; }
    [[nodiscard]] bool had_byte_order_mark() const { return has_mark_; }
    [[nodiscard]] unsigned line_of(std::size_t offset) const;
    [[nodiscard]] Position position_of(std::size_t offset) const;
    [[nodiscard]] std::size_t offset_of(Position position) const;

private:
    void index() const;
    [[nodiscard]] unsigned characters_before(std::size_t offset) const;

    std::string name_;
    std::string encoding_;
    std::string text_;
    bool has_mark_ = false;
    // Built on first use: an input without findings never needs them.
    mutable std::once_flag indexed_;
    mutable std::vector<std::uint32_t> line_starts_;
    mutable std::vector<std::uint32_t> characters_before_block_;
};

/// A stretch of a Source.
struct Span {
    const Source* source = nullptr;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;

    explicit operator bool() const { return source != nullptr; }
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::uint32_t end() const { return offset + length; }
    /// From its start to the end of `last`.
    [[nodiscard]] Span through(Span last) const { return {source, offset, last.end() - offset}; }
    [[nodiscard]] unsigned line() const { return source != nullptr ? source->line_of(offset) : 0; }
};

inline Span span_between(const Source& source, std::size_t start, std::size_t end) {
    return {&source, static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
}

/// An input that cannot be used. `what()` is "file:line: cause".
class InputError : public std::runtime_error {
public:
    InputError(std::string file, unsigned line, std::string cause);
    InputError(Span where, std::string cause);

    std::string file;
    unsigned line; ///< 0 if the fault is the whole file's
    std::string cause;
};

/// The bytes of a file. Throws InputError, also for more than `limit` of them.
std::string read_file(const std::string& path, std::size_t limit);
std::string read_stream(int fd, const std::string& name, std::size_t limit);

} // namespace ocfkit
