#include "agent/file_parameters.hpp"

#include "agent/environment.hpp"

#include <ocfkit/runtime/secret_file.hpp>

#include <fmt/core.h>

namespace ocfkit::runtime {

FileParameters read_file_parameters(const std::map<std::string, std::string>& files, Variables& variables) {
    FileParameters read;
    for (const auto& [name, path] : files)
        try {
            const auto secret = read_secret(path);
            variables[std::string(parameter_prefix) + name] = secret;
            read.values.push_back(secret);
            for (const auto part : embedded_secrets(secret))
                read.values.emplace_back(part);
        } catch (const InputError& error) {
            if (read.fault.empty())
                read.fault = fmt::format("cannot read the secret '{}' from {}", name, error.what());
        }
    return read;
}

bool runs_without_secrets(const Request& request) {
    if (!is_one_of(request.action, "monitor status"))
        return is_one_of(request.action, "stop demote meta-data");
    return request.interval.count() == 0 &&
           meta_duration(request, "interval").value_or(Milliseconds(0)).count() == 0;
}

} // namespace ocfkit::runtime
