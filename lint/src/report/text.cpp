#include "wording.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace ocfkit::lint {
namespace {

constexpr std::size_t longest_piece = 160;

std::size_t width_of(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(
        text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

/// A stretch of source on one line, however it was wrapped and however long it is.
std::string excerpt(std::string_view source) {
    std::string text;
    const auto head = source.substr(0, longest_piece * 16);
    const auto start = replace_all(replace_all(std::string(head), "\r", ""), "\\\n", " ");
    for (const char letter :
         head.size() < source.size() ? mask_embedded_start(start, start.size() - 1) : mask_embedded(start))
        if (blanks.find(letter) == std::string_view::npos)
            text += letter;
        else if (!text.ends_with(' '))
            text += ' ';
    if (text.size() <= longest_piece)
        return printable(text);
    auto end = longest_piece;
    while (end > 0 && width_of(text.substr(end, 1)) == 0)
        --end;
    return printable(text.substr(0, end)) + "...";
}

class TextReporter final : public Reporter {
public:
    explicit TextReporter(bool colour) : colour_(colour) {}

    std::string add(const Finding& finding) override {
        const bool is_error = finding.severity == Severity::error;
        const auto* tint = is_error ? "1;31" : "1;33";
        const auto where = finding.labels.front().span;
        const auto position = where.source->position_of(where.offset);
        auto text = fmt::format("{}:{}:{}: {} {} [{}]\n", printable(where.source->name()), position.line,
                                position.column, paint(tint, is_error ? "error:" : "warning:"),
                                paint("1", safe(finding.message)), finding.rule);
        const auto* file = where.source;
        for (const auto& label : finding.labels) {
            if (std::exchange(file, label.span.source) != label.span.source)
                text += fmt::format("{:>8} {}\n", "-->", printable(file->name()));
            text += show(label, tint);
        }
        text += note("why", finding.why) + note("failure", finding.failure) + note("fix", finding.advice);
        for (const auto& statement : finding.statements)
            text += fmt::format("{:9}{}\n", "", paint("32", safe(statement)));
        return text + "\n";
    }

    std::string finish(std::span<const InputError> /*unread*/, const Coverage& /*coverage*/) override {
        return "";
    }

private:
    [[nodiscard]] std::string paint(std::string_view tint, std::string_view text) const {
        return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", tint, text) : std::string(text);
    }

    [[nodiscard]] std::string note(std::string_view heading, const std::string& text) const {
        return text.empty() ? ""
                            : fmt::format("{} {}\n", paint("1", fmt::format("{:>7}:", heading)), safe(text));
    }

    /// Only the label's own span is shown, never its neighbours on the line, which may be secrets.
    [[nodiscard]] std::string show(const Label& label, std::string_view tint) const {
        const auto source = label.span.text();
        const auto start = label.focus ? label.focus.offset - label.span.offset : source.size();
        const auto before = excerpt(source.substr(0, start));
        const auto focus =
            label.secret && label.focus ? std::string(secret_mask) : excerpt(label.focus.text());
        auto text = fmt::format("{:>6} | {}{}{}\n", label.span.line(), before, focus,
                                excerpt(source.substr(start + label.focus.length)));
        if (label.text.empty() && (!label.focus || label.secret))
            return text;
        const std::string marks(label.focus ? std::max<std::size_t>(width_of(focus), 1) : 1, '^');
        return text + fmt::format("{:>6} | {:{}}{}\n", "", "", label.focus ? width_of(before) : 0,
                                  paint(tint, label.text.empty() ? marks : marks + " " + safe(label.text)));
    }

    bool colour_;
};

} // namespace

std::unique_ptr<Reporter> text_reporter(bool colour) {
    return std::make_unique<TextReporter>(colour);
}

} // namespace ocfkit::lint
