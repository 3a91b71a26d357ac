#include "process/capture.hpp"

#include <ocfkit/base/text.hpp>

namespace ocfkit::runtime {
namespace {

constexpr std::size_t longest_reason = 4096;

void keep_end(std::string& text, std::size_t length) {
    text.erase(0, text.size() - std::min(text.size(), length));
}

} // namespace

void ReasonFinder::feed(std::string_view piece) {
    window_ += piece;
    const std::string_view window = window_;
    for (auto found = window.find(prefix_); found != std::string_view::npos;
         found = window.find(prefix_, found + 1)) {
        piece = window.substr(found + prefix_.size());
        reason_.clear();
        in_reason_ = true;
    }
    if (in_reason_) {
        const auto line_end = piece.find('\n');
        reason_ += piece.substr(0, std::min(line_end, longest_reason - reason_.size()));
        in_reason_ = line_end == std::string_view::npos;
    }
    keep_end(window_, prefix_.size() - 1);
}

Capture::Capture(const SecretFilter& secrets, const Observer& observer)
    : observer_(observer), channels_{{{secrets}, {secrets}, {secrets}}} {}

void Capture::feed(Stream stream, std::string_view piece) {
    // The reason is sought before masking, since a secret may be part of the prefix.
    if (stream != Stream::out)
        (stream == Stream::err ? reason_ : traced_reason_).feed(piece);
    keep(stream, channel(stream).filter.feed(piece));
}

void Capture::keep(Stream stream, std::string_view text) {
    auto& [filter, kept, total] = channel(stream);
    const auto within_limit = text.substr(0, most_output - std::min(total, most_output));
    total += text.size();
    if (observer_.on_output && !within_limit.empty())
        observer_.on_output(stream, within_limit);
    kept += stream == Stream::out ? within_limit : text;
    if (kept.size() > most_output + (most_output / 2))
        keep_end(kept, most_output);
}

void Capture::finish(Result& result) {
    const auto take = [&](Stream stream) {
        auto& ended = channel(stream);
        keep(stream, ended.filter.finish());
        keep_end(ended.kept, most_output);
        result.truncated = result.truncated || ended.total > most_output;
        return std::move(ended.kept);
    };
    result.out = take(Stream::out);
    result.err = take(Stream::err);
    result.trace = take(Stream::trace);
    const auto& finder = reason_.reason().empty() ? traced_reason_ : reason_;
    const auto& secrets = channel(Stream::err).filter;
    const auto& reason = finder.reason();
    result.exit_reason =
        trim(reason.size() < longest_reason ? secrets.mask(reason) : secrets.mask_start(reason));
}

} // namespace ocfkit::runtime
