#include "run/command.hpp"

#include "common/options.hpp"
#include "common/terminal.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/guarded.hpp>
#include <ocfkit/runtime/guarded.hpp>
#include <ocfkit/tools/guarded_provider.hpp>

#include <fmt/core.h>
#include <sysexits.h>

namespace ocfkit::cli {
namespace {

constexpr std::string_view guard_usage =
    R"(Sets up ocf:guarded:TYPE, through which Pacemaker runs an agent under ocf-run's locks.

Usage:
  ocf-run guard [--profiles DIR] ocf:PROVIDER:TYPE...
  ocf-run guard --remove ocf:PROVIDER:TYPE...
  ocf-run guard          lists the guarded agents
)";

constexpr std::string_view guard_epilogue = "Environment: the files go to $OCF_ROOT/resource.d/guarded.\n";

std::string change_provider(const runtime::Host& host, const std::vector<std::string>& names, bool removing) {
    std::string report;
    const auto add_line = [&](const std::string& type, const std::string& state) {
        report += printable(fmt::format("ocf:{}:{} {}", profiles::guarded_provider, type, state)) + "\n";
    };
    if (removing) {
        for (const auto& [type, was_there] : tools::unguard_agents(host, names))
            add_line(type, was_there ? "is removed" : "was not there");
        return report;
    }
    const auto runner = real_path("/proc/self/exe");
    for (const auto& [type, agent] :
         names.empty() ? tools::guarded_agents(host) : tools::guard_agents(host, names, runner))
        add_line(type, "runs " + agent);
    if (const auto closed = tools::closed_to_others(runner); closed && !names.empty())
        complain("ocf-run", fmt::format("warning: {} is closed to other users, so Pacemaker's controller "
                                        "cannot read the metadata of guarded agents",
                                        *closed));
    return report;
}

int guard(std::span<char*> words) {
    Settings settings;
    bool removing = false;
    const auto names = parse_command_line(
        words,
        {{"profiles", "DIR", "have these agents read site overlays from this folder",
          [&](const std::string& folder) { settings.profile_folders.push_back(folder); }},
         {"remove", "", "remove these agents' guarded ones", [&](const std::string&) { removing = true; }}},
        guard_usage, guard_epilogue);
    if (!names)
        return 0;
    if (names->empty() && (removing || !settings.profile_folders.empty()))
        throw UsageError("name an agent, such as ocf:heartbeat:Filesystem");
    try {
        return print(change_provider(runtime::Host(settings), *names, removing)) ? 0 : EX_IOERR;
    } catch (const std::invalid_argument& error) {
        throw UsageError(error.what());
    } catch (const runtime::Refusal& refusal) {
        complain("ocf-run", without_secrets(refusal.what(), words));
        return refusal.status == Status::invalid ? EX_USAGE : to_int(refusal.code);
    }
}

} // namespace

std::optional<int> guard_if_asked(std::span<char*> words) {
    if (words.size() > 2 && words[1] == runtime::Wrapper::option)
        return to_int(runtime::act_as_wrapper(words[2], words.subspan(3)));
    if (words.size() > 1 && words[1] == std::string_view("guard"))
        return guard(words.subspan(1));
    return std::nullopt;
}

} // namespace ocfkit::cli
