#include <ocfkit/ha/state_file.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <fcntl.h>
#include <fmt/core.h>

namespace ocfkit::ha {
namespace {

constexpr std::size_t largest_file = 1U << 30U;
constexpr std::string_view last_line = "end\n";

std::string first_line(std::string_view kind) {
    return fmt::format("ocf-ha-{} 1\n", kind);
}

std::optional<Fields> parse_fields(std::string_view text) {
    Fields fields;
    while (text != last_line) {
        const auto space = text.find(' ');
        const auto length = parse_integer(text.substr(0, space));
        if (space == std::string_view::npos || !length || *length < 0)
            return std::nullopt;
        text.remove_prefix(space + 1);
        const auto size = static_cast<std::size_t>(*length);
        if (size >= text.size() || text[size] != '\n')
            return std::nullopt;
        fields.emplace_back(text.substr(0, size));
        text.remove_prefix(size + 1);
    }
    return fields;
}

} // namespace

std::string encode_fields(std::string_view kind, const Fields& fields) {
    auto text = first_line(kind);
    for (const auto& field : fields)
        text += fmt::format("{} {}\n", field.size(), field);
    return text.append(last_line);
}

Fields decode_fields(std::string_view kind, std::string_view text, const std::string& origin) {
    const auto expected = first_line(kind);
    if (!text.starts_with(expected))
        throw InputError(origin, 0, "it is damaged, or a later release wrote it");
    auto fields = parse_fields(text.substr(expected.size()));
    if (!fields)
        throw InputError(origin, 0, "it is damaged");
    return std::move(*fields);
}

std::optional<Fields> StateFile::read(std::size_t fields_in_row) const {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file && errno == ENOENT)
        return std::nullopt;
    if (!file)
        throw InputError(path, 0, "cannot read: " + error_text(errno));
    auto fields = decode_fields(kind, read_stream(file.get(), path, largest_file), path);
    if (fields.size() % fields_in_row != 0)
        throw InputError(path, 0, "it is damaged");
    return fields;
}

void StateFile::write(const Fields& fields) const {
    replace_file(path, encode_fields(kind, fields), {.mode = 0600, .is_durable = is_durable});
}

} // namespace ocfkit::ha
