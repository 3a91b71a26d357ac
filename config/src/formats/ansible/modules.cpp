#include "modules.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::ansible {
namespace {

/// How long the word at the start of `text` is. Quotes and placeholders may hold blanks.
std::size_t word_length(std::string_view text) {
    std::size_t at = 0;
    for (char quote = 0; at < text.size() && (quote != 0 || blanks.find(text[at]) == npos); ++at)
        if (text.substr(at).starts_with("{{"))
            at = std::min(text.find("}}", at), text.size()) + 1;
        else if (text[at] == '\\' && quote != '\'' && text.substr(at + 1, 1).find_first_of(blanks) == npos)
            ++at;
        else if (text[at] == quote || (quote == 0 && (text[at] == '"' || text[at] == '\'')))
            quote = quote == 0 ? text[at] : '\0';
    return std::min(at, text.size());
}

/// A word as a shell must be given it, to take none of it for an operator.
std::string escaped(std::string_view word, bool is_literal) {
    std::string text;
    char quote = 0;
    for (std::size_t at = 0; at < word.size(); ++at) {
        const char letter = word[at];
        if (word.substr(at).starts_with("{{")) {
            const auto end = std::min(word.find("}}", at), word.size()) + 1;
            text += word.substr(at, end + 1 - at);
            at = end;
            continue;
        }
        const bool is_escaped = !is_literal && at > 0 && word[at - 1] == '\\';
        const std::string_view special = is_literal ? ";&|<>()#` \t\"'\\" : ";&|<>()#`";
        if (quote == 0 && !is_escaped && special.find(letter) != npos)
            text += '\\';
        else if (!is_escaped && (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))))
            quote = quote == 0 ? letter : '\0';
        text += is_literal && letter == '\n' ? ' ' : letter;
    }
    return text;
}

/// Ansible takes its own options out of a command line, and each backslash that stands alone.
std::string command_line(std::string_view line, bool has_shell) {
    std::string text;
    for (bool continues = false; !line.empty();) {
        const auto gap = line.substr(0, line.find_first_not_of(blanks));
        text += has_shell && !continues ? gap : " ";
        line.remove_prefix(gap.size());
        const bool is_comment = has_shell && line.starts_with('#');
        const auto word = line.substr(0, is_comment ? line.find('\n') : word_length(line));
        line.remove_prefix(word.size());
        continues = word == "\\";
        const bool is_own = word.find('=') != npos && is_one_of(word.substr(0, word.find('=')),
                                                                "chdir creates removes executable warn");
        if (!continues && !is_own)
            text += has_shell ? std::string(word) : escaped(word, false);
    }
    return text;
}

/// From the first of a collection's values to the last.
Span extent_of(const Tree& tree) {
    auto span = tree.span;
    for (const auto& child : tree.children)
        if (child.span.offset >= span.end())
            span = span.through(child.span);
    return span;
}

class Arguments {
public:
    Arguments(const Tree& call, const Tree& more) : own_(arguments_of(call)), more_(more) {}

    [[nodiscard]] const Tree* find(std::string_view name) const {
        const auto* found = own_.find(name);
        return found != nullptr ? found : more_.find(name);
    }
    std::string operator()(std::string_view name, std::string_view otherwise = "") const {
        const auto* found = find(name);
        const auto text = found != nullptr ? text_of(*found).value_or("") : "";
        return text.empty() || text == "{{ omit }}" ? std::string(otherwise) : text;
    }
    [[nodiscard]] bool has_all(std::string_view names) const {
        return std::ranges::all_of(split(names),
                                   [&](std::string_view name) { return !(*this)(name).empty(); });
    }

private:
    Tree own_;
    const Tree& more_;
};

ShellCommand command_for_program(std::string_view module, const Tree& call, const Tree& more) {
    const Arguments given(is_scalar(call) ? Tree() : call, more);
    const auto* line = call.kind == Tree::Kind::text ? &call : given.find("cmd");
    ShellCommand command;
    if (line != nullptr) {
        command = {command_line(line->text, module != "command"), line->span};
    } else if (const auto* words = given.find("argv")) {
        command.span = extent_of(*words);
        for (const auto& word : words->children)
            command.text += escaped(text_of(word).value_or(""), true) + " ";
    }
    if (const auto* input = given.find("stdin"); input != nullptr && command.text.find("crm") != npos) {
        command.text =
            fmt::format("{} <<'end of input'\n{}\nend of input\n", trim(command.text), input->text);
        command.span = input->span;
    }
    return command;
}

std::string resource_command(const Arguments& given, ShellCommand& command) {
    const auto kind = given("resource_class");
    auto name = given("name");
    if (given("state") == "absent")
        return "resource delete " + name;
    if (!given.has_all("name resource_type"))
        return "";
    if (is_one_of(kind, "master promotable")) {
        command.clone = name;
        name = command.child = given("child_name", name + "-child");
    }
    return fmt::format("{} create {} {} {}", kind == "stonith" ? "stonith" : "resource", name,
                       given("resource_type"), given("options"));
}

std::string constraint_command(std::string_view module, const Arguments& given) {
    const bool has_pair = given.has_all("resource1 resource2");
    if (module == "pcs_constraint_order" && has_pair)
        return fmt::format("constraint order {} {} then {} {} kind={} symmetrical={}",
                           given("resource1_action", "start"), given("resource1"),
                           given("resource2_action", "start"), given("resource2"), given("kind", "Mandatory"),
                           lower(given("symmetrical", "true")));
    if (module == "pcs_constraint_colocation" && has_pair)
        return fmt::format("constraint colocation add {} {} with {} {} score={}", given("resource1_role"),
                           given("resource1"), given("resource2_role"), given("resource2"),
                           given("score", "INFINITY"));
    if (module == "pcs_constraint_location" && given.has_all("resource node_name"))
        return fmt::format("constraint location {} prefers {}={}", given("resource"), given("node_name"),
                           given("score", "INFINITY"));
    if (module == "pcs_constraint_location" && given.has_all("resource rule constraint_id"))
        return fmt::format("constraint location {} rule constraint-id={} score={} {}", given("resource"),
                           given("constraint_id"), given("score", "INFINITY"), given("rule"));
    return "";
}

/// The modules of ondrejhome.ha_cluster, as the arguments of pcs.
std::string pcs_command(std::string_view module, const Arguments& given, ShellCommand& command) {
    const bool removes = given("state") == "absent";
    const auto pair = fmt::format("{}={}", given("name"), escaped(removes ? "" : given("value"), true));
    if (module == "pcs_resource")
        return resource_command(given, command);
    if (module == "pcs_property" && given.has_all("name"))
        return given.has_all("node") ? fmt::format("node attribute {} {}", given("node"), pair)
                                     : "property set " + pair;
    if (module == "pcs_resource_defaults" && given.has_all("name"))
        return fmt::format("resource {}defaults update {}", given("defaults_type") == "op" ? "op " : "",
                           pair);
    if (removes)
        return "";
    if (module == "pcs_cluster" && given.has_all("cluster_name node_list"))
        return fmt::format("cluster setup {} {}", given("cluster_name"), given("node_list"));
    if (module == "pcs_stonith_level" && given.has_all("level node_name stonith_device"))
        return fmt::format("stonith level add {} {} {}", given("level"), given("node_name"),
                           given("stonith_device"));
    return constraint_command(module, given);
}

} // namespace

bool runs_commands(std::string_view module) {
    return is_one_of(module, "command shell raw");
}

bool configures_cluster(std::string_view module) {
    return (module.starts_with("pcs_") || module.starts_with("pacemaker_")) &&
           !is_one_of(module.substr(module.find('_') + 1), "auth wait_for quorum_qdevice info is_active") &&
           module != "pacemaker_cluster";
}

ShellCommand command_of(std::string_view module, const Tree& call, const Tree& more) {
    if (runs_commands(module))
        return command_for_program(module, call, more);
    ShellCommand command{.span = extent_of(call)};
    if (const auto words = pcs_command(module, Arguments(call, more), command); !words.empty())
        command.text = "pcs " + command_line(words, false);
    return command;
}

Tree arguments_of(const Tree& call) {
    if (call.kind != Tree::Kind::text)
        return call;
    Tree table{.span = call.span};
    for (auto rest = trim(call.text); !rest.empty();) {
        const auto word = rest.substr(0, word_length(rest));
        rest = trim(rest.substr(word.size()));
        const auto sign = word.find('=');
        if (sign == npos)
            continue;
        auto value = word.substr(sign + 1);
        if (value.size() > 1 && value.front() == value.back() && value.find_first_of("\"'") == 0)
            value = value.substr(1, value.size() - 2);
        table.children.push_back({Tree::Kind::text,
                                  std::string(word.substr(0, sign)),
                                  std::string(value),
                                  {},
                                  call.span,
                                  call.span});
    }
    return table;
}

} // namespace ocfkit::config::ansible
