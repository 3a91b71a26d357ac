#include <ocfkit/runtime/secret_file.hpp>

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>
#include <ocfkit/schema/encoding.hpp>

#include <cerrno>
#include <fcntl.h>
#include <sys/stat.h>
#include <system_error>

namespace ocfkit::runtime {

std::string secret_in(const std::string& file, std::string bytes) {
    auto secret = schema::decode(file, std::move(bytes))->text();
    for (const char line_end : {'\n', '\r'})
        if (secret.ends_with(line_end))
            secret.pop_back();
    if (secret.empty())
        throw InputError(file, 0, "the secret is empty");
    if (secret.find('\0') != npos)
        throw InputError(file, 0, "the secret holds a NUL byte");
    return secret;
}

std::string read_secret(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0) {
        if (errno == EMFILE || errno == ENFILE || errno == ENOMEM) // that says nothing of the file
            throw std::system_error(errno, std::generic_category(), path);
        throw InputError(path, 0, "cannot open: " + error_text(errno));
    }
    if (!S_ISREG(status.st_mode))
        throw InputError(path, 0, "not a regular file");
    return secret_in(path, read_stream(file.get(), path, largest_secret));
}

} // namespace ocfkit::runtime
