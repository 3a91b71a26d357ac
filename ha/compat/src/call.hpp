#pragma once

// The command line of a compatibility tool, in the manner of Pacemaker's tools.

#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace ocfkit::ha {

class CallFailure : public std::runtime_error {
public:
    /// Pacemaker's exit codes.
    enum class Code : std::uint8_t {
        error = 1,
        unsupported = 3,
        usage = 64,
        no_cluster = 102,
        no_such = 105
    };

    CallFailure(Code exit_code, const std::string& message) : std::runtime_error(message), code(exit_code) {}

    Code code;
};

struct CallOption {
    enum class Value : std::uint8_t { none, needed, optional };

    std::string_view letters;
    std::string_view names; ///< separated by spaces; the first stands for all
    Value value = Value::none;
};

class Call {
public:
    /// Throws CallFailure.
    Call(std::span<char*> words, std::span<const CallOption> options);

    [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }
    /// Empty if it was not given.
    [[nodiscard]] std::string operator[](const std::string& name) const;

private:
    void take_long(std::string_view word);
    void take_letters(std::string_view letters);
    void take(const CallOption& option, std::optional<std::string_view> attached);

    std::span<char*> rest_;
    std::span<const CallOption> options_;
    std::map<std::string, std::string> given_;
};

} // namespace ocfkit::ha
