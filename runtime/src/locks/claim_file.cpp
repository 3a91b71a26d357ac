#include "locks/claim_file.hpp"

#include <ocfkit/base/descriptor.hpp>

#include <array>
#include <charconv>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::runtime {
namespace {

constexpr std::string_view heading = "ocfkit-claim 1\n";

std::int64_t number(std::string_view text) {
    return parse_integer(text).value_or(0);
}

void read_field(ClaimRecord& record, std::string_view field, std::string_view value) {
    const auto head = value.substr(0, value.find(' '));
    const auto tail = value.substr(std::min(head.size() + 1, value.size()));
    if (field == "boot")
        record.boot = value;
    else if (field == "namespace")
        record.pid_namespace = static_cast<std::uint64_t>(number(value));
    else if (field == "runner")
        record.runner = static_cast<int>(number(value));
    else if (field == "purpose")
        record.purpose = value;
    else if (field == "since")
        record.since = Milliseconds(number(value));
    else if (field == "timeout")
        record.timeout = Milliseconds(number(value));
    else if (field == "key")
        record.keys.push_back({std::string(tail), head.starts_with("subtree"), head.ends_with("shared")});
    else if (field == "agent" && number(head) > 1)
        record.agent = {static_cast<int>(number(head)), record.pid_namespace, Milliseconds(number(tail))};
    if (field == "agent" || field == "ending") // several agents may run under one claim, in turn
        record.ending = field == "ending";
}

} // namespace

profiles::LockKey stored_form(profiles::LockKey key) {
    std::string stored;
    for (std::string_view rest = key.text; !rest.empty();) {
        const auto stretch = rest.substr(0, std::max<std::size_t>(rest.find('/'), 1));
        stored += stretch == "/" ? "/" : digest(stretch);
        rest.remove_prefix(stretch.size());
    }
    key.text = std::move(stored);
    return key;
}

std::string format_claim(const ClaimRecord& record) {
    auto text = fmt::format("{}boot {}\nnamespace {}\nrunner {}\npurpose {}\nsince {}\ntimeout {}\n", heading,
                            record.boot, record.pid_namespace, record.runner, printable(record.purpose),
                            record.since.count(), record.timeout.count());
    for (const auto& key : record.keys)
        text += fmt::format("key {},{} {}\n", key.subtree ? "subtree" : "exact",
                            key.shared ? "shared" : "sole", key.text);
    return text;
}

ClaimRecord parse_claim(std::string_view text) {
    ClaimRecord record{.readable = text.starts_with(heading)};
    // A last line without its line break was cut short.
    for (const auto line : split(text.substr(0, text.rfind('\n') + 1), "\n")) {
        const auto field = line.substr(0, line.find(' '));
        read_field(record, field, line.substr(std::min(field.size() + 1, line.size())));
    }
    return record;
}

bool append_agent(int claim) {
    std::array<char, 64> line{"agent"};
    char* end = line.data() + 5;
    for (const std::int64_t value : {std::int64_t{::getpid()}, uptime().count()}) {
        *end++ = ' ';
        end = std::to_chars(end, end + 20, value).ptr;
    }
    *end++ = '\n';
    return write_all(claim, {line.data(), end});
}

void append_ending(int claim) {
    write_all(claim, "ending\n");
}

void append_timeout(int claim, Milliseconds timeout) {
    write_all(claim, fmt::format("timeout {}\n", timeout.count()));
}

} // namespace ocfkit::runtime
