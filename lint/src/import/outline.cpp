#include "outline.hpp"

#include <ocfkit/base/secrets.hpp>

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace ocfkit::lint::importing {
namespace {

constexpr std::size_t line_width = 110;
constexpr std::size_t longest_name = 100;
constexpr std::size_t longest_value = 64U << 10U;
/// In a comment, this would begin a waiver.
constexpr std::string_view directive = "ocf-lint:";

bool is_bare(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
}

/// Takes one character off the text. Nothing for a byte that is not UTF-8.
std::optional<std::uint32_t> take_character(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    text.remove_prefix(1);
    if (lead < 0x80)
        return lead;
    const unsigned more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    std::uint32_t code = lead & (0x3FU >> more);
    for (unsigned count = 0; count < more; ++count, text.remove_prefix(1)) {
        if (text.empty() || (static_cast<unsigned char>(text[0]) & 0xC0U) != 0x80)
            return std::nullopt;
        code = (code << 6U) | (static_cast<unsigned char>(text[0]) & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 4> least{0, 0x80, 0x800, 0x10000};
    const bool is_sound =
        lead >= 0xC0 && lead < 0xF8 && code >= least[more] && code <= 0x10FFFF && (code >> 11U) != 0x1B;
    return is_sound ? std::optional(code) : std::nullopt;
}

std::string toml_text(std::string_view text) {
    std::string toml = "\"";
    while (!text.empty()) {
        const auto before = text;
        const auto code = take_character(text).value_or(0xFFFD);
        const auto bytes = before.substr(0, before.size() - text.size());
        if (code == '"' || code == '\\')
            toml.append("\\").append(bytes);
        else if (code == '\n' || code == '\t')
            toml += code == '\n' ? "\\n" : "\\t";
        else if (printable(bytes) == bytes)
            toml += bytes;
        else
            toml += code > 0xFFFF ? fmt::format("\\U{:08X}", code) : fmt::format("\\u{:04X}", code);
    }
    return replace_all(toml, directive, "ocf-lint\\u003A") + '"';
}

std::string key_of(std::string_view name) {
    return std::ranges::all_of(name, is_bare) ? std::string(name) : toml_text(name);
}

std::string list_of(const std::vector<std::string>& texts) {
    std::vector<std::string> items(texts.size());
    std::ranges::transform(texts, items.begin(), [](const std::string& text) { return toml_text(text); });
    const auto line = join(items, ", ");
    return line.size() + 16 <= line_width ? "[" + line + "]" : "[\n    " + join(items, ",\n    ") + ",\n]";
}

class Writer {
public:
    explicit Writer(const Outline& outline) : outline_(outline) {}

    std::string run() && {
        write_notes(outline_.top);
        for (const auto& waiver : outline_.waivers)
            text_ += fmt::format("# {} allow {}\n", directive, printable(waiver));
        text_ += "version = 1\n";
        write_table("cluster", outline_.cluster);
        for (const auto& node : outline_.nodes)
            write_table("node." + key_of(node.name), node);
        for (const auto& service : outline_.services)
            write_service(service);
        for (const auto& rule : outline_.rules)
            write_rule(rule);
        for (const auto& alert : outline_.alerts)
            write_table("alert." + alert.name, alert);
        return std::move(text_);
    }

private:
    void write_comment(const std::string& comment) {
        const auto shown = replace_all(printable(mask_embedded(comment)), directive, "ocf-lint :");
        std::string line = "#";
        for (const auto word : split(shown, " ")) {
            if (line.size() > 3 && line.size() + word.size() >= line_width)
                text_ += std::exchange(line, "#  ") + '\n';
            line.append(" ").append(word);
        }
        text_ += line + '\n';
    }

    void write_notes(const Table& table) {
        std::set<std::string> seen;
        for (const auto& [kind, span, text] : table.notes) {
            const auto comment = kind == Note::Kind::loss
                                     ? fmt::format("Not carried over ({}): {}.", place_of(span), text)
                                 : kind == Note::Kind::task ? fmt::format("To do: {}.", text)
                                                            : text + ".";
            if (seen.insert(comment).second)
                write_comment(comment);
        }
    }

    void write_entry(const Table::Entry& entry) {
        std::vector<std::string> pairs;
        pairs.reserve(entry.values.size());
        for (const auto& [name, value] : entry.values)
            pairs.push_back(fmt::format("{} = {}", key_of(name), toml_text(value)));
        const auto line =
            fmt::format("{} = {}\n", entry.key, pairs.empty() ? entry.toml : "{ " + join(pairs, ", ") + " }");
        if (pairs.empty() || line.size() <= line_width)
            text_ += line;
        else
            for (const auto& pair : pairs)
                text_ += fmt::format("{}.{}\n", entry.key, pair);
    }

    /// The entries of `first` come before its own.
    void write_table(const std::string& header, const Table& table, const Table& first = {}) {
        if (table.entries.empty() && first.entries.empty() && table.notes.empty())
            return;
        text_ += '\n';
        write_notes(table);
        text_ += fmt::format("[{}]\n", header);
        for (const auto* part : {&first, &table})
            for (const auto& entry : part->entries)
                write_entry(entry);
    }

    [[nodiscard]] Table head_of(const ServiceTable& service) const {
        constexpr std::array states{"started", "stopped", "disabled", "ignored"};
        Table head;
        if (service.kind != ServiceKind::single)
            head.set(service.kind == ServiceKind::promotable || service.is_multi_primary ? "promotable"
                                                                                         : "clone",
                     "true");
        if (service.is_multi_primary)
            head.set("multi_primary", "true");
        if (service.is_held && service.state == Requested::started)
            head.set("state", R"("ignored" # until you have settled what was not carried over)");
        else if (service.state != Requested::started)
            head.set_text("state", states.at(static_cast<std::size_t>(service.state)));
        std::vector<std::string> needs;
        std::vector<std::string> after;
        for (const auto& link : service.links)
            (link.is_need ? needs : after)
                .push_back(outline_.services[link.service].name +
                           (link.is_need && link.promoted ? ":promoted" : ""));
        head.set_list("needs", needs);
        head.set_list("after", after);
        return head;
    }

    void write_service(const ServiceTable& service) {
        const auto& resources = service.resources;
        const bool is_ordered = resources.size() > 2 && std::all_of(resources.begin() + 1, resources.end(),
                                                                    std::mem_fn(&ResourceTable::says_so));
        auto head = head_of(service);
        if (is_ordered)
            head.set("ordered", "true");
        write_table("service." + service.name, service, head);
        for (std::size_t at = 0; at < resources.size(); ++at) {
            Table table = resources[at];
            if (resources[at].says_so && !is_ordered)
                table.set_list("after", {resources[at - 1].name});
            write_table(fmt::format("service.{}.resource.{}", service.name, table.name), table);
        }
    }

    void write_rule(const RuleTable& table) {
        if (table.is_dropped)
            return;
        const auto& rule = table.rule;
        Table head;
        head.set_list("services", rule.services);
        std::vector<std::string> nodes;
        nodes.reserve(rule.nodes.size());
        for (const auto& node : rule.nodes)
            nodes.push_back(node.priority == 0 ? node.name : fmt::format("{}:{}", node.name, node.priority));
        head.set_list("nodes", nodes);
        if (rule.strict)
            head.set("strict", "true");
        if (rule.kind != AffinityRule::Kind::nodes)
            head.set_text("affinity", rule.kind == AffinityRule::Kind::together ? "together" : "apart");
        write_table("rule." + table.name, table, head);
    }

    const Outline& outline_;
    std::string text_;
};

} // namespace

void Table::set(std::string_view key, std::string toml) {
    if (const auto entry = std::ranges::find(entries, key, &Entry::key); entry != entries.end())
        entry->toml = std::move(toml);
    else
        entries.push_back({std::string(key), std::move(toml)});
}

void Table::set_text(std::string_view key, std::string_view text) {
    set(key, toml_text(text));
}

void Table::set_duration(std::string_view key, Milliseconds duration) {
    using namespace std::chrono_literals;
    set_text(key, duration >= 1h && duration % 1h == 0ms       ? fmt::format("{}h", duration / 1h)
                  : duration >= 5min && duration % 1min == 0ms ? fmt::format("{}min", duration / 1min)
                                                               : format_duration(duration));
}

void Table::set_list(std::string_view key, const std::vector<std::string>& texts) {
    if (!texts.empty())
        set(key, list_of(texts));
}

void Table::set_values(std::string_view key, Values values) {
    if (!values.empty())
        entries.push_back({std::string(key), "", std::move(values)});
}

std::string toml_of(const Outline& outline) {
    return Writer(outline).run();
}

std::string place_of(Span span) {
    return fmt::format("{}:{}", span.source->name(), span.line());
}

bool is_writable(std::string_view text) {
    if (text.size() > longest_value)
        return false;
    while (!text.empty())
        if (take_character(text).value_or(0) == 0)
            return false;
    return true;
}

bool is_key(std::string_view text) {
    return !text.empty() && text.size() <= longest_name && text[0] != '-' && text[0] != '.' &&
           std::ranges::all_of(text, [](char letter) { return is_bare(letter) || letter == '.'; });
}

std::string Names::take(std::string_view wanted) {
    std::string stem;
    for (const char letter : wanted.substr(0, longest_name))
        if (is_bare(letter) ? letter != '-' || !stem.empty() : !stem.empty() && !stem.ends_with('-'))
            stem += is_bare(letter) ? letter : '-';
    if (stem.ends_with('-') && !wanted.ends_with('-'))
        stem.pop_back();
    if (stem.empty())
        stem = "unnamed";
    auto name = stem;
    while (!uses_.emplace(name, 1).second)
        name = fmt::format("{}-{}", stem.substr(0, longest_name - 10), ++uses_[stem]);
    return name;
}

} // namespace ocfkit::lint::importing
