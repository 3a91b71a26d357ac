#include "agents/compat_links.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/compat.hpp>
#include <ocfkit/runtime/folders.hpp>
#include <ocfkit/runtime/host.hpp>

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::ha {
namespace {

using Targets = ByName<std::string>;

/// In one step, as an agent of the last daemon may be using it.
void link(const std::string& path, const std::string& target) {
    std::string present(target.size() + 1, '\0');
    if (::readlink(path.c_str(), present.data(), present.size()) == std::ssize(target) &&
        present.starts_with(target))
        return;
    const auto draft = path.substr(0, path.rfind('/')) + "/.new";
    ::unlink(draft.c_str());
    if (::symlink(target.c_str(), draft.c_str()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0)
        throw std::runtime_error(fmt::format("cannot make the link {}: {}", path, error_text(errno)));
}

void fill(const std::string& folder, Targets targets, const std::string& program) {
    for (const auto name : split(compat_tool_names))
        targets[std::string(name)] = program;
    ::mkdir(folder.c_str(), S_IRWXU);
    for (const auto& name : names_in(folder))
        if (!targets.contains(name))
            ::unlink(fmt::format("{}/{}", folder, name).c_str());
    for (const auto& [name, target] : targets)
        link(fmt::format("{}/{}", folder, name), target);
}

/// A daemon that refused to start could cost the node a reset. And a link that led nowhere would let PATH
/// find Pacemaker's own tool. So without ocf-ha-compat the links lead to this program, which says what is
/// wrong.
std::string tools_program(Log& log) {
    auto program = compat_program();
    if (::access(program.c_str(), X_OK) == 0)
        return program;
    log.error(fmt::format("cannot run {}: {}. Until it is installed there, agents that "
                          "call Pacemaker's tools fail",
                          program, error_text(errno)));
    return real_path("/proc/self/exe");
}

} // namespace

CompatLinks::CompatLinks(const std::string& node, const std::string& state_folder, Log& log)
    : folder_(runtime::make_private_folder(runtime::Host({}).settings(),
                                           "ha-" + digest(node + " " + state_folder))),
      program_(tools_program(log)),
      true_sbin_(real_path(environment_variable("HA_SBIN_DIR").value_or("/usr/sbin"))) {
    const auto bin = folder_.path() + "/bin";
    link(folder_.state_link(), state_folder);
    fill(bin, {}, program_);
    refresh();
    ::setenv("PATH",
             (bin + ":" + environment_variable("PATH").value_or("/usr/sbin:/usr/bin:/sbin:/bin")).c_str(), 1);
    ::setenv("HA_SBIN_DIR", (folder_.path() + "/sbin").c_str(), 1);
    if (::access("/bin/bash", X_OK) ==
        0) // the agents' library calls crm_mon through $SHELL, in bash's syntax
        ::setenv("SHELL", "/bin/bash", 1);
    ::setenv(node_variable, node.c_str(), 1);
    ::setenv(node_folder_variable, folder_.path().c_str(), 1);
}

void CompatLinks::refresh() {
    struct stat status{};
    ::stat(true_sbin_.c_str(), &status);
    const std::pair<std::int64_t, std::int64_t> changed{status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    if (changed == sbin_changed_)
        return;
    Targets targets;
    for (const auto& name : names_in(true_sbin_))
        targets[name] = fmt::format("{}/{}", true_sbin_, name);
    fill(folder_.path() + "/sbin", std::move(targets), program_);
    sbin_changed_ = changed;
}

} // namespace ocfkit::ha
