// Picks the tool that an agent has called, and turns its failure into an exit status.
#include <ocfkit/ha/compat.hpp>

#include "cluster.hpp"
#include "tools.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <array>
#include <fmt/core.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

using Code = CallFailure::Code;

constexpr std::size_t most_words_shown = 20;

std::string answer_as(std::string_view tool, std::span<char*> argv) {
    static constexpr std::array answers{std::pair("attrd_updater", &attrd_updater),
                                        std::pair("cibadmin", &cibadmin),
                                        std::pair("crm_attribute", &crm_attribute),
                                        std::pair("crm_master", &crm_master),
                                        std::pair("crm_mon", &crm_mon),
                                        std::pair("crm_node", &crm_node),
                                        std::pair("crm_resource", &crm_resource)};
    for (const auto& [name, answer] : answers)
        if (tool == name)
            return answer(argv);
    throw CallFailure(Code::unsupported, "no call of this tool is supported");
}

/// Only the options' names, since any value may be a secret.
std::string outline_of(std::string_view tool, std::span<char*> argv) {
    std::string outline(tool);
    bool is_value = false;
    for (const std::string_view word : argv.first(std::min(argv.size(), most_words_shown)).subspan(1)) {
        const auto name = is_value || !word.starts_with('-')
                              ? std::string_view()
                              : word.substr(0, word.starts_with("--") ? word.find('=') : 2);
        outline += fmt::format(" {}{}", name, name == word ? "" : "...");
        is_value = is_one_of(word, "-v --update --attr-value --parameter-value");
    }
    return outline;
}

int complain(std::string_view tool, Code code, std::string_view message) {
    write_all(STDERR_FILENO, fmt::format("{} (ocf-ha's compatibility tool): {}\n", tool, printable(message)));
    return static_cast<int>(code);
}

std::string_view called_name(const char* first_argument) {
    const std::string_view path = first_argument != nullptr ? first_argument : "";
    return path.substr(path.rfind('/') + 1);
}

} // namespace

int run_compat_tool(std::span<char*> argv) {
    const auto tool = called_name(argv.empty() ? nullptr : argv.front());
    if (!is_one_of(tool, compat_tool_names))
        return complain(tool, Code::usage,
                        fmt::format("agents call it through a link, named one of: {}", compat_tool_names));
    try {
        return write_all(STDOUT_FILENO, answer_as(tool, argv)) ? 0 : 1;
    } catch (const CallFailure& failure) {
        if (failure.code == Code::unsupported || failure.code == Code::usage)
            report_unanswered(outline_of(tool, argv), failure.what());
        return complain(tool, failure.code, failure.what());
    } catch (const InputError& error) {
        return complain(tool, Code::error, error.what());
    }
}

std::string compat_program() {
    const auto own = real_path("/proc/self/exe");
    return own.substr(0, own.rfind('/') + 1) + "ocf-ha-compat";
}

void forward_compat_call(char** argv) {
    const auto tool = called_name(argv[0]);
    if (!is_one_of(tool, compat_tool_names))
        return;
    const auto program = compat_program();
    ::execv(program.c_str(), argv);
    ::_exit(complain(tool, Code::error, fmt::format("cannot run {}: {}", program, error_text(errno))));
}

} // namespace ocfkit::ha
