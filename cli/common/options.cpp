#include "common/options.hpp"

#include "common/terminal.hpp"

#include <ocfkit/base/secrets.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/suggest.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <fmt/core.h>

namespace ocfkit::cli {
namespace {

std::string help_for(const std::vector<Option>& options) {
    std::string text = "\nOptions:\n";
    for (const auto& option : options)
        text +=
            fmt::format("  {:<22} {}\n", fmt::format("--{} {}", option.name, option.value_name), option.help);
    return text + "  --help, --version\n\n";
}

const Option& find_option(const std::vector<Option>& options, std::string_view spelt) {
    const auto found = std::ranges::find(options, spelt.substr(2), &Option::name);
    if (spelt.starts_with("--") && found != options.end())
        return *found;
    std::vector<std::string> known{"--help", "--version"};
    for (const auto& option : options)
        known.push_back("--" + option.name);
    const auto hint = did_you_mean(spelt, known);
    // Other programs take a password as -pSECRET.
    const bool may_hold_value = !spelt.starts_with("--") && spelt.size() > 2 && !near_miss(spelt, known);
    throw UsageError(
        fmt::format("there is no option {}{}",
                    may_hold_value ? std::string(spelt.substr(0, 2)) + "..." : std::string(spelt), hint));
}

} // namespace

std::optional<std::vector<std::string>> parse_command_line(std::span<char*> words,
                                                           const std::vector<Option>& options,
                                                           std::string_view usage,
                                                           std::string_view epilogue) {
    std::vector<std::string> operands;
    bool options_ended = false;
    for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string_view word = words[at];
        if (options_ended || word.size() < 2 || word[0] != '-') {
            operands.emplace_back(word);
        } else if (word == "--") {
            options_ended = true;
        } else if (word == "--help" || word == "-h") {
            print(fmt::format("{}{}{}", usage, help_for(options), epilogue));
            return std::nullopt;
        } else if (word == "--version") {
            print("ocfkit " OCFKIT_VERSION "\n");
            return std::nullopt;
        } else {
            const auto equals = word.find('=', 2);
            const bool has_value = equals != std::string_view::npos;
            const auto& option = find_option(options, word.substr(0, equals));
            if (option.value_name.empty() && has_value)
                throw UsageError(fmt::format("--{} takes no value", option.name));
            if (!option.value_name.empty() && !has_value && ++at == words.size())
                throw UsageError(fmt::format("--{} needs {}", option.name, option.value_name));
            option.apply(std::string(has_value ? word.substr(equals + 1) : words[at]));
        }
    }
    return operands;
}

std::string without_secrets(std::string message, std::span<char*> words) {
    for (const std::string_view word : words)
        for (const auto part : {word, word.substr(word.find('=') + 1)})
            if (const auto masked = mask_embedded(part); masked != part)
                message = replace_all(std::move(message), part, masked);
    return message;
}

std::string read_secret_file(const std::string& option, const std::function<std::string()>& read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw UsageError(
            fmt::format("the file of {}: {}. The option takes a file's name, and not the secret itself",
                        option, error.cause));
    }
}

} // namespace ocfkit::cli
