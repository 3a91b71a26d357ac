#include "item.hpp"

#include "syntax/toml.hpp"
#include "syntax/words.hpp"

#include <ocfkit/base/text.hpp>

#include <charconv>
#include <fmt/core.h>

namespace ocfkit::config::reactor {
namespace {

bool is_blank(char letter) {
    return blanks.find(letter) != npos;
}

/// Splits as a shell does, and expands nothing.
class Splitter {
public:
    explicit Splitter(const Tree& item) : text_(item.as_text()), span_(item.span) {
        if (text_.size() > longest_word)
            throw InputError(span_,
                             fmt::format("an item is longer than the limit of {} KiB", longest_word >> 10U));
        places_ = places_in_toml_text(item);
    }

    /// Each word as NAME=VALUE. One without `=` has no `value_span`.
    std::vector<Setting> words() {
        std::vector<Setting> words;
        while (at_ < text_.size())
            if (is_blank(text_[at_]) || text_.substr(at_).starts_with("\\\n"))
                at_ += text_[at_] == '\\' ? 2U : 1U;
            else if (text_[at_] == '#')
                at_ = text_.find('\n', at_);
            else
                words.push_back(word());
        return words;
    }

private:
    Setting word() {
        const auto start = at_;
        std::string letters;
        auto equals = npos;
        char quote = 0;
        for (; at_ < text_.size() && (quote != 0 || !is_blank(text_[at_])); ++at_) {
            const char letter = text_[at_];
            if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
                quote = quote == 0 ? letter : '\0';
                continue;
            }
            const bool escapes = letter == '\\' && quote != '\'' && at_ + 1 < text_.size() &&
                                 (quote == 0 || std::string_view("$`\"\\\n").find(text_[at_ + 1]) != npos);
            if (escapes && text_[++at_] == '\n')
                continue;
            letters += text_[at_];
            equals = equals == npos && text_[at_] == '=' ? at_ : equals;
        }
        if (quote != 0)
            throw InputError(places_[start], "a quote in this item is not closed");
        const auto span = places_[start].through(places_[at_ - 1]);
        if (equals == npos)
            return {letters, "", span};
        const auto split_at = letters.find('=');
        return {letters.substr(0, split_at), letters.substr(split_at + 1), span,
                span_between(*span.source, places_[equals].end(), span.end())};
    }

    std::string_view text_;
    Span span_;
    std::vector<Span> places_;
    std::size_t at_ = 0;
};

/// systemd names a mount unit after its mount point.
std::string mount_point_of(std::string_view stem) {
    std::string path = "/";
    for (std::size_t at = 0; at < stem.size(); ++at) {
        unsigned char byte = 0;
        const std::string digits(stem.substr(at).starts_with("\\x") ? stem.substr(at + 2, 2) : "");
        const auto* end = digits.data() + digits.size();
        if (digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end) {
            path += static_cast<char>(byte);
            at += 3;
        } else {
            path += stem[at] == '-' ? '/' : stem[at];
        }
    }
    return path;
}

void note_fault(const Resource& resource, std::string_view fault, Draft& draft) {
    draft.note({ParseIssue::Kind::value,
                fmt::format("{}: {}", resource.id, fault),
                {resource.id},
                resource.span,
                "the list does not start as it is meant to",
                "write a unit's name, or 'ocf:PROVIDER:TYPE ID NAME=VALUE...'"});
}

Resource read_unit(const Tree& item, Draft& draft) {
    const auto text = trim(item.text);
    if (text.empty())
        throw InputError(item.span, "this item of the start list is empty");
    const auto name = text.substr(0, std::min(text.find_first_of(blanks), text.find('=')));
    const auto first = static_cast<std::size_t>(text.data() - item.text.data());
    if (name.empty() || item.text.size() > longest_word)
        throw InputError(item.span, "this item of the start list is no unit's name");
    const auto places = places_in_toml_text(item);
    Resource unit{.id = std::string(name),
                  .agent = fmt::format("systemd:{}", name),
                  .span = places[first].through(places[first + name.size() - 1])};
    if (name != text)
        note_fault(unit, "a unit's name is one word", draft);
    if (constexpr std::string_view suffix = ".mount"; name.ends_with(suffix))
        unit.mount_point = {"", mount_point_of(name.substr(0, name.size() - suffix.size())), unit.span};
    return unit;
}

Resource read_ocf(const Tree& item, Draft& draft) {
    const auto words = Splitter(item).words();
    const auto& agent = words.front();
    const bool has_id = words.size() > 1 && !words[1].value_span && !words[1].name.empty();
    if (agent.value_span || split(agent.name, ":").size() != 3)
        throw InputError(agent.span, "an agent is written as ocf:PROVIDER:TYPE");
    Resource resource{.id = has_id ? words[1].name : agent.name.substr(agent.name.rfind(':') + 1),
                      .agent = agent.name,
                      .advised_operations = true,
                      .span = has_id ? agent.span.through(words[1].span) : agent.span};
    if (!has_id)
        note_fault(resource, "the instance's id is missing after the agent", draft);
    draft.budget.spend(words.size(), item.span);
    assign_all(resource.parameters, {words.begin() + (has_id ? 2 : 1), words.end()});
    return resource;
}

} // namespace

Resource read_item(const Tree& item, Draft& draft) {
    auto resource = trim(item.as_text()).starts_with("ocf:") ? read_ocf(item, draft) : read_unit(item, draft);
    resource.id_is_local = true;
    return resource;
}

} // namespace ocfkit::config::reactor
