#pragma once

// The command line of a compatibility tool, in the manner of Pacemaker's tools.

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>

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
    enum class Value : std::uint8_t { none, needed, optional }; ///< numbered as getopt_long does

    std::string_view letters;
    std::string_view names; ///< separated by spaces; the first stands for all
    Value value = Value::none;
};

class Call {
public:
    /// `argv` begins with the tool's name. Only one may be made in a process. Throws CallFailure.
    Call(std::span<char*> argv, std::span<const CallOption> options);

    [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }
    /// Empty if it was not given.
    [[nodiscard]] std::string operator[](const std::string& name) const;

private:
    std::map<std::string, std::string> given_;
};

} // namespace ocfkit::ha
