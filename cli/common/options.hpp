#pragma once

// CLI11 would add 8 s of compiling to each file that uses it, and splits a value such as [a,b] into a list.

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ocfkit::cli {

class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Option {
    std::string name;
    std::string_view value_name; ///< empty for a flag
    std::string_view help;
    std::function<void(const std::string&)> apply;
};

/// Applies the options wherever they stand, and returns the other words. For --help and --version it prints
/// the answer, and returns nothing. Options cannot be abbreviated, so a new one never breaks a script.
std::optional<std::vector<std::string>> parse_command_line(std::span<char*> words,
                                                           const std::vector<Option>& options,
                                                           std::string_view usage, std::string_view epilogue);

/// An error may quote a word that was given in the wrong place. This masks the secrets inside such words.
std::string without_secrets(std::string message, std::span<char*> words);

/// Reads a file that holds a secret. A fault does not name the file, which may be the secret itself.
std::string read_secret_file(const std::string& option, const std::function<std::string()>& read);

} // namespace ocfkit::cli
