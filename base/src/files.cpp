#include <ocfkit/base/files.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/source.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>

namespace ocfkit {
namespace {

std::optional<std::vector<std::string>> list_folder(int base, const char* path) {
    Descriptor opened(::openat(base, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opened ? ::fdopendir(opened.get()) : nullptr,
                                                      ::closedir);
    if (!listing)
        return std::nullopt;
    opened.release();
    std::vector<std::string> names;
    for (errno = 0; const auto* entry = ::readdir(listing.get()); errno = 0)
        if (entry->d_name[0] != '.')
            names.emplace_back(entry->d_name);
    if (errno != 0)
        return std::nullopt;
    std::ranges::sort(names);
    return names;
}

void collect_files(const std::string& folder, std::vector<std::string>& files) {
    const auto names = list_folder(AT_FDCWD, folder.c_str());
    if (!names)
        throw InputError(folder, 0, "cannot read the folder: " + error_text(errno));
    const auto prefix = folder.ends_with('/') ? folder : folder + "/";
    for (const auto& name : *names) {
        auto path = prefix + name;
        struct stat status{};
        if (::lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode))
            collect_files(path, files);
        else if (::stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode))
            files.push_back(std::move(path));
    }
}

} // namespace

bool is_folder(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::vector<std::string> names_in(const std::string& folder) {
    return list_folder(AT_FDCWD, folder.c_str()).value_or(std::vector<std::string>());
}

std::optional<std::vector<std::string>> names_in(int folder) {
    return list_folder(folder, ".");
}

std::vector<std::string> files_beneath(const std::string& folder) {
    std::vector<std::string> files;
    collect_files(folder, files);
    return files;
}

std::string first_bytes(const std::string& path, std::size_t count) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return read_all(file.get(), count).value_or("").substr(0, count);
}

std::string real_path(const std::string& path) {
    std::array<char, PATH_MAX> resolved{};
    return ::realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : "";
}

} // namespace ocfkit
