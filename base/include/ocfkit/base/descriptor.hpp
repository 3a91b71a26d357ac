#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ocfkit {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int fd) : fd_(fd) {}
    Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Descriptor() { reset(); }

    [[nodiscard]] int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }
    int release() { return std::exchange(fd_, -1); }
    void reset(int fd = -1);

private:
    int fd_ = -1;
};

/// Reads to the end, or until more than `limit` bytes have come. Nothing on an error, with errno set.
std::optional<std::string> read_all(int fd, std::size_t limit);

/// False on an error, with errno set. Safe between fork and exec.
bool write_all(int fd, std::string_view bytes);

/// The text of an errno value.
std::string error_text(int error);

} // namespace ocfkit
