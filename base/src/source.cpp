#include <ocfkit/base/source.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>

namespace ocfkit {
namespace {

constexpr std::size_t block_size = 256;

bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

} // namespace

Source::Source(std::string name, std::string text, std::string encoding)
    : name_(std::move(name)), encoding_(std::move(encoding)), text_(std::move(text)),
      has_mark_(text_.starts_with(byte_order_mark)) {
    if (has_mark_)
        text_.erase(0, byte_order_mark.size());
}

Source::Source(const Source& original, std::string text)
    : name_(original.name_), encoding_(original.encoding_), text_(std::move(text)),
      has_mark_(original.has_mark_) {}

void Source::index() const {
    std::call_once(indexed_, [this] {
        const std::string_view text = text_;
        line_starts_.push_back(0);
        for (const char end : {'\n', '\r'})
            for (auto at = text.find(end); at != std::string_view::npos; at = text.find(end, at + 1))
                if (end == '\n' || text_[at + 1] != '\n')
                    line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
        if (!std::ranges::is_sorted(line_starts_))
            std::ranges::sort(line_starts_);
        std::uint32_t characters = 0;
        for (std::size_t start = 0; start <= text.size(); start += block_size) {
            characters_before_block_.push_back(characters);
            // With a fixed length, the compiler counts sixteen bytes at a time.
            if (start + block_size <= text.size())
                for (std::size_t at = 0; at < block_size; ++at)
                    characters += starts_character(text[start + at]) ? 1U : 0U;
        }
    });
}

unsigned Source::line_of(std::size_t offset) const {
    index();
    return static_cast<unsigned>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

/// Counting by blocks keeps this cheap in a file that is one long line.
unsigned Source::characters_before(std::size_t offset) const {
    const auto rest = std::string_view(text_).substr(offset - (offset % block_size), offset % block_size);
    return characters_before_block_[offset / block_size] +
           static_cast<unsigned>(std::ranges::count_if(rest, starts_character));
}

Position Source::position_of(std::size_t offset) const {
    offset = std::min(offset, text_.size());
    const unsigned line = line_of(offset);
    return {line, characters_before(offset) - characters_before(line_starts_[line - 1]) + 1};
}

std::size_t Source::offset_of(Position position) const {
    index();
    if (position.line == 0 || position.line > line_starts_.size())
        return position.line == 0 ? 0 : text_.size();
    const auto wanted =
        characters_before(line_starts_[position.line - 1]) + std::max(position.column, 1U) - 1;
    const auto block = std::ranges::upper_bound(characters_before_block_, wanted) - 1;
    auto at = static_cast<std::size_t>(block - characters_before_block_.begin()) * block_size;
    for (auto passed = *block; at < text_.size(); ++at)
        if (starts_character(text_[at]) && passed++ == wanted)
            break;
    return at;
}

std::string_view Span::text() const {
    return source != nullptr ? std::string_view(source->text()).substr(offset, length) : std::string_view();
}

InputError::InputError(std::string file_name, unsigned line_number, std::string why)
    : std::runtime_error(line_number != 0 ? fmt::format("{}:{}: {}", file_name, line_number, why)
                                          : fmt::format("{}: {}", file_name, why)),
      file(std::move(file_name)), line(line_number), cause(std::move(why)) {}

InputError::InputError(Span where, std::string why)
    : InputError(where.source->name(), where.line(), std::move(why)) {}

std::string read_stream(int fd, const std::string& name, std::size_t limit) {
    auto bytes = read_all(fd, limit);
    if (!bytes)
        throw InputError(name, 0, "cannot read: " + error_text(errno));
    if (bytes->size() > limit)
        throw InputError(name, 0,
                         limit >= 1U << 20U ? fmt::format("larger than the limit of {} MiB", limit >> 20U)
                                            : fmt::format("larger than the limit of {} KiB", limit >> 10U));
    return std::move(*bytes);
}

std::string read_file(const std::string& path, std::size_t limit) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file)
        throw InputError(path, 0, "cannot open: " + error_text(errno));
    return read_stream(file.get(), path, limit);
}

} // namespace ocfkit
