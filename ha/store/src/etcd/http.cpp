#include "http.hpp"

#include <ocfkit/base/descriptor.hpp>
#include <ocfkit/base/text.hpp>

namespace ocfkit::ha::etcd {
namespace {

constexpr std::size_t largest_answer = std::size_t{1} << 30;

template <class Handle>
Handle* made(Handle* handle) {
    if (handle == nullptr)
        throw StoreError("etcd cannot be asked: libcurl is out of memory or descriptors");
    return handle;
}

CURLM* new_multi_handle() {
    static const bool is_ready = ::curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    if (!is_ready)
        throw StoreError("etcd needs libcurl, which cannot start");
    return made(::curl_multi_init());
}

} // namespace

Connections::Connections() : handle_(new_multi_handle(), ::curl_multi_cleanup) {
    ::curl_multi_setopt(handle_.get(), CURLMOPT_MAXCONNECTS, 8L);
}

void Connections::advance(Milliseconds longest, int other) {
    curl_waitfd extra{other, CURL_WAIT_POLLIN, 0};
    int count = 0;
    if (::curl_multi_poll(handle_.get(), &extra, other < 0 ? 0 : 1, static_cast<int>(longest.count()),
                          nullptr) != CURLM_OK ||
        ::curl_multi_perform(handle_.get(), &count) != CURLM_OK)
        throw StoreError("etcd cannot be asked: libcurl has failed");
    while (const CURLMsg* message = ::curl_multi_info_read(handle_.get(), &count)) {
        void* post = nullptr;
        ::curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &post);
        static_cast<Post*>(post)->result_ = message->data.result;
    }
}

template <class Value>
void Post::set(CURLoption option, Value value) {
    if (::curl_easy_setopt(handle_.get(), option, value) != CURLE_OK)
        throw StoreError("etcd needs libcurl 7.87 or later, with TLS: it lacks option " +
                         std::to_string(option));
}

Post::Post(Connections& connections, const EtcdSettings& settings, const std::string& url,
           const std::string& body, const std::string& token)
    : connections_(connections), headers_(nullptr, ::curl_slist_free_all),
      handle_(made(::curl_easy_init()), ::curl_easy_cleanup) {
    add_header("Content-Type: application/json");
    add_header("Expect:");
    add_header("Grpc-Metadata-hasleader: true"); // a member without a leader then says so, and does not hang
    if (!token.empty())
        add_header("Authorization: " + token);
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_POSTFIELDS, body.data());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, &on_data);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_PREREQFUNCTION, &on_sending);
    set(CURLOPT_PREREQDATA, this);
    set_transport(settings);
    if (::curl_multi_add_handle(connections_.handle_.get(), handle_.get()) != CURLM_OK)
        throw StoreError("etcd cannot be asked: libcurl has failed");
}

Post::~Post() {
    ::curl_multi_remove_handle(connections_.handle_.get(), handle_.get());
}

void Post::set_transport(const EtcdSettings& settings) {
    set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOPROXY, "*");
    set(CURLOPT_QUICK_EXIT, 1L); // abandoning a request must not wait for a name server
    set(CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
    // No agent may inherit a connection.
    set(
        CURLOPT_OPENSOCKETFUNCTION, +[](void*, curlsocktype, curl_sockaddr* address) -> curl_socket_t {
            return ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
        });
    if (!settings.ca_file.empty()) {
        set(CURLOPT_CAINFO, settings.ca_file.c_str());
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr)); // or the system's authorities would count too
    }
    if (!settings.certificate_file.empty())
        set(CURLOPT_SSLCERT, settings.certificate_file.c_str());
    if (!settings.key_file.empty())
        set(CURLOPT_SSLKEY, settings.key_file.c_str());
    set(CURLOPT_KEYPASSWD, ""); // or a locked key would prompt on the terminal
}

void Post::add_header(const std::string& header) {
    curl_slist* list = made(::curl_slist_append(headers_.get(), header.c_str()));
    if (headers_ == nullptr)
        headers_.reset(list);
}

std::optional<std::string> Post::failure() const {
    if (!result_)
        return "no answer";
    if (*result_ == CURLE_OK)
        return std::nullopt;
    if (*result_ == CURLE_COULDNT_CONNECT) {
        long error = 0;
        ::curl_easy_getinfo(handle_.get(), CURLINFO_OS_ERRNO, &error);
        return "cannot connect: " + error_text(static_cast<int>(error));
    }
    return printable(error_[0] != '\0' ? error_.data() : ::curl_easy_strerror(*result_));
}

long Post::status() const {
    long status = 0;
    ::curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
}

std::size_t Post::on_data(char* data, std::size_t, std::size_t size, void* post) noexcept {
    std::string& answer = static_cast<Post*>(post)->answer_;
    if (answer.size() + size > largest_answer)
        return 0;
    answer.append(data, size);
    return size;
}

int Post::on_sending(void* post, char*, char*, int, int) noexcept {
    ++static_cast<Post*>(post)->times_sent_;
    return CURL_PREREQFUNC_OK;
}

} // namespace ocfkit::ha::etcd
