#include "settings.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/source.hpp>
#include <ocfkit/base/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <unistd.h>

namespace ocfkit::ha::etcd {
namespace {

constexpr std::size_t longest_name = 63;
constexpr std::size_t largest_list = 1U << 20U;
constexpr std::string_view file_scheme = "file:";

bool is_made_of(std::string_view text, std::string_view marks) {
    return !text.empty() && std::ranges::all_of(text, [&](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               marks.find(letter) != std::string_view::npos;
    });
}

bool is_host(std::string_view host) {
    return host.starts_with('[') && host.ends_with(']') ? is_made_of(host.substr(1, host.size() - 2), ":.%")
                                                        : is_made_of(host, "._-");
}

std::string checked_endpoint(std::string_view given, bool needs_tls) {
    if (given.find('@') != std::string_view::npos)
        throw StoreError(
            "an etcd endpoint holds a user's name; give --etcd-user and --etcd-password-file instead");
    std::string_view url = trim(given);
    if (url.ends_with('/'))
        url.remove_suffix(1);
    const bool has_tls = url.starts_with("https://");
    const std::size_t start = url.find("://") + 3;
    const std::size_t colon = url.rfind(':');
    const std::int64_t port = parse_integer(url.substr(colon + 1)).value_or(0);
    if ((!has_tls && !url.starts_with("http://")) || colon < start ||
        !is_host(url.substr(start, colon - start)) || port < 1 || port > 65535)
        throw StoreError(fmt::format(
            "the etcd endpoint '{}' is neither http://HOST:PORT nor https://HOST:PORT", printable(given)));
    if (needs_tls && !has_tls)
        throw StoreError(fmt::format(
            "certificates are given, but the etcd endpoint {} would not use them: write https://", url));
    return std::string(url);
}

void check_readable(const std::string& path, std::string_view what) {
    if (!path.empty() && ::access(path.c_str(), R_OK) != 0)
        throw StoreError(fmt::format("cannot read etcd's {} {}: {}", what,
                                     path.find("-----") == npos ? printable(path)
                                                                : "(give a file's name, and not its text)",
                                     error_text(errno)));
}

bool lists_in_file(const EtcdSettings& settings) {
    return settings.endpoints.size() == 1 && settings.endpoints[0].starts_with(file_scheme) &&
           !settings.endpoints[0].starts_with("file://");
}

bool has_certificates(const EtcdSettings& settings) {
    return !settings.ca_file.empty() || !settings.certificate_file.empty();
}

} // namespace

std::vector<std::string> endpoints_of(const EtcdSettings& settings) {
    if (!lists_in_file(settings))
        return settings.endpoints;
    const auto path = settings.endpoints[0].substr(file_scheme.size());
    try {
        const Source list(path, read_file(path, largest_list));
        std::vector<std::string> endpoints;
        for (const auto url : split(list.text()))
            endpoints.push_back(checked_endpoint(url, has_certificates(settings)));
        if (endpoints.empty())
            throw InputError(path, 0, "it is empty");
        return endpoints;
    } catch (const InputError& error) {
        throw StoreError(fmt::format("cannot read the list of etcd's endpoints: {}", error.what()));
    }
}

EtcdSettings checked(EtcdSettings settings) {
    if (!is_made_of(settings.cluster, "._-") || settings.cluster.size() > longest_name)
        throw StoreError(fmt::format(
            "the cluster's name '{}' must be 1 to {} letters, digits, dots, dashes or underscores",
            printable(settings.cluster), longest_name));
    if (settings.endpoints.empty())
        throw StoreError("no etcd endpoint is given");
    if (!lists_in_file(settings))
        for (std::string& endpoint : settings.endpoints)
            endpoint = checked_endpoint(endpoint, has_certificates(settings));
    if (!settings.key_file.empty() && settings.certificate_file.empty())
        throw StoreError("a key for etcd is given without its certificate");
    if (settings.user.empty() != settings.password.empty())
        throw StoreError("etcd needs both a user and a password, or neither");
    check_readable(settings.ca_file, "CA file");
    check_readable(settings.certificate_file, "client certificate");
    check_readable(settings.key_file, "client key");
    return settings;
}

} // namespace ocfkit::ha::etcd
