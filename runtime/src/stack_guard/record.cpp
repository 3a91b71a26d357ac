#include "stack_guard/record.hpp"

#include "locks/processes.hpp"

#include <ocfkit/base/system.hpp>

#include <charconv>
#include <fmt/core.h>

namespace ocfkit::runtime {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view any_record_heading = "ocfkit-instance ";
constexpr std::string_view record_heading = "ocfkit-instance 1\n";

void add_line(std::string& text, std::string_view field, const Words& words) {
    text += field;
    for (const auto& word : words) {
        text += word.empty() ? " %" : " ";
        for (const char letter : word)
            if (letter == '%' || static_cast<unsigned char>(letter) <= ' ')
                text += fmt::format("%{:02x}", static_cast<unsigned char>(letter));
            else
                text += letter;
    }
    text += '\n';
}

std::string decode(std::string_view word) {
    std::string text;
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (word[at] != '%') {
            text += word[at];
        } else if (unsigned char letter = 0; at + 2 < word.size()) {
            std::from_chars(word.data() + at + 1, word.data() + at + 3, letter, 16);
            text += static_cast<char>(letter);
            at += 2;
        }
    }
    return text;
}

std::string flag(bool value) {
    return value ? "1" : "0";
}

void read_line(InstanceRecord& record, const Words& words) {
    const auto word = [&](std::size_t at) { return at < words.size() ? words[at] : std::string(); };
    const auto is_set = [&](std::size_t at) { return word(at) == "1"; };
    const auto& field = words.front();
    auto& footprint = record.footprint;
    if (field == "started") {
        record.boot = word(1);
        record.since = parse_integer(word(2)).value_or(0);
    } else if (field == "instance") {
        record.name = word(1);
        record.agent = word(2);
        record.program = word(3);
    } else if (field == "timeout") {
        record.timeouts[word(1)] = Milliseconds(parse_integer(word(2)).value_or(default_timeout.count()));
    } else if (field == "variable") {
        record.variables[word(1)] = word(2);
    } else if (field == "secrets") {
        record.secrets.assign(words.begin() + 1, words.end());
    } else if (field == "secret-file") {
        record.secret_files[word(1)] = word(2);
    } else if (field == "shown") {
        record.shown_identity.assign(words.begin() + 1, words.end());
    } else if (field == "key") {
        record.keys.push_back({word(1), is_set(2), is_set(3)});
    } else if (field == "is") {
        footprint.identities.push_back({word(1), word(2), is_set(3)});
    } else if (field == "defined" && words.size() > 2) {
        footprint.defining_values.push_back({word(1), {words.begin() + 2, words.end()}});
    } else if (field == "provides") {
        footprint.provisions.push_back({word(1), is_set(2), is_set(3)});
    } else if (field == "on") {
        footprint.dependencies.push_back({word(1), word(2), is_set(3)});
    }
}

} // namespace

std::string InstanceRecord::title() const {
    return mask(
        fmt::format("{} ({}{})", name, agent, shown_identity.empty() ? "" : ", " + shown_identity.front()));
}

bool InstanceRecord::started_before(const InstanceRecord& other) const {
    return std::pair(boot == boot_id(), since) < std::pair(other.boot == boot_id(), other.since);
}

std::string format_record(const InstanceRecord& record) {
    std::string text(record_heading);
    add_line(text, "started", {record.boot, std::to_string(record.since)});
    add_line(text, "instance", {record.name, record.agent, record.program});
    for (const auto& [action, limit] : record.timeouts)
        add_line(text, "timeout", {action, std::to_string(limit.count())});
    for (const auto& [name, value] : record.variables)
        add_line(text, "variable", {name, value});
    add_line(text, "secrets", record.secrets);
    for (const auto& [name, path] : record.secret_files)
        add_line(text, "secret-file", {name, path});
    add_line(text, "shown", record.shown_identity);
    for (const auto& key : record.keys)
        add_line(text, "key", {key.text, flag(key.subtree), flag(key.shared)});
    for (const auto& identity : record.footprint.identities)
        add_line(text, "is", {identity.text, identity.qualifier, flag(identity.numbered)});
    for (const auto& defining : record.footprint.defining_values) {
        auto words = defining.names;
        words.insert(words.begin(), defining.parameter);
        add_line(text, "defined", words);
    }
    for (const auto& provision : record.footprint.provisions)
        add_line(text, "provides", {provision.thing, flag(provision.when_promoted), flag(provision.covers)});
    for (const auto& dependency : record.footprint.dependencies)
        add_line(text, "on", {dependency.thing, dependency.how, flag(dependency.is_need)});
    return text + "end\n";
}

std::optional<InstanceRecord> parse_record(std::string_view text) {
    if (!text.starts_with(any_record_heading) || !text.ends_with("\nend\n"))
        return std::nullopt;
    InstanceRecord record{.readable = text.starts_with(record_heading)};
    if (!record.readable)
        return record;
    for (const auto line : split(text, "\n")) {
        Words words;
        for (const auto word : split(line, " "))
            words.push_back(decode(word));
        if (!words.empty())
            read_line(record, words);
    }
    return record;
}

} // namespace ocfkit::runtime
