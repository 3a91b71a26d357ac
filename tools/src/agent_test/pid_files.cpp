#include "agent_test/pid_files.hpp"

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <algorithm>
#include <deque>
#include <fcntl.h>
#include <filesystem>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

namespace ocfkit::tools {
namespace {

constexpr int largest_pid_file = 512;

std::string pid_file_content(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    return read_all(file.get(), largest_pid_file).value_or("");
}

bool names_one_of(std::string_view content, const Processes& processes) {
    const auto pid = parse_integer(trim(content.substr(0, content.find('\n'))));
    return pid && std::ranges::count(processes, *pid, &Process::pid) > 0;
}

/// The nearest files first, and only so many: a hint may lead to a large volume.
PidFiles pid_files_beneath(const std::string& top, const Processes& processes, std::time_t since) {
    constexpr int deepest = 3;
    int entries_left = 20'000;
    PidFiles found;
    std::deque<std::pair<std::string, int>> folders{{top, top == "/" ? deepest : 0}};
    for (; !folders.empty() && entries_left > 0; folders.pop_front()) {
        const auto [folder, depth] = folders.front();
        std::error_code error;
        for (std::filesystem::directory_iterator entry(folder, error), end;
             !error && entry != end && entries_left-- > 0; entry.increment(error)) {
            const std::string path = entry->path();
            struct stat status{};
            if (::lstat(path.c_str(), &status) != 0)
                continue;
            if (S_ISDIR(status.st_mode) && depth < deepest)
                folders.emplace_back(path, depth + 1);
            if (!S_ISREG(status.st_mode) || status.st_ctime < since || status.st_size == 0 ||
                status.st_size > largest_pid_file)
                continue;
            if (auto content = pid_file_content(path); names_one_of(content, processes))
                found.push_back({path, std::move(content)});
        }
    }
    return found;
}

} // namespace

PidFiles find_pid_files(const Processes& processes, std::vector<std::string> hints, std::time_t since) {
    for (const auto& process : processes)
        std::ranges::move(words_of(process), std::back_inserter(hints));
    for (const char* name : {"HA_RSCTMP", "HA_VARRUN", "TMPDIR"})
        hints.push_back(environment_variable(name).value_or(""));
    hints.emplace_back("/run /tmp /var/tmp");
    std::set<std::string> searched;
    for (const auto& hint : hints)
        for (const auto word : split(hint, " \t\n=,;:'\"")) {
            const std::filesystem::path path = word;
            const auto folder =
                path.is_absolute() ? real_path(is_folder(path) ? path : path.parent_path()) : "";
            const auto top = folder.substr(0, folder.find('/', 1));
            if (folder.empty() || is_one_of(top, "/proc /sys /usr") || folder == "/dev" ||
                !searched.insert(folder).second)
                continue;
            if (auto found = pid_files_beneath(folder, processes, since); !found.empty())
                return found;
        }
    return {};
}

PidFiles confirm_pid_files(const PidFiles& files, const Processes& processes) {
    PidFiles confirmed;
    for (const auto& file : files)
        if (auto content = pid_file_content(file.path); names_one_of(content, processes))
            confirmed.push_back({file.path, std::move(content)});
    return confirmed;
}

bool renumber(PidFile& file, int pid) {
    if (pid_file_content(file.path) != file.content)
        return false;
    const Descriptor target(
        ::open(file.path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    if (!target)
        return false;
    file.content.replace(0, file.content.find('\n'), std::to_string(pid));
    return write_all(target.get(), file.content);
}

void remove_if_unchanged(const PidFile& file) {
    if (pid_file_content(file.path) == file.content)
        ::unlink(file.path.c_str());
}

} // namespace ocfkit::tools
