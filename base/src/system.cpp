#include <ocfkit/base/system.hpp>

#include <ocfkit/base/files.hpp>
#include <ocfkit/base/text.hpp>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fmt/core.h>
#include <sys/random.h>
#include <system_error>

namespace ocfkit {

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::string random_id() {
    std::uint64_t number = 0;
    if (::getrandom(&number, sizeof number, GRND_INSECURE) != sizeof number)
        throw std::system_error(errno, std::generic_category(), "the system gives no random numbers");
    return fmt::format("{:016x}", number);
}

const std::string& boot_id() {
    static const auto* id = new std::string(trim(first_bytes("/proc/sys/kernel/random/boot_id", 64)));
    return *id;
}

} // namespace ocfkit
