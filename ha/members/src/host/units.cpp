#include "host/units.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/members.hpp>
#include <ocfkit/runtime/program.hpp>

#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

/// A daemon that has lost its store may take minutes to end.
constexpr Milliseconds longest_program{600'000};

bool has_succeeded(const ocfkit::Result& result) {
    return result.status == ocfkit::Status::exited && result.code == 0;
}

} // namespace

std::string run_or_refuse(const std::vector<std::string>& command, const std::string& remedy) {
    auto result = runtime::run_program(command, "", longest_program);
    if (!has_succeeded(result))
        throw Refused(fmt::format("'{}' has failed: {}", ocfkit::join(command, " "),
                                  replace_all(std::string(trim(result.out + result.message)), "\n", " ")),
                      remedy);
    return std::move(result.out);
}

void systemctl(std::string_view verb, const std::string& unit) {
    std::vector<std::string> command{"systemctl"};
    for (const auto word : split(verb))
        command.emplace_back(word);
    command.push_back(unit);
    run_or_refuse(command, fmt::format("see 'journalctl -u {}', and repeat this command", unit));
}

bool is_active(const std::string& unit) {
    return has_succeeded(
        runtime::run_program({"systemctl", "is-active", "--quiet", unit}, "", longest_program));
}

} // namespace ocfkit::ha::members
