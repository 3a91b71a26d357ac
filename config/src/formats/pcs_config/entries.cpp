#include "entries.hpp"

#include "format.hpp"
#include "syntax/lines.hpp"

#include <algorithm>
#include <array>

namespace ocfkit::config::pcs_config {
namespace {

struct Heading {
    std::string_view label;
    Section section;
};

constexpr std::array<Heading, 26> headings{{
    {"Cluster Name", Section::ignored},
    {"Corosync Nodes", Section::nodes},
    {"Pacemaker Nodes", Section::nodes},
    {"Resources", Section::resources},
    {"Stonith Devices", Section::resources},
    {"Fencing Levels", Section::levels},
    {"Location Constraints", Section::locations},
    {"Location Set Constraints", Section::locations},
    {"Ordering Constraints", Section::orders},
    {"Order Constraints", Section::orders},
    {"Order Set Constraints", Section::orders},
    {"Colocation Constraints", Section::colocations},
    {"Colocation Set Constraints", Section::colocations},
    {"Ticket Constraints", Section::tickets},
    {"Ticket Set Constraints", Section::tickets},
    {"Resources Defaults", Section::resource_defaults},
    {"Operations Defaults", Section::operation_defaults},
    {"Cluster Properties", Section::properties},
    {"Node Attributes", Section::node_attributes},
    {"Tags", Section::tags},
    {"Quorum", Section::quorum},
    {"Alerts", Section::alerts},
    {"ACLs", Section::unmodelled},
    {"UID/GID", Section::ignored},
    {"Node Utilization", Section::unmodelled},
    {"Booth", Section::unmodelled},
}};

constexpr std::array<std::string_view, 44> labels{"Resource",
                                                  "Group",
                                                  "Clone",
                                                  "Master",
                                                  "Bundle",
                                                  "Description",
                                                  "Attributes",
                                                  "Meta Attrs",
                                                  "Meta Attributes",
                                                  "Utilization",
                                                  "Operations",
                                                  "Docker",
                                                  "Podman",
                                                  "Rkt",
                                                  "Container",
                                                  "Network",
                                                  "Port Mapping",
                                                  "Storage Mapping",
                                                  "Target",
                                                  "Node",
                                                  "Resource pattern",
                                                  "Enabled on",
                                                  "Disabled on",
                                                  "Constraint",
                                                  "Rules",
                                                  "Rule",
                                                  "Expression",
                                                  "Date Spec",
                                                  "Duration",
                                                  "Lifetime",
                                                  "Resource Sets",
                                                  "Set Constraint",
                                                  "Resource Set",
                                                  "Resources",
                                                  "Prefers",
                                                  "Avoids",
                                                  "Options",
                                                  "Device",
                                                  "Model",
                                                  "Heuristics",
                                                  "Allowed to run",
                                                  "Not allowed to run",
                                                  "Preferred by",
                                                  "Avoided by"};

bool is_constraint(Section section) {
    return section >= Section::locations && section <= Section::tickets;
}

/// A web page has these for blanks.
constexpr std::string_view no_break = "\xC2\xA0";

bool begins_with_blank(std::string_view text) {
    return text.find_first_of(blanks) == 0 || text.starts_with(no_break);
}

std::size_t after_blanks(std::string_view text, std::size_t at) {
    while (begins_with_blank(text.substr(at, 2)))
        at += text[at] == no_break[0] ? no_break.size() : 1;
    return at;
}

/// Takes the blanks off the start of a line, and returns their width.
std::size_t take_indent(std::string_view& line) {
    std::size_t width = 0;
    while (line.starts_with(' ') || line.starts_with('\t') || line.starts_with(no_break)) {
        width += line[0] == '\t' ? 8 - (width % 8) : 1;
        line.remove_prefix(line.starts_with(no_break) ? no_break.size() : 1);
    }
    return width;
}

/// "Rule" of "Rule (expired): ...".
std::string_view label_of(std::string_view line) {
    const auto colon = line.substr(0, 40).find(':');
    if (colon == npos || (colon + 1 < line.size() && !begins_with_blank(line.substr(colon + 1, 2))))
        return {};
    return line.substr(0, std::min(colon, line.substr(0, colon).find(" (")));
}

/// The command on a line that begins with a shell's prompt, or with pcs itself.
std::optional<std::string_view> command_on(std::string_view line) {
    if (line.starts_with("pcs ") || line.starts_with("sudo "))
        return line;
    if (line.starts_with('[') && line.find("] pcs ") == line.find(']') && line.find(']') != npos)
        return line.substr(line.find(']') + 2);
    const auto end = line.substr(0, 200).find_first_of("#$%>");
    if (end == npos)
        return std::nullopt;
    const auto prompt = line.substr(0, end);
    const auto command = trim(line.substr(end + 1));
    if (prompt.empty() && line[0] == '#') // or else it is a comment
        return command.starts_with("pcs ") || command.starts_with("sudo ") ? std::optional(command)
                                                                           : std::nullopt;
    const bool is_prompt = prompt.empty() || prompt.starts_with('[') || prompt.ends_with("~ ") ||
                           prompt.find_first_of(" \t=") == npos;
    return is_prompt && (end + 1 == line.size() || line[end + 1] == ' ' || prompt.ends_with(']'))
               ? std::optional(command)
               : std::nullopt;
}

/// The operands of a call of pcs. Nothing for another program.
std::optional<std::vector<std::string_view>> operands_of(std::string_view command) {
    const auto words = split(command.substr(0, command.find_first_of("|>;&")));
    const auto program = std::ranges::find_if(
        words, [](std::string_view word) { return word == "pcs" || word.ends_with("/pcs"); });
    if (program == words.end())
        return std::nullopt;
    std::vector<std::string_view> operands;
    for (auto word = program + 1; word != words.end(); ++word)
        if (!word->starts_with('-') && *(word - 1) != "-f")
            operands.push_back(*word);
    return operands;
}

/// What a command's output begins with. It also tells what an empty output has shown.
Section section_after(std::string_view command, Unshown& unshown) {
    auto operands = operands_of(command).value_or(std::vector<std::string_view>());
    const auto query = std::ranges::find_if(
        operands, [](std::string_view word) { return is_one_of(word, "config show list"); });
    const bool is_query = query != operands.end();
    const bool is_whole = !is_query || query + 1 == operands.end();
    const auto noun = join({operands.begin(), query}, " ");
    if (noun.empty())
        return is_query ? Section::resources : Section::ignored;
    if (is_one_of(noun, "resource stonith")) {
        if (!is_query || *query == "list" || (*query == "show" && is_whole && command.find("--") == npos))
            return Section::ignored; // their state, or the agents
        auto& part = noun == "resource" ? unshown.resources : unshown.fence_devices;
        part = part && !is_whole;
        return Section::resources;
    }
    unshown.constraints = unshown.constraints && noun != "constraint";
    static constexpr std::array<Heading, 13> nouns{{{"constraint", Section::locations},
                                                    {"constraint location", Section::locations},
                                                    {"constraint order", Section::orders},
                                                    {"constraint colocation", Section::colocations},
                                                    {"constraint ticket", Section::tickets},
                                                    {"resource defaults", Section::resource_defaults},
                                                    {"resource op defaults", Section::operation_defaults},
                                                    {"property", Section::properties},
                                                    {"stonith level", Section::levels},
                                                    {"node attribute", Section::node_attributes},
                                                    {"tag", Section::tags},
                                                    {"alert", Section::alerts},
                                                    {"quorum", Section::quorum}}};
    if (const auto* known = std::ranges::find(nouns, noun, &Heading::label); known != nouns.end())
        return known->section;
    const bool changes = is_one_of(operands[0], "resource stonith constraint property tag") &&
                         operands.size() > 2 && !is_query &&
                         !is_one_of(operands[1], "status describe cleanup refresh failcount ref restart");
    return changes ? Section::change : Section::ignored;
}

bool is_remark(std::string_view line) {
    return line.empty() || line.starts_with('#') || line.starts_with("```") || line.starts_with("Warning:") ||
           line.starts_with("Deprecation Warning:") || line == "No defaults set" || line == "No tags defined";
}

class Splitter {
public:
    explicit Splitter(const Source& source) : source_(source) {}

    Listing run() && {
        for (std::string_view text = source_.text(); !text.empty();) {
            auto line = take_line(text);
            const auto indent = take_indent(line);
            if (const auto command = command_on(line))
                read_prompt(line, *command);
            else if (!is_remark(line) && !is_foreign_)
                read_line(line, indent);
        }
        auto& unshown = listing_.unshown;
        unshown.constraints =
            unshown.constraints && (has_prompt_ || !has_constraints_) && !(has_orders_ && has_colocations_);
        unshown.resources = unshown.resources && (has_prompt_ || !has_resources_);
        return std::move(listing_);
    }

private:
    [[nodiscard]] Span span_of(std::string_view part) const { return span_of_view(source_, part); }

    void read_prompt(std::string_view line, std::string_view command) {
        section_ = section_after(command, listing_.unshown);
        // A file that holds a listing may be shown with cat.
        if (command.starts_with("cat ") && section_ == Section::ignored)
            section_ = Section::resources;
        else
            has_prompt_ = has_prompt_ || !command.empty();
        is_foreign_ = section_ >= Section::change;
        const auto start = span_of(line.substr(0, 0));
        listing_.entries.push_back({section_, {}, true, 0, start, start});
    }

    void read_heading(const Heading& heading) {
        auto& unshown = listing_.unshown;
        section_ = heading.section;
        // Only all of `pcs config` has these, and from 0.11.6 on it leaves out what is empty.
        if (heading.label == "Cluster Name" || heading.label == "Pacemaker Nodes")
            unshown = {};
        unshown.resources = unshown.resources && heading.label != "Resources";
        unshown.fence_devices = unshown.fence_devices && heading.label != "Stonith Devices";
        unshown.properties = unshown.properties && section_ != Section::properties;
        has_constraints_ = has_constraints_ || is_constraint(section_);
        has_orders_ = has_orders_ || section_ == Section::orders;
        has_colocations_ = has_colocations_ || section_ == Section::colocations;
    }

    void read_line(std::string_view line, std::size_t indent) {
        if (line.find('\x1b') != npos)
            throw InputError(span_of(line),
                             "it holds a terminal's colour codes; send the output of pcs to a file");
        auto label = label_of(line);
        const auto body = label.empty() ? line : line.substr(line.find(':') + 1);
        const auto* heading = std::ranges::find(headings, label, &Heading::label);
        const bool is_heading = heading != headings.end() && (label != "Resources" || body.empty());
        if (is_heading)
            read_heading(*heading);
        else if (std::ranges::find(labels, label) == labels.end())
            label = {};
        if (is_one_of(label, "Group Clone Master Bundle") ||
            (label == "Resource" && body.find("(class=") != npos))
            section_ = Section::resources;
        else if (section_ == Section::resources && is_one_of(label, "Target Node"))
            section_ = Section::levels;
        has_resources_ = has_resources_ || (section_ == Section::resources && label == "Resource");
        if (label.empty() && continues(line, indent))
            listing_.entries.back().body = listing_.entries.back().body.through(span_of(line));
        else
            listing_.entries.push_back(
                {section_, label, is_heading, indent, span_of(line), span_of(label.empty() ? line : body)});
    }

    [[nodiscard]] bool continues(std::string_view line, std::size_t indent) const {
        if (listing_.entries.empty() || listing_.entries.back().is_heading)
            return false;
        const auto& last = listing_.entries.back();
        const auto first = line.substr(0, line.find_first_of(blanks));
        const bool is_option = first.find('=') != npos || first.starts_with('(');
        if (section_ == Section::resources)
            return indent > last.indent || is_option ||
                   (last.label == "Operations" && line.find('=') != npos);
        if (!is_constraint(section_))
            return false;
        const bool heads_list = !last.label.empty() && last.body.length == 0 && last.label != "Constraint";
        return is_option ||
               (indent > last.indent && !heads_list && last.label != "Resource" && last.label != "Node");
    }

    const Source& source_;
    Listing listing_;
    Section section_ = Section::resources;
    bool is_foreign_ = false; ///< the output of a command that lists no configuration
    bool has_prompt_ = false;
    bool has_resources_ = false;
    bool has_constraints_ = false;
    bool has_orders_ = false;
    bool has_colocations_ = false;
};

/// The place of the quote or bracket that closes the one at `at`, if it is near.
std::size_t closing(std::string_view text, std::size_t at) {
    constexpr std::size_t farthest = 4096;
    text = text.substr(0, at + farthest);
    const char mark = text[at] == '(' ? ')' : text[at];
    for (auto end = text.find(mark, at + 1); end != npos; end = text.find(mark, end + 1))
        if (text[end - 1] != '\\' &&
            (end + 1 == text.size() || std::string_view(" \t\r\n,=)\xC2").find(text[end + 1]) != npos))
            return end;
    return npos;
}

/// A terminal's width makes pcs break lines at blanks, and after hyphens.
std::string unwrapped(std::string_view text) {
    std::string whole;
    while (text.find_first_of("\r\n") != npos) {
        whole.append(take_line(text));
        whole.append(whole.ends_with('-') ? "" : " ");
        take_indent(text);
    }
    return replace_all(whole.append(text), no_break, " ");
}

/// Reads the word at `at`, and returns its end.
std::size_t read_word(std::string_view text, std::size_t at, std::string& word) {
    for (const auto start = at; at < text.size() && !begins_with_blank(text.substr(at, 2));) {
        const bool is_quote = (text[at] == '"' || text[at] == '\'') && (at == start || text[at - 1] == '=');
        const auto end = is_quote || (at == start && text[at] == '(') ? closing(text, at) : npos;
        if (end != npos) {
            word += is_quote ? replace_all(unwrapped(text.substr(at + 1, end - at - 1)), "\\\"", "\"")
                             : unwrapped(text.substr(at, end + 1 - at));
            at = end + 1;
            continue;
        }
        word += text[at++];
        if (word.size() > 1 && word.back() == '-' && text.substr(at).find_first_of("\r\n") == 0)
            at = std::min(text.find_first_not_of(blanks, at), text.size());
    }
    return at;
}

void add_bracketed(const Word& word, std::vector<Setting>& options) {
    const auto inside = std::string_view(word.text).substr(1, word.text.size() - 2);
    const auto add = [&](std::string_view name, std::string_view value) {
        options.push_back({std::string(name), std::string(trim(value)), word.span});
    };
    const auto sign = inside.find_first_of(":=");
    if (inside == "non-symmetrical")
        add("symmetrical", "false");
    else if (sign == npos) // pcs 0.9 once named neither
        add(is_one_of(inside, "Mandatory Optional Serialize") ? "kind" : "score", inside);
    else if (inside[sign] == ':' && !inside.starts_with("Options"))
        add(inside.substr(0, sign), inside.substr(sign + 1));
    else
        for (const auto pair : split(inside))
            if (const auto equals = pair.find('='); equals != npos)
                add(pair.substr(0, equals), pair.substr(equals + 1));
}

} // namespace

bool is_listing(std::string_view text) {
    constexpr std::array signs{"(class=", " Constraints:", "Cluster Properties:", "Pacemaker Nodes:"};
    if (text.starts_with("#!") ||
        std::ranges::none_of(signs, [&](const char* sign) { return text.find(sign) != npos; }))
        return false;
    Unshown unused;
    while (!text.empty()) {
        auto line = take_line(text);
        take_indent(line);
        const auto label = label_of(line);
        if ((label == "Resource" && line.find("(class=") != npos) || label == "Cluster Properties" ||
            label == "Pacemaker Nodes" || label.ends_with(" Constraints"))
            return true;
        if (const auto command = command_on(line);
            command && section_after(*command, unused) == Section::change)
            return false;
    }
    return false;
}

Listing split_entries(const Source& source) {
    return Splitter(source).run();
}

std::vector<Word> words_of(Span body) {
    const auto text = body.text();
    std::vector<Word> words;
    for (auto at = after_blanks(text, 0); at < text.size(); at = after_blanks(text, at)) {
        Word word;
        const auto start = std::exchange(at, read_word(text, at, word.text));
        word.span = span_between(*body.source, body.offset + start, body.offset + at);
        append_word(words, std::move(word));
    }
    return words;
}

std::vector<Setting> options_in(std::span<const Word> words) {
    std::vector<Setting> options;
    for (const auto& word : words) {
        if (word.text.starts_with('(') && word.text.ends_with(')'))
            add_bracketed(word, options);
        else if (word.is_pair())
            options.push_back(word.setting());
        if (options.size() > most_settings_in_one_place)
            refuse_many_settings(word.span);
    }
    return options;
}

} // namespace ocfkit::config::pcs_config
