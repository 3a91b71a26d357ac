#include "transcript.hpp"

#include "reader.hpp"
#include "scanning.hpp"

#include <algorithm>

namespace ocfkit::config::script {
namespace {

/// A compound command is looked for in this many lines at most.
constexpr int longest_typed_command = 100;

struct Prompt {
    enum class Kind : std::uint8_t { none, bare, shell, crm };

    Kind kind = Kind::none; ///< a bare one is only # or $
    std::size_t length = 0;
    std::string_view level; ///< crm's
};

std::string_view first_word(std::string_view line) {
    line = trim(line);
    return line.substr(0, line.find_first_of(blanks));
}

bool calls_tool(std::string_view line) {
    const auto word = first_word(line);
    const auto next = first_word(trim(line).substr(word.size()));
    return is_tool(program_of(word == "sudo" ? next : word));
}

/// "[root@n1 ~]# ", "root@n1:~# ", "n1:~ # ", "n1# ", "crm(live/n1)configure# ", "# ", "$ " or "> "
Prompt prompt_of(std::string_view line) {
    if (line.starts_with("> ") && calls_tool(line.substr(2)))
        return {Prompt::Kind::shell, 1};
    const auto start = line.find_first_not_of(" \t");
    const auto sign = line.substr(0, 100).find_first_of("#$");
    if (sign == npos)
        return {};
    const auto head = line.substr(start, sign - start);
    const bool has_blank = line.substr(sign + 1, 1).find_first_not_of(blanks) == npos;
    if (head.starts_with("crm(") && head.find(')') != npos && line[sign] == '#')
        return {Prompt::Kind::crm, sign + 1, trim(head.substr(head.find(')') + 1))};
    if (head.empty())
        return has_blank ? Prompt{Prompt::Kind::bare, sign + 1} : Prompt();
    const auto name = trim(head);
    const bool is_bracketed = name.starts_with('[') && name.ends_with(']') && name.find_first_of(" \t") != 1;
    const bool is_one_word =
        name.find_first_of(" \t=\"'(){};&|") == npos &&
        (name.size() == head.size() ? line[sign] == '#' || name.find('@') != npos
                                    : name.find_first_of("@:") != npos && !name.ends_with(':'));
    return is_bracketed || (is_one_word && has_blank) ? Prompt{Prompt::Kind::shell, sign + 1} : Prompt();
}

/// "crm" or "crm configure", which goes on to read what is typed.
bool enters_crm(std::string_view line) {
    auto words = split(line.substr(0, 80));
    std::erase(words, "sudo");
    return !words.empty() && words[0] == "crm" &&
           (words.size() == 1 || (words.size() == 2 && words[1].starts_with("conf")));
}

/// Whether crm's statements may follow: it prints them, or opens them in an editor.
bool shows_statements(std::string_view line) {
    return std::ranges::any_of(split(line.substr(0, 200)), [](std::string_view word) {
        return is_one_of(word, "show sh edit cat vi vim");
    });
}

bool opens_editor(std::string_view line) {
    return first_word(line) == "edit" || (calls_tool(line) && line.find("configure edit") != npos);
}

class Transcript {
public:
    Transcript(const Text& text, Shell& shell, Tools& tools)
        : text_(text), letters_(text.letters()), shell_(shell), tools_(tools) {}

    void read() {
        while (at_ < letters_.size()) {
            const auto prompt = prompt_of(line());
            const auto typed = line().substr(prompt.length);
            if (prompt.kind == Prompt::Kind::crm) {
                read_typed_statement(prompt);
            } else if (enters_crm(typed)) {
                skip_line();
                read_statements(crm::Origin::typed);
            } else if (prompt.kind != Prompt::Kind::none || calls_tool(typed) ||
                       (is_assignment(typed) && split(typed).size() == 1)) {
                const auto where = text_.span(at_ + prompt.length, next_line(letters_, at_));
                if (opens_editor(typed))
                    skip_line();
                else
                    read_command(prompt);
                if (shows_statements(typed))
                    read_shown(typed, where);
            } else if (!crm::begins_definition(typed) || read_statements(crm::Origin::loaded).empty()) {
                if (holds_change(typed))
                    tools_.cannot_follow(text_.span(at_, at_ + typed.size()),
                                         "this line, which has a command and no prompt that is known", false);
                skip_line();
            }
        }
    }

private:
    [[nodiscard]] std::string_view line() const {
        return letters_.substr(at_, next_line(letters_, at_) - at_);
    }
    void skip_line() { at_ = next_line(letters_, at_); }

    /// Takes a line, and those that it continues on, without their prompts.
    void take_line(Text& into, std::size_t prompt) {
        for (bool goes_on = true; goes_on && at_ < letters_.size(); prompt = 0) {
            if (prompt == 0 && (trim(line()).starts_with("> ") || trim(line()) == ">"))
                prompt = line().find('>') + 1;
            goes_on = trim(line()).ends_with('\\');
            into.append(text_, at_ + prompt, next_line(letters_, at_));
            skip_line();
        }
        into.is_editable = false;
    }

    void read_typed_statement(const Prompt& prompt) {
        const auto typed = line().substr(prompt.length);
        Text statement;
        if (prompt.level != "configure" && !prompt.level.empty() && !trim(typed).empty())
            statement.append(std::string(prompt.level) + " ", text_.span(at_, at_ + prompt.length));
        take_line(statement, prompt.length);
        if (!trim(typed).empty() && !is_one_of(first_word(typed), "edit up end cd exit quit bye"))
            tools_.run_crm(statement, crm::Origin::typed);
        if (shows_statements(first_word(typed)))
            read_shown(typed, statement.span(0, statement.letters().size()));
    }

    /// A file that is shown may be loaded by a later command.
    void read_shown(std::string_view typed, Span where) {
        const auto shown = read_statements(crm::Origin::loaded);
        if (shown.empty() && opens_editor(typed))
            tools_.cannot_follow(where, "what is changed in crm's editor", false);
        else if (!shown.empty() && !calls_tool(typed))
            tools_.write_file(split(typed).back(), shown, false);
    }

    /// Up to the next prompt, or the next line that is no statement and follows a blank one.
    Text read_statements(crm::Origin origin) {
        while (at_ < letters_.size() && trim(line()).empty())
            skip_line();
        const auto start = at_;
        bool is_continued = false;
        for (bool follows_blank = true; at_ < letters_.size(); skip_line()) {
            const auto prompt = prompt_of(line());
            const auto content = trim(line());
            const bool is_comment = content.starts_with('#') && !calls_tool(content.substr(1));
            if (!is_continued && !is_comment && !content.empty() &&
                (prompt.kind != Prompt::Kind::none || calls_tool(content) ||
                 (follows_blank && !crm::begins_definition(content) &&
                  (origin != crm::Origin::typed || !crm::begins_like_crm(content)))))
                break;
            follows_blank = content.empty() || (is_comment && follows_blank);
            is_continued = content.ends_with('\\');
        }
        Text statements;
        statements.append(text_, start, at_);
        if (!crm::begins_like_crm(statements.letters())) {
            at_ = start;
            return {};
        }
        tools_.run_crm(statements, origin);
        return statements;
    }

    static bool is_complete(const Text& command) {
        try {
            for (Parser parser(command); parser.next();) {
            }
            return true;
        } catch (const SyntaxError&) {
            return false;
        }
    }

    /// After "# " there may as well be a remark, which need not be a shell's.
    void read_command(const Prompt& prompt) {
        Text command;
        take_line(command, prompt.length);
        const auto after_first = at_;
        const auto first = command;
        const bool may_go_on = is_one_of(first_word(first.letters()), "for while until if case") ||
                               calls_tool(first.letters()) || first.letters().find("<<") != npos ||
                               trim(first.letters()).ends_with('{');
        for (int count = 0; !is_complete(command); ++count) {
            if (!may_go_on || count == longest_typed_command || at_ == letters_.size()) {
                at_ = after_first;
                if (holds_change(first.letters()))
                    tools_.cannot_follow(first.span(0, first.letters().size()),
                                         "this line, which no shell would accept",
                                         calls_tool(first.letters()));
                return;
            }
            const auto next = prompt_of(line());
            take_line(command,
                      next.kind == prompt.kind && first.letters().find("<<") == npos ? next.length : 0);
        }
        if (!command.empty())
            shell_.run_script(std::move(command), false);
    }

    const Text& text_;
    std::string_view letters_;
    Shell& shell_;
    Tools& tools_;
    std::size_t at_ = 0;
};

} // namespace

/// In a script, and in crm text, "# pcs ..." is a comment.
bool is_transcript(std::string_view text) {
    if (text.starts_with("#!"))
        return false;
    if (text.find(no_break_space) != npos)
        return is_transcript(replace_all(std::string(text), no_break_space, " "));
    bool has_bare_prompt = false;
    bool has_own_lines = false;
    bool follows_crm = false;
    for (std::size_t at = 0; at < text.size(); at = next_line(text, at)) {
        const auto line = text.substr(at, next_line(text, at) - at);
        if (has_own_lines && !follows_crm && !line.starts_with("crm") && line.find_first_of("#$") == npos)
            continue;
        const auto prompt = prompt_of(line);
        const auto typed = line.substr(prompt.length);
        const bool is_comment = prompt.kind == Prompt::Kind::bare && line[prompt.length - 1] == '#';
        if (prompt.kind == Prompt::Kind::crm ||
            (prompt.kind != Prompt::Kind::none && !is_comment && calls_tool(typed)) ||
            (follows_crm && crm::begins_definition(line)))
            return true;
        has_bare_prompt = has_bare_prompt || (is_comment && calls_tool(typed));
        if (prompt.kind == Prompt::Kind::none)
            has_own_lines =
                has_own_lines || first_word(line) == "primitive" || is_assignment(line) || holds_change(line);
        follows_crm = trim(line).empty() ? follows_crm
                                         : prompt.kind == Prompt::Kind::none && calls_tool(line) &&
                                               (enters_crm(line) || trim(line).ends_with(" show"));
    }
    return has_bare_prompt && !has_own_lines;
}

void read_transcript(const Text& text, Shell& shell, Tools& tools) {
    Transcript(text, shell, tools).read();
}

} // namespace ocfkit::config::script
