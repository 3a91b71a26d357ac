#include <ocfkit/base/descriptor.hpp>

#include <algorithm>
#include <cerrno>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace ocfkit {

void Descriptor::reset(int fd) {
    if (fd_ >= 0)
        ::close(fd_);
    fd_ = fd;
}

std::optional<std::string> read_all(int fd, std::size_t limit) {
    struct stat status{};
    const auto expected = ::fstat(fd, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
    std::string bytes(std::min(std::max<std::size_t>(expected, 2047), limit) + 1, '\0');
    std::size_t filled = 0;
    while (filled <= limit) {
        if (filled == bytes.size())
            bytes.resize(std::min(filled * 2, limit + 1));
        const auto count = ::read(fd, bytes.data() + filled, bytes.size() - filled);
        if (count == 0)
            break;
        if (count > 0)
            filled += static_cast<std::size_t>(count);
        else if (errno != EINTR)
            return std::nullopt;
    }
    bytes.resize(filled);
    return bytes;
}

bool write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = ::write(fd, bytes.data(), bytes.size());
        if (count >= 0)
            bytes.remove_prefix(static_cast<std::size_t>(count));
        else if (errno != EINTR)
            return false;
    }
    return true;
}

std::string error_text(int error) {
    return std::generic_category().message(error);
}

} // namespace ocfkit
