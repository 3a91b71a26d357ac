#include "reader.hpp"

#include "formats/crm/reader.hpp"
#include "formats/pcs/reader.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::config::script {
namespace {

std::string_view program_of(std::string_view word) {
    return word.substr(word.rfind('/') + 1);
}

/// Text as words, roughly: enough to tell what a quoted or substituted command would do.
std::vector<Word> rough_words(std::string_view text) {
    std::vector<Word> words;
    for (const auto piece : split(text, " \t\r\n\\\"'`();|&"))
        words.push_back({std::string(piece)});
    return words;
}

bool changes_cluster(std::span<const Word> words) {
    const auto program = program_of(words[0].text);
    if (program == "pcs")
        return pcs::is_change(pcs::parse_call(words.subspan(1)));
    if (program == "crm")
        return crm::is_change(words.subspan(1));
    const auto has_option = [&](std::string_view options) {
        return std::ranges::any_of(words, [&](const Word& word) { return is_one_of(word.name(), options); });
    };
    if (program == "cibadmin")
        return has_option(
            "-C -M -R -D -E -P -d --create --modify --replace --delete --delete-all --erase --patch");
    return program == "crm_resource" && has_option("-p -d -D --set-parameter --delete-parameter --delete");
}

/// Whether a command that changes the cluster begins at any of the words.
bool holds_change(std::string_view text) {
    constexpr std::size_t enough = 16;
    const auto words = rough_words(text);
    for (std::size_t at = 0; at + 1 < words.size(); ++at)
        if (changes_cluster(std::span(words).subspan(at, std::min(enough, words.size() - at))))
            return true;
    return false;
}

/// Passes over programs that only run their arguments here and now.
std::span<const Word> without_wrappers(std::span<const Word> words) {
    while (!words.empty() &&
           is_one_of(program_of(words[0].text), "sudo doas env command exec nice nohup timeout")) {
        const bool has_duration = program_of(words[0].text) == "timeout";
        std::size_t at = 1;
        while (at < words.size() && (words[at].text.starts_with('-') || words[at].is_pair()))
            at += is_one_of(words[at].text, "-u -g --user --group -k") ? 2U : 1U;
        if (words.size() > 1 && words[0].text == "command" && is_one_of(words[1].text, "-v -V"))
            return {};
        words = words.subspan(std::min(at + (has_duration ? 1 : 0), words.size()));
    }
    return words;
}

class Reader {
public:
    Reader(const Source& source, Draft& draft) : draft_(draft), pcs_(draft), crm_(draft, source) {}

    bool found_change = false;

    void read(const Command& command, const Variables& variables) {
        for (const auto substitution : command.substitutions)
            if (holds_change(substitution.text()))
                cannot_follow({substitution.source, substitution.offset, 1}, "a command substitution");
        const auto words = without_wrappers(command.words);
        if (words.empty())
            return;
        const auto program = program_of(words[0].text);
        auto call = program == "pcs" ? pcs::parse_call(words.subspan(1)) : pcs::Call();
        if (program != "pcs" && program != "crm")
            read_other(command, words);
        else if (program == "pcs" ? !pcs::is_change(call) : !changes_cluster(words))
            return;
        else if (command.obstacle)
            cannot_follow(command.obstacle->span, command.obstacle->what);
        else if (program == "pcs")
            read_pcs(command, words, call);
        else
            read_crm(command, words, variables);
    }

private:
    void cannot_follow(Span where, std::string_view what) {
        found_change = true;
        if (where.offset == std::exchange(last_reported_, where.offset))
            return;
        // The rest of it may hold a password.
        where.length =
            static_cast<std::uint32_t>(std::min(where.text().find_first_of(blanks), where.text().size()));
        draft_.note({ParseIssue::Kind::unfollowed, fmt::format("cannot follow {}", what), {}, where});
    }

    void read_other(const Command& command, std::span<const Word> words) {
        const auto program = program_of(words[0].text);
        if (is_one_of(program, "source . eval")) {
            draft_.note({ParseIssue::Kind::unfollowed,
                         fmt::format("cannot follow '{}', which runs other text", program),
                         {},
                         words[0].span});
            return;
        }
        const bool only_prints = is_one_of(program, "echo printf logger cat tee man :");
        if (only_prints && command.ends_line)
            return;
        std::string text = command.input ? std::string(command.input->body.text()) : "";
        for (const auto& word : words)
            text.append(" ").append(word.text);
        if (only_prints)
            piped_change_ = holds_change(text);
        else if (words[0].unknown &&
                 (holds_change("pcs" + text) || (words.size() > 1 && words[1].text == "configure")))
            cannot_follow(words[0].unknown, "a command whose name only a run could tell");
        else if (holds_change(text) || (piped_change_ && command.has_other_input && program.ends_with("sh")))
            cannot_follow(words[0].span, fmt::format("what '{}' does to the cluster", program));
    }

    /// The command as it is written, up to and with `last`.
    static std::string prefix_through(const Command& command, const Word& last) {
        const auto written = command.words.front().span.through(last.span);
        return std::string(written.text()) + " ";
    }

    void read_pcs(const Command& command, std::span<const Word> words, pcs::Call& call) {
        found_change = true;
        if (!pcs_.apply(call, words.front().span.through(words.back().span)))
            return;
        auto prefix = prefix_through(
            command,
            call.file && call.file->span.offset < call.operands[0].span.offset ? *call.file : words[0]);
        if (call.file && call.file->span.offset > call.operands[0].span.offset)
            prefix += fmt::format("-f {} ", call.file->span.text());
        draft_.offer({Dialect::pcs, command.span, std::move(prefix), !command.ends_line}, true);
    }

    void read_crm(const Command& command, std::span<const Word> words, const Variables& variables) {
        found_change = true;
        const auto operands = crm::without_options(words.subspan(1));
        std::vector<Word> statement(operands.begin(), operands.end());
        if (!know_all(statement, draft_))
            return;
        if (crm::reads_input(statement)) {
            if (command.input)
                crm_.read_text(command.input->body, command.input->expands ? &variables : nullptr);
            else
                cannot_follow(words[0].span, "crm commands that come from another file or program");
        } else if (crm_.read_command(statement)) {
            const auto& last_option = words[words.size() - operands.size() - 1];
            draft_.offer({Dialect::crm, command.span, prefix_through(command, last_option) + "configure ",
                          !command.ends_line},
                         true);
        }
    }

    Draft& draft_;
    pcs::Reader pcs_;
    crm::Reader crm_;
    std::optional<std::uint32_t> last_reported_;
    bool piped_change_ = false; ///< the last text that was printed, perhaps into a shell, holds a change
};

} // namespace

bool mentions_tool(std::string_view text) {
    for (const std::string_view tool : {"pcs", "crm", "PCS", "CRM"})
        for (auto at = text.find(tool); at != std::string_view::npos; at = text.find(tool, at + 1))
            if (name_length(text.substr(at)) == tool.size() &&
                (at == 0 || name_length(text.substr(at - 1)) == 0))
                return true;
    return false;
}

void read(const Source& source, Draft& draft) {
    Reader reader(source, draft);
    follow(source, draft.budget,
           [&](const Command& command, const Variables& variables) { reader.read(command, variables); });
    if (!reader.found_change && draft.cluster.sources.size() == 1)
        throw OtherKindOfFile(source.name(), 0,
                              "this script has no pcs or crm command that configures a cluster");
}

} // namespace ocfkit::config::script
