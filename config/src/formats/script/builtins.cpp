#include "arithmetic.hpp"
#include "filters.hpp"
#include "scanning.hpp"
#include "shell.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <fnmatch.h>

namespace ocfkit::config::script {
namespace {

Truth truth_if(bool holds) {
    return holds ? Truth::yes : Truth::no;
}

Truth compare_words(const std::string& left, std::string_view sign, const std::string& right,
                    bool has_patterns) {
    if (has_unknown(left) || has_unknown(right))
        return Truth::unknown;
    if (is_one_of(sign, "= == !="))
        return truth_if((has_patterns ? fnmatch(right.c_str(), left.c_str(), 0) == 0 : left == right) !=
                        (sign == "!="));
    const auto one = parse_integer(left);
    const auto other = parse_integer(right);
    if (!one || !other || !is_one_of(sign, "-eq -ne -lt -le -gt -ge"))
        return Truth::unknown;
    return truth_if(is_one_of(sign, *one < *other   ? "-ne -lt -le"
                                    : *one > *other ? "-ne -gt -ge"
                                                    : "-eq -le -ge"));
}

/// Files are never looked at, and brackets are not followed.
Truth evaluate_test(std::span<const Word> words, bool has_patterns) {
    if (words.size() > 64 || std::ranges::any_of(words, [](const Word& word) { return word.text == "("; }))
        return Truth::unknown;
    for (const std::string_view joints : {"-o ||", "-a &&"})
        for (std::size_t at = 1; words.size() > 2 && at + 1 < words.size(); ++at)
            if (!words[at].text.empty() && is_one_of(words[at].text, joints)) {
                const auto left = evaluate_test(words.first(at), has_patterns);
                const auto right = evaluate_test(words.subspan(at + 1), has_patterns);
                return joints[1] == 'o' ? std::max(left, right) : std::min(left, right);
            }
    if (words.size() > 1 && words[0].text == "!") {
        const auto inner = evaluate_test(words.subspan(1), has_patterns);
        return inner == Truth::unknown ? inner : truth_if(inner == Truth::no);
    }
    if (words.size() == 3)
        return compare_words(words[0].text, words[1].text, words[2].text, has_patterns);
    if (words.empty())
        return Truth::no;
    if (words.size() > 2 || has_unknown(words.back().text) ||
        (words.size() == 2 && !is_one_of(words[0].text, "-n -z")))
        return Truth::unknown;
    return truth_if(words.back().text.empty() == (words.size() == 2 && words[0].text == "-z"));
}

std::string joined(std::span<const Word> words) {
    std::string text;
    for (const auto& word : words)
        text.append(text.empty() ? "" : " ").append(word.text);
    return text;
}

/// %s and %d, with a width. Nothing for another.
std::optional<std::string> formatted(std::string_view directive, const std::string& value) {
    const auto width = parse_integer(directive.substr(1, directive.size() - 2)).value_or(0);
    if (directive.find_first_of("sdi") == npos || width < 0 || width > 99 || directive.find('.') != npos ||
        (width > 0 && has_unknown(value)))
        return std::nullopt;
    return std::string(static_cast<std::size_t>(std::max<std::int64_t>(width - std::ssize(value), 0)),
                       directive[1] == '0' ? '0' : ' ') +
           value;
}

} // namespace

std::optional<Status> Shell::run_builtin(std::string_view name, Arguments words) {
    const auto operands = words.subspan(1);
    const auto last = words.back().span;
    if (name == "[" || name == "test")
        return test(operands.first(operands.size() - (name == "[" && !operands.empty() ? 1 : 0)), false);
    if (is_one_of(name, "exit return break continue shift set"))
        return jump(name, operands);
    if (name == "read")
        return read_line(words);
    if (name == "cat" || name == "tee")
        return copy_files(name, words);
    if (name == "printf" && !operands.empty())
        return print_formatted(words);
    if (name == "seq")
        return print_range(words);
    if (is_one_of(name, "cut tr awk") && input_ != nullptr)
        if (const auto text = filtered(words, input_->text.letters().substr(input_->at))) {
            print(*text, words[0].span);
            return Status();
        }
    if (name == "echo") {
        const bool has_option = !operands.empty() && is_one_of(operands[0].text, "-e -n -en -ne -E");
        const auto option = has_option ? operands[0].text : "";
        for (const auto& word : operands.subspan(has_option ? 1 : 0))
            print((option.find('e') != npos ? unescaped(word.text) : word.text) +
                      (&word != &words.back() ? " " : ""),
                  word.span);
        print(option.find('n') != npos ? "" : "\n", {last.source, last.end(), 0});
    } else if (is_one_of(name, "which command type") && is_tool(words.back().text)) {
        print(words.back().text + "\n", last);
    } else if (is_one_of(name, "basename dirname") && operands.size() == 1 &&
               !has_unknown(operands[0].text) && !operands[0].text.ends_with('/') &&
               operands[0].text.find('/', 1) != npos) {
        const auto& path = operands[0].text;
        print((name == "dirname" ? path.substr(0, path.rfind('/')) : path.substr(path.rfind('/') + 1)) + "\n",
              last);
    } else if (name == "let" || name == "expr") {
        const auto number = calculate(joined(operands), variables_);
        if (!number)
            return print_unknown(words);
        print(name == "expr" ? fmt::format("{}\n", *number) : "", last);
    } else if (is_one_of(name, "unset getopts mapfile readarray")) {
        for (const auto& word : operands)
            if (name_length(word.text) == word.text.size())
                variables_.set(word.text,
                               name == "unset"
                                   ? Variable()
                                   : Variable{{"0"}, {unknown_variable(word.text)}, name != "getopts"});
        return Status{name == "getopts" ? Truth::unknown : Truth::yes};
    } else if (!is_one_of(name, ": true false sleep")) {
        return std::nullopt;
    }
    return Status{truth_if(name != "false")};
}

Status Shell::jump(std::string_view name, Arguments words) {
    const auto number = words.empty() ? std::nullopt : parse_integer(words[0].text);
    if (name == "set") {
        if (!words.empty() && (words[0].text == "--" || words[0].text.find_first_of("-+") != 0)) {
            frame_.arguments.emplace();
            for (const auto& word : words.subspan(words[0].text == "--" ? 1 : 0))
                frame_.arguments->push_back(word.text);
            if (std::ranges::any_of(*frame_.arguments, is_all_unknown))
                frame_.arguments.reset();
        }
        return {};
    }
    if (name == "shift") {
        const auto count = std::clamp<std::int64_t>(number.value_or(1), 0, INT32_MAX);
        if (auto& arguments = frame_.arguments)
            arguments->erase(arguments->begin(),
                             arguments->begin() + std::min<std::int64_t>(count, std::ssize(*arguments)));
        frame_.shifted += static_cast<std::size_t>(count);
        return {};
    }
    if (name == "break" || name == "continue") {
        jump_ = !is_in_loop_ ? Jump::none : name == "break" ? Jump::out_of_loop : Jump::next_round;
        return {};
    }
    jump_ = name == "exit" ? Jump::out_of_shell : Jump::out_of_function;
    return words.empty() ? status_ : Status{number ? truth_if(*number == 0) : Truth::unknown};
}

Status Shell::test(Arguments words, bool has_patterns) {
    Status status{.succeeds = evaluate_test(words, has_patterns)};
    if (status.succeeds != Truth::unknown)
        return status;
    status.question = joined(words);
    if (const auto before = assumed_.find(status.question); before != assumed_.end())
        return {truth_if(before->second)};
    return status;
}

Status Shell::read_line(Arguments words) {
    std::vector<std::string> names;
    bool fills_array = false;
    bool takes_all = false;
    for (std::size_t at = 1; at < words.size(); ++at)
        if (const auto& word = words[at].text; !word.starts_with('-')) {
            names.push_back(word);
        } else {
            fills_array = fills_array || word.ends_with('a');
            takes_all = takes_all || word.find('d') != npos;
            at += std::string_view("pdtnNu").find(word.back()) != npos ? 1U : 0U;
        }
    if (names.empty())
        names.emplace_back("REPLY");
    std::string_view line;
    if (input_ != nullptr) {
        const auto letters = input_->text.letters();
        if (input_->at == letters.size())
            return {Truth::no};
        const auto start =
            std::exchange(input_->at, takes_all ? letters.size() : next_line(letters, input_->at));
        line = trim(letters.substr(start, input_->at - start));
        spend(line.size(), words[0].span);
    }
    const bool is_known = input_ != nullptr && !is_all_unknown(line);
    const auto between = separators();
    Variable array{.is_array = true};
    for (const auto item : fills_array&& is_known ? split(line, between) : std::vector<std::string_view>())
        array.push(std::string(item));
    for (const auto& name : names) {
        const auto value = &name == &names.back() ? line : line.substr(0, line.find_first_of(between));
        line = trim(line.substr(std::min(value.size() + 1, line.size())));
        if (!is_known)
            variables_.set(name, Variable{{"0"}, {variables_.given_or_unknown(name)}, fills_array});
        else
            variables_.set(name, fills_array ? array : Variable::of(std::string(value)));
    }
    return {.succeeds = is_known ? Truth::yes : Truth::unknown, .is_likely = !is_known};
}

Text Shell::take_input(Span where) {
    Text text;
    if (input_ == nullptr)
        text.append(unknown_output("cat", "") + "\n", where);
    else
        text.append(input_->text, std::exchange(input_->at, input_->text.letters().size()));
    return text;
}

Status Shell::copy_files(std::string_view name, Arguments words) {
    Text text;
    const auto operands = words.subspan(1);
    if (name == "tee" || operands.empty() || operands[0].text == "-")
        text = take_input(words[0].span);
    const bool appends = !operands.empty() && is_one_of(operands[0].text, "-a --append");
    for (const auto& word : operands)
        if (word.text.starts_with('-'))
            continue;
        else if (name == "tee")
            write_file(word.text, text, appends);
        else if (const auto* file = tools_.file(word.text))
            text.append(*file);
        else
            text.append(unknown_output(name, word.text) + "\n", word.span);
    spend(text.letters().size() * std::max<std::size_t>(operands.size(), 1), words[0].span);
    if (output_ != nullptr)
        output_->append(text);
    return {.succeeds = has_unknown(text.letters()) ? Truth::unknown : Truth::yes, .is_likely = true};
}

Status Shell::print_formatted(Arguments words) {
    const bool assigns = words[1].text == "-v" && words.size() > 3;
    const auto format = unescaped(words[assigns ? 3 : 1].text);
    auto rest = words.subspan(assigns ? 4 : 2);
    const auto where =
        words[0].span.source == words.back().span.source && words[0].span.offset <= words.back().span.offset
            ? words[0].span.through(words.back().span)
            : words[0].span;
    std::string text;
    for (bool goes_on = true; goes_on;) {
        const auto before = rest.size();
        spend(format.size(), where);
        for (std::size_t at = 0; at < format.size(); ++at) {
            const auto end = format[at] == '%' ? format.find_first_not_of("0123456789.-", at + 1) : npos;
            if (end == npos || format[end] == '%') {
                text += format[at];
            } else {
                text += formatted(std::string_view(format).substr(at, end - at + 1),
                                  rest.empty() ? "" : rest[0].text)
                            .value_or(unknown_output("printf", format));
                rest = rest.subspan(rest.empty() ? 0 : 1);
            }
            at = end == npos ? at : end;
        }
        goes_on = !rest.empty() && rest.size() < before;
    }
    if (assigns)
        variables_.set(words[2].text, Variable::of(std::move(text)));
    else
        print(text, where);
    return {};
}

/// seq [-w] [FIRST [STEP]] LAST
Status Shell::print_range(Arguments words) {
    const bool pads = words.size() > 1 && words[1].text == "-w";
    std::vector<std::int64_t> numbers;
    for (const auto& word : words.subspan(pads ? 2 : 1))
        if (const auto number = parse_integer(word.text); number && word.text.size() < 10)
            numbers.push_back(*number);
        else
            return print_unknown(words);
    const auto first = numbers.size() > 1 ? numbers[0] : 1;
    const auto step = numbers.size() > 2 ? numbers[1] : 1;
    if (numbers.empty() || step == 0 ||
        (numbers.back() - first) / step >= static_cast<std::int64_t>(most_items))
        return print_unknown(words);
    for (auto number = first; step > 0 ? number <= numbers.back() : number >= numbers.back(); number += step)
        print(fmt::format("{:0{}}\n", number, pads ? words.back().text.size() : 1), words[0].span);
    return {};
}

Status Shell::print_unknown(Arguments words) {
    const auto program = program_of(words[0].text);
    if (output_ != nullptr)
        print(unknown_output(program,
                             joined(words.subspan(1)) +
                                 (input_ != nullptr ? digest(input_->text.letters().substr(0, 200)) : "")) +
                  "\n",
              words[0].span);
    return {.succeeds = Truth::unknown,
            .is_likely = !is_one_of(program, "grep egrep pgrep pidof ping diff cmp mountpoint")};
}

void Shell::print(std::string_view letters, Span origin) {
    if (output_ == nullptr)
        return;
    spend(letters.size() + 16, origin);
    output_->append(letters, origin);
    output_->is_editable = false;
}

void Shell::write_file(const std::string& name, const Text& text, bool appends) {
    if (!circumstances_.is_left_out && name != "/dev/null")
        tools_.write_file(name, text, appends);
}

} // namespace ocfkit::config::script
