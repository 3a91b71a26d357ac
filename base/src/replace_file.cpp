#include <ocfkit/base/files.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ocfkit {
namespace {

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

} // namespace

void replace_file(const std::string& path, std::string_view content) {
    const auto real = real_path(path);
    const auto& target = real.empty() ? path : real;
    struct stat old{};
    const bool exists = ::stat(target.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        throw InputError(path, 0, "cannot write: it is not a regular file");
    const auto folder = target.substr(0, target.rfind('/') + 1);
    const auto draft = fmt::format("{}.ocfkit-{}", folder, ::getpid());
    const Descriptor file(
        ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
    if (!file)
        throw InputError(path, 0, "cannot write beside it: " + error_text(errno));
    if (exists) {
        // Who may edit another's file need not be able to give it back. Its group is what others rely on.
        [[maybe_unused]] const bool kept = ::fchown(file.get(), old.st_uid, old.st_gid) == 0 ||
                                           ::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
        copy_attributes(target, file.get());
    }
    if (!write_all(file.get(), content) || (exists && ::fchmod(file.get(), old.st_mode & ALLPERMS) != 0) ||
        ::fsync(file.get()) != 0 || std::rename(draft.c_str(), target.c_str()) != 0) {
        const int error = errno;
        ::unlink(draft.c_str());
        throw InputError(path, 0, "cannot write: " + error_text(error));
    }
    if (const Descriptor parent(::open((folder + ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)); parent)
        ::fsync(parent.get());
}

} // namespace ocfkit
