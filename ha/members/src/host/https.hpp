#pragma once

#include <ocfkit/base/duration.hpp>

#include <memory>
#include <vector>

namespace ocfkit::ha::members {

/// Asks one server, and keeps the connection. For one thread at a time.
class Https {
public:
    struct Trust {
        std::string authority; ///< PEM. Without one, the server may be anybody
        std::string certificate_file;
        std::string key_file;
    };

    struct Answer {
        long status = 0;
        std::string body;
    };

    Https(std::string server, Trust trust);

    /// Throws StoreError if no whole answer comes.
    Answer post(std::string_view path, const std::string& body, Milliseconds timeout,
                const std::vector<std::string>& headers = {});

private:
    std::string server_;
    Trust trust_;
    std::unique_ptr<void, void (*)(void*)> handle_;
};

} // namespace ocfkit::ha::members
