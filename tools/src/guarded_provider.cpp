#include <ocfkit/tools/guarded_provider.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/guarded.hpp>
#include <ocfkit/runtime/guarded.hpp>

#include <cerrno>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::tools {
namespace {

/// Pacemaker reads metadata as an ordinary user, whatever root's umask was.
constexpr mode_t open_to_all = 0755;

std::string provider_folder(const runtime::Host& host) {
    return fmt::format("{}/resource.d/{}", host.settings().ocf_root, profiles::guarded_provider);
}

std::string wrapper_path(const runtime::Host& host, const std::string& type) {
    return provider_folder(host) + "/" + type;
}

runtime::InstalledAgent require_unguarded(const runtime::Host& host, const std::string& name) {
    try {
        auto agent = host.require(name);
        if (agent.name.provider() == profiles::guarded_provider || runtime::read_wrapper(agent.path))
            throw InputError(agent.path, 0, "name the agent itself, and not a guarded one");
        return agent;
    } catch (const runtime::Refusal& refusal) {
        throw runtime::Refusal(refusal.status, name + ": " + refusal.what(), refusal.code);
    }
}

/// The agent that a wrapper runs. Nothing if there is no file. Throws InputError for one that we did not
/// write.
std::optional<std::string> agent_behind(const std::string& path) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0)
        return std::nullopt;
    const auto wrapper = S_ISREG(status.st_mode) ? runtime::read_wrapper(path) : std::nullopt;
    if (!wrapper)
        throw InputError(path, 0, "'ocf-run guard' did not write this, and leaves it alone");
    return wrapper->agent.text();
}

/// In one step, since Pacemaker may run the file at any moment.
void write_wrapper(const std::string& path, const std::string& text) {
    const bool exists = agent_behind(path).has_value();
    if (!exists || first_bytes(path, text.size() + 1) != text || ::access(path.c_str(), X_OK) != 0)
        replace_file(path, text, {.mode = open_to_all, .must_be_new = !exists});
}

} // namespace

std::vector<GuardedAgent> guarded_agents(const runtime::Host& host) {
    std::vector<GuardedAgent> agents;
    for (const auto& type : names_in(provider_folder(host)))
        if (const auto wrapper = runtime::read_wrapper(wrapper_path(host, type)))
            agents.push_back({type, wrapper->agent.text()});
    return agents;
}

std::vector<GuardedAgent> guard_agents(const runtime::Host& host, const std::vector<std::string>& names,
                                       const std::string& runner) {
    std::vector<std::string> overlays;
    for (const auto& folder : host.settings().profile_folders)
        overlays.push_back(real_path(folder));
    std::map<std::string, std::string> texts; // by path
    std::vector<GuardedAgent> agents;
    for (const auto& name : names) {
        const auto agent = require_unguarded(host, name).name;
        const auto path = wrapper_path(host, agent.type());
        if (const auto old = agent_behind(path); old && *old != agent.text())
            throw InputError(path, 0, fmt::format("it already runs {}; remove that first", *old));
        const auto text = runtime::format_wrapper({agent, overlays}, runner);
        if (texts.emplace(path, text).first->second != text)
            throw std::invalid_argument(
                fmt::format("only one agent of the type {} can be guarded", agent.type()));
        agents.push_back({agent.type(), agent.text()});
    }
    if (const auto folder = provider_folder(host); ::mkdir(folder.c_str(), open_to_all) == 0)
        ::chmod(folder.c_str(), open_to_all);
    for (const auto& [path, text] : texts)
        write_wrapper(path, text);
    return agents;
}

std::map<std::string, bool> unguard_agents(const runtime::Host& host, const std::vector<std::string>& names) {
    std::map<std::string, bool> present;
    for (const auto& name : names) {
        const auto agent = schema::AgentName::parse(name);
        if (!agent)
            throw std::invalid_argument(
                fmt::format("'{}' is not an agent name: write ocf:PROVIDER:TYPE", name));
        const auto path = wrapper_path(host, agent->type());
        const auto old = agent_behind(path);
        if (old && !profiles::is_guarded(name) && *old != agent->text())
            throw InputError(path, 0, fmt::format("it runs {}, and not {}", *old, name));
        present[agent->type()] = old.has_value();
    }
    for (const auto& [type, is_there] : present)
        if (const auto path = wrapper_path(host, type); is_there && ::unlink(path.c_str()) != 0)
            throw InputError(path, 0, "cannot remove: " + error_text(errno));
    ::rmdir(provider_folder(host).c_str());
    return present;
}

std::optional<std::string> closed_to_others(const std::string& runner) {
    for (auto path = runner; path.starts_with('/'); path.resize(path.rfind('/')))
        if (struct stat status{}; ::stat(path.c_str(), &status) == 0 && (status.st_mode & S_IXOTH) == 0)
            return path;
    return std::nullopt;
}

} // namespace ocfkit::tools
