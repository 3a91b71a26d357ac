#include "run/guarded.hpp"

#include "common/options.hpp"
#include "common/terminal.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/files.hpp>
#include <ocfkit/profiles/guarded.hpp>
#include <ocfkit/runtime/guarded.hpp>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sysexits.h>
#include <unistd.h>

namespace ocfkit::cli {
namespace {

using runtime::Wrapper;
using schema::AgentName;

constexpr std::string_view usage =
    R"(Sets up ocf:guarded:TYPE, through which Pacemaker runs an agent under ocf-run's locks.

Usage:
  ocf-run guard [--profiles DIR] ocf:PROVIDER:TYPE...
  ocf-run guard --remove ocf:PROVIDER:TYPE...
  ocf-run guard          lists the guarded agents
)";

constexpr std::string_view epilogue = "Environment: the files go to $OCF_ROOT/resource.d/guarded.\n";

/// Pacemaker reads metadata as an ordinary user, whatever root's umask was.
constexpr mode_t open_to_all = 0755;

void warn_if_private(const std::string& program) {
    for (auto path = program; !path.empty(); path.resize(path.rfind('/')))
        if (struct stat status{}; ::stat(path.c_str(), &status) == 0 && (status.st_mode & S_IXOTH) == 0) {
            complain("ocf-run", fmt::format("warning: {} is closed to other users, so Pacemaker's controller "
                                            "cannot read the metadata of guarded agents",
                                            path));
            return;
        }
}

/// The provider's folder. Each command checks all its agents before it changes a file.
class Provider {
public:
    explicit Provider(const Settings& settings)
        : host_(settings),
          folder_(fmt::format("{}/resource.d/{}", host_.settings().ocf_root, profiles::guarded_provider)) {}

    [[nodiscard]] std::string list() const {
        std::string text;
        for (const auto& type : names_in(folder_))
            if (const auto wrapper = runtime::read_wrapper(path_of(type)))
                text += line(type, "runs " + wrapper->agent.text());
        return text;
    }

    [[nodiscard]] std::string add(const std::vector<std::string>& names) const {
        std::vector<std::string> folders;
        for (const auto& folder : host_.settings().profile_folders)
            folders.push_back(real_path(folder));
        const auto program = real_path("/proc/self/exe");
        std::map<std::string, std::string> texts;
        std::string report;
        for (const auto& name : names) {
            const auto agent = require(name);
            if (agent.name.provider() == profiles::guarded_provider || runtime::read_wrapper(agent.path))
                throw InputError(agent.path, 0, "name the agent itself, and not a guarded one");
            const auto& type = agent.name.type();
            if (const auto old = ours(type); old && old->agent.text() != agent.name.text())
                throw InputError(path_of(type), 0,
                                 fmt::format("it already runs {}; remove that first", old->agent.text()));
            const auto text = runtime::format_wrapper({agent.name, folders}, program);
            if (texts.emplace(type, text).first->second != text)
                throw UsageError(fmt::format("only one agent of the type {} can be guarded", type));
            report += line(type, "runs " + agent.name.text());
        }
        if (::mkdir(folder_.c_str(), open_to_all) == 0)
            ::chmod(folder_.c_str(), open_to_all);
        for (const auto& [type, text] : texts)
            write(type, text);
        warn_if_private(program);
        return report;
    }

    [[nodiscard]] std::string remove(const std::vector<std::string>& names) const {
        std::map<std::string, bool> present;
        for (const auto& name : names) {
            const auto agent = AgentName::parse(name);
            if (!agent)
                throw UsageError(fmt::format("'{}' is not an agent name: write ocf:PROVIDER:TYPE", name));
            const auto old = ours(agent->type());
            if (old && !profiles::is_guarded(name) && old->agent.text() != agent->text())
                throw InputError(path_of(agent->type()), 0,
                                 fmt::format("it runs {}, and not {}", old->agent.text(), name));
            present[agent->type()] = old.has_value();
        }
        std::string report;
        for (const auto& [type, is_there] : present) {
            if (is_there && ::unlink(path_of(type).c_str()) != 0)
                throw InputError(path_of(type), 0, "cannot remove: " + error_text(errno));
            report += line(type, is_there ? "is removed" : "was not there");
        }
        ::rmdir(folder_.c_str());
        return report;
    }

private:
    static std::string line(const std::string& type, const std::string& state) {
        return fmt::format("ocf:{}:{} {}\n", profiles::guarded_provider, printable(type), printable(state));
    }

    [[nodiscard]] std::string path_of(const std::string& type) const { return folder_ + "/" + type; }

    [[nodiscard]] runtime::InstalledAgent require(const std::string& name) const {
        try {
            return host_.require(name);
        } catch (const runtime::Refusal& refusal) {
            throw runtime::Refusal(refusal.status, name + ": " + refusal.what(), refusal.code);
        }
    }

    /// Nothing if there is no file. Throws InputError for one that we did not write.
    [[nodiscard]] std::optional<Wrapper> ours(const std::string& type) const {
        const auto path = path_of(type);
        struct stat status{};
        if (::lstat(path.c_str(), &status) != 0)
            return std::nullopt;
        auto wrapper = S_ISREG(status.st_mode) ? runtime::read_wrapper(path) : std::nullopt;
        if (!wrapper)
            throw InputError(path, 0, "'ocf-run guard' did not write this, and leaves it alone");
        return wrapper;
    }

    /// In one step, since Pacemaker may run the file at any moment.
    void write(const std::string& type, const std::string& text) const {
        const auto path = path_of(type);
        const bool exists = ours(type).has_value();
        if (exists && first_bytes(path, text.size() + 1) == text && ::access(path.c_str(), X_OK) == 0)
            return;
        auto draft = path_of(".ocfkit-XXXXXX");
        Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
        const bool written = file && write_all(file.get(), text) && ::fchmod(file.get(), open_to_all) == 0 &&
                             ::fsync(file.get()) == 0 &&
                             ::close(file.release()) == 0; // a file that is open for writing cannot be run
        const bool placed = written && (exists ? std::rename(draft.c_str(), path.c_str())
                                               : ::link(draft.c_str(), path.c_str())) == 0;
        const int error = errno;
        ::unlink(draft.c_str());
        if (!placed)
            throw InputError(path, 0, "cannot write: " + error_text(error));
    }

    runtime::Host host_;
    std::string folder_;
};

int guard(std::span<char*> words) {
    Settings settings;
    bool removing = false;
    const auto names = parse_command_line(
        words,
        {{"profiles", "DIR", "have these agents read site overlays from this folder",
          [&](const std::string& folder) { settings.profile_folders.push_back(folder); }},
         {"remove", "", "remove these agents' guarded ones", [&](const std::string&) { removing = true; }}},
        usage, epilogue);
    if (!names)
        return 0;
    if (names->empty() && (removing || !settings.profile_folders.empty()))
        throw UsageError("name an agent, such as ocf:heartbeat:Filesystem");
    const Provider provider(settings);
    try {
        const auto report = names->empty() ? provider.list()
                            : removing     ? provider.remove(*names)
                                           : provider.add(*names);
        return print(report) ? 0 : EX_IOERR;
    } catch (const runtime::Refusal& refusal) {
        complain("ocf-run", refusal.what());
        return refusal.status == Status::invalid ? EX_USAGE : refusal.code;
    }
}

} // namespace

std::optional<int> guarded_command(std::span<char*> words) {
    if (words.size() > 2 && words[1] == Wrapper::option)
        return runtime::act_as_wrapper(words[2], words.subspan(3));
    if (words.size() > 1 && words[1] == std::string_view("guard"))
        return guard(words.subspan(1));
    return std::nullopt;
}

} // namespace ocfkit::cli
