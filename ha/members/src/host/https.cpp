#include "host/https.hpp"

#include <ocfkit/base/text.hpp>
#include <ocfkit/ha/store.hpp>

#include <array>
#include <curl/curl.h>
#include <fmt/core.h>

namespace ocfkit::ha::members {
namespace {

constexpr std::size_t largest_body = 1U << 20U;

std::size_t append_to(char* data, std::size_t, std::size_t size, void* target) noexcept {
    auto& body = *static_cast<std::string*>(target);
    return body.append(data, size).size() > largest_body ? 0 : size;
}

} // namespace

Https::Https(std::string server, Trust trust)
    : server_(std::move(server)), trust_(std::move(trust)), handle_(::curl_easy_init(), ::curl_easy_cleanup) {
}

Https::Answer Https::post(std::string_view path, const std::string& body, Milliseconds timeout,
                          const std::vector<std::string>& headers) {
    const auto set = [this](CURLoption option, auto value) {
        if (::curl_easy_setopt(handle_.get(), option, value) != CURLE_OK)
            throw std::runtime_error(fmt::format("libcurl refuses option {}", static_cast<int>(option)));
    };
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> list(::curl_slist_append(nullptr, "Expect:"),
                                                            ::curl_slist_free_all);
    for (const auto& header : headers)
        list.reset(::curl_slist_append(list.release(), header.c_str()));
    Answer answer;
    std::array<char, CURL_ERROR_SIZE> error{};
    curl_blob authority{trust_.authority.data(), trust_.authority.size(), CURL_BLOB_COPY};
    set(CURLOPT_URL, (server_ + std::string(path)).c_str());
    set(CURLOPT_HTTPHEADER, list.get());
    set(CURLOPT_POSTFIELDS, body.c_str());
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
    set(CURLOPT_WRITEFUNCTION, &append_to);
    set(CURLOPT_WRITEDATA, &answer.body);
    set(CURLOPT_ERRORBUFFER, error.data());
    set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOPROXY, "*");
    set(CURLOPT_SSL_SESSIONID_CACHE,
        0L); // a resumed session would show the certificate from before a renewal
    set(CURLOPT_CAINFO, static_cast<const char*>(nullptr));
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    set(CURLOPT_SSL_VERIFYPEER, trust_.authority.empty() ? 0L : 1L);
    set(CURLOPT_SSL_VERIFYHOST, trust_.authority.empty() ? 0L : 2L);
    if (!trust_.authority.empty())
        set(CURLOPT_CAINFO_BLOB, &authority);
    if (!trust_.key_file.empty()) {
        set(CURLOPT_SSLCERT, trust_.certificate_file.c_str());
        set(CURLOPT_SSLKEY, trust_.key_file.c_str());
    }
    const auto result = ::curl_easy_perform(handle_.get());
    ::curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &answer.status);
    ::curl_easy_reset(handle_.get()); // it keeps the connection, and forgets these variables
    if (result != CURLE_OK)
        throw StoreError(fmt::format(
            "{}: {}", server_, printable(error[0] != '\0' ? error.data() : ::curl_easy_strerror(result))));
    return answer;
}

} // namespace ocfkit::ha::members
