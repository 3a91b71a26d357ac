#include "call.hpp"

#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <deque>
#include <fmt/core.h>
#include <getopt.h>

namespace ocfkit::ha {
namespace {

/// The options as getopt_long wants them. Each long name gives its option's first letter.
struct GetoptTables {
    explicit GetoptTables(std::span<const CallOption> options) {
        for (const auto& known : options) {
            const auto colons = static_cast<std::size_t>(known.value);
            for (const char letter : known.letters)
                letters += letter + std::string(colons, ':');
            for (const auto name : split(known.names))
                rows.push_back({names.emplace_back(name).c_str(), static_cast<int>(known.value), nullptr,
                                known.letters.front()});
        }
        rows.push_back({});
    }

    std::string letters = "+:"; ///< keep the order of the words, and print nothing
    std::deque<std::string> names;
    std::vector<option> rows;
};

[[noreturn]] void refuse_option(std::string_view word) {
    const auto name = word.starts_with("--") ? std::string(word.substr(0, word.find('=')))
                                             : fmt::format("-{}", static_cast<char>(::optopt));
    throw CallFailure(CallFailure::Code::unsupported, fmt::format("the option {} is not supported", name));
}

} // namespace

Call::Call(std::span<char*> argv, std::span<const CallOption> options) {
    const GetoptTables tables(options);
    const int count = static_cast<int>(argv.size());
    const auto next_word = [&] { return std::string_view(argv[static_cast<std::size_t>(::optind)]); };
    while (::optind < count) {
        const auto word = next_word();
        if (word.empty()) { // an agent has quoted a variable that is not set
            ++::optind;
            continue;
        }
        const int letter =
            ::getopt_long(count, argv.data(), tables.letters.c_str(), tables.rows.data(), nullptr);
        if (letter == -1)
            throw CallFailure(CallFailure::Code::usage, "a word stands where an option is expected");
        if (letter == '?')
            refuse_option(word);
        const auto& known = *std::ranges::find_if(options, [&](const CallOption& candidate) {
            return candidate.letters.find(static_cast<char>(letter == ':' ? ::optopt : letter)) !=
                   std::string::npos;
        });
        const std::string name(split(known.names).front());
        if (letter == ':')
            throw CallFailure(CallFailure::Code::usage, fmt::format("--{} needs a value", name));
        given_[name] = ::optarg != nullptr ? ::optarg : "";
        // Pacemaker also takes an optional value from the next word, which getopt_long does not.
        if (known.value == CallOption::Value::optional && ::optarg == nullptr && ::optind < count &&
            !next_word().starts_with('-'))
            given_[name] = argv[static_cast<std::size_t>(::optind++)];
    }
}

std::string Call::operator[](const std::string& name) const {
    const auto found = given_.find(name);
    return found == given_.end() ? "" : found->second;
}

} // namespace ocfkit::ha
