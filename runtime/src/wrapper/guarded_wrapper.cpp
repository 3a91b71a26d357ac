#include <ocfkit/runtime/guarded.hpp>

#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/guarded.hpp>

#include <fmt/core.h>
#include <sys/stat.h>

namespace ocfkit::runtime {
namespace {

constexpr std::string_view mark = "ocfkit-guarded ";
constexpr std::size_t largest_wrapper = 64U << 10U;
constexpr std::size_t longest_first_line = 255; // the kernel reads no more

} // namespace

std::optional<Wrapper> read_wrapper(const std::string& path) {
    if (struct stat status{}; ::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    const auto text = first_bytes(path, largest_wrapper);
    const auto lines = split(text, "\r\n");
    if (lines.size() < 2 || !lines[1].starts_with(mark))
        return std::nullopt;
    std::optional<schema::AgentName> agent;
    std::vector<std::string> folders;
    for (const auto line : lines) {
        const auto field = line.substr(0, line.find(' '));
        const auto value = line.substr(std::min(field.size() + 1, line.size()));
        if (field == "agent")
            agent = schema::AgentName::parse(value);
        else if (field == "profiles")
            folders.emplace_back(value);
    }
    if (!agent || agent->provider() == profiles::guarded_provider)
        return std::nullopt;
    return Wrapper{*agent, std::move(folders), lines[1].substr(mark.size()) != "1"};
}

std::string format_wrapper(const Wrapper& wrapper, const std::string& program) {
    auto text = fmt::format("#!{} {}\n", program, Wrapper::option);
    if (!program.starts_with('/') || program.find_first_of(blanks) != std::string::npos ||
        text.size() > longest_first_line)
        throw InputError(program, 0, "a '#!' line cannot name this path: it is too long, or holds a space");
    text += fmt::format("{}1\nagent {}\n", mark, wrapper.agent.text());
    for (const auto& folder : wrapper.profile_folders) {
        if (folder.find_first_of("\r\n") != std::string::npos)
            throw InputError(folder, 0, "the name of an overlay folder must not hold a line break");
        text += fmt::format("profiles {}\n", folder);
    }
    return text;
}

std::optional<std::string> wrapped_by(const Host& host, const std::string& name) {
    const auto parsed = schema::AgentName::parse(name);
    if (!parsed || parsed->provider() != profiles::guarded_provider)
        return std::nullopt;
    if (const auto wrapper = read_wrapper(
            fmt::format("{}/resource.d/{}/{}", host.settings().ocf_root, parsed->provider(), parsed->type())))
        return wrapper->agent.text();
    if (host.find(*parsed)) // someone else's agent, which speaks for itself
        return std::nullopt;
    return profiles::likely_wrapped(name, host.installed_agents());
}

} // namespace ocfkit::runtime
