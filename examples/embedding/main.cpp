// Validates a configuration, then starts, checks and stops a resource.
#include <ocfkit/executor.hpp>
#include <ocfkit/validator.hpp>

#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::cerr << "usage: embedding MARKER_FILE\n";
        return 2;
    }
    const ocfkit::Input twins{"twins.crm", "primitive one ocf:ocfkit:marker file=/srv/marker\n"
                                           "primitive two ocf:ocfkit:marker file=/srv//marker\n"};
    for (const auto& found : ocfkit::validate({twins}))
        std::cout << found.file << ':' << found.line << ": " << found.message << '\n';

    ocfkit::Executor executor;
    for (const char* action : {"start", "monitor", "stop"}) {
        const auto result =
            executor.run({.agent = "ocf:ocfkit:marker", .action = action, .parameters = {{"file", argv[1]}}});
        if (result.status != ocfkit::Status::exited) {
            std::cerr << result.message << '\n';
            return 1;
        }
        std::cout << action << ": " << result.code << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
