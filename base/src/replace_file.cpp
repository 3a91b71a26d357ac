#include <ocfkit/base/files.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/system.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ocfkit {
namespace {

constexpr std::string_view draft_prefix = ".ocfkit-";

/// Access lists are among them. One that cannot be set, such as a security label, is the system's to choose.
void copy_attributes(const std::string& from, int to) {
    std::string names(XATTR_LIST_MAX, '\0');
    std::string value(XATTR_SIZE_MAX, '\0');
    const auto length = ::listxattr(from.c_str(), names.data(), names.size());
    names.resize(length > 0 ? static_cast<std::size_t>(length) : 0);
    for (const auto piece : split(names, std::string_view("\0", 1))) {
        const std::string name(piece);
        if (const auto size = ::getxattr(from.c_str(), name.c_str(), value.data(), value.size()); size >= 0)
            ::fsetxattr(to, name.c_str(), value.data(), static_cast<std::size_t>(size), 0);
    }
}

void copy_owner(const struct stat& from, int to) {
    // Who may edit another's file need not be able to give it back. Its group is what others rely on.
    [[maybe_unused]] const bool kept =
        ::fchown(to, from.st_uid, from.st_gid) == 0 || ::fchown(to, static_cast<uid_t>(-1), from.st_gid) == 0;
}

} // namespace

void replace_file(const std::string& path, std::string_view content, const WriteOptions& options) {
    const auto real = options.mode ? "" : real_path(path);
    const auto& target = real.empty() ? path : real;
    struct stat old{};
    const bool inherits = !options.mode && ::stat(target.c_str(), &old) == 0;
    if (inherits && !S_ISREG(old.st_mode))
        throw InputError(path, 0, "cannot write: it is not a regular file");
    const auto mode = inherits ? old.st_mode & ALLPERMS : options.mode;
    const auto folder = target.substr(0, target.rfind('/') + 1);
    const auto draft = fmt::format("{}{}{}", folder, draft_prefix, random_id());
    Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode ? 0600 : 0666));
    if (!file)
        throw InputError(path, 0, "cannot write beside it: " + error_text(errno));
    if (inherits) {
        copy_owner(old, file.get());
        copy_attributes(target, file.get());
    }
    // It is closed before it gets its name, since a file that is open for writing cannot be run.
    const bool written = write_all(file.get(), content) && (!mode || ::fchmod(file.get(), *mode) == 0) &&
                         (!options.is_durable || ::fsync(file.get()) == 0) && ::close(file.release()) == 0;
    const bool placed = written && (options.must_be_new ? ::link(draft.c_str(), target.c_str())
                                                        : std::rename(draft.c_str(), target.c_str())) == 0;
    const int error = errno;
    if (!placed || options.must_be_new)
        ::unlink(draft.c_str());
    if (!placed)
        throw InputError(path, 0, "cannot write: " + error_text(error));
    if (!options.is_durable)
        return;
    if (const Descriptor parent{::open((folder + ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)})
        ::fsync(parent.get());
}

void remove_abandoned_drafts(const std::string& folder) {
    namespace fs = std::filesystem;
    const auto limit =
        fs::file_time_type::clock::now() - std::chrono::minutes(1); // a newer one may be in use
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
        if (entry->path().filename().string().starts_with(draft_prefix) &&
            entry->last_write_time(error) < limit)
            fs::remove(*entry, error);
}

} // namespace ocfkit
