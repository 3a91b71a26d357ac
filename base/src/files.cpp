#include <ocfkit/base/files.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/source.hpp>

#include <algorithm>
#include <cerrno>
#include <dirent.h>
#include <fcntl.h>
#include <filesystem>
#include <memory>
#include <set>

namespace ocfkit {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::vector<std::string> names_in(const std::string& folder) {
    const Descriptor opened(::open(folder.c_str(), O_PATH | O_CLOEXEC));
    return names_in(opened.get()).value_or(std::vector<std::string>());
}

// std::filesystem lists only by path, which may lead elsewhere than to the folder that was checked.
std::optional<std::vector<std::string>> names_in(int folder) {
    Descriptor opened(::openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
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

std::vector<std::string> files_beneath(const std::string& folder) {
    std::vector<std::string> files;
    try {
        for (const auto& entry : std::set<fs::directory_entry>(fs::directory_iterator(folder), {})) {
            if (entry.path().filename().string().starts_with('.'))
                continue;
            if (std::error_code error; !entry.is_symlink(error) && entry.is_directory(error))
                std::ranges::move(files_beneath(entry.path()), std::back_inserter(files));
            else if (entry.is_regular_file(error) || error) // reading a broken link gives the error
                files.push_back(entry.path());
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(folder, 0, "cannot read the folder: " + error.code().message());
    }
    return files;
}

std::string first_bytes(const std::string& path, std::size_t count) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return read_all(file.get(), count).value_or("").substr(0, count);
}

std::string real_path(const std::string& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

} // namespace ocfkit
