#pragma once

// Requests that run side by side in one thread.

#include <ocfkit/ha/store.hpp>

#include <array>
#include <curl/curl.h>

namespace ocfkit::ha::etcd {

/// Connections that stay open between requests. For one thread at a time.
class Connections {
public:
    Connections();

    /// Sends and receives what it can. If that is nothing, it first waits, at most until `other` can be read.
    void advance(Milliseconds longest, int other = -1);

private:
    friend class Post;

    std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> handle_;
};

/// One request, which is abandoned when this ends. The body must outlive it.
class Post {
public:
    Post(Connections& connections, const EtcdSettings& settings, const std::string& url,
         const std::string& body, const std::string& token);
    ~Post();
    Post(const Post&) = delete;
    Post& operator=(const Post&) = delete;

    [[nodiscard]] bool is_done() const { return result_.has_value(); }
    /// Why no whole answer came.
    [[nodiscard]] std::optional<std::string> failure() const;
    [[nodiscard]] long status() const;
    /// libcurl sends a request again by itself if a kept connection breaks.
    [[nodiscard]] int times_sent() const { return times_sent_; }
    /// What has arrived.
    std::string& answer() { return answer_; }

private:
    friend class Connections;

    template <class Value>
    void set(CURLoption option, Value value);
    void set_transport(const EtcdSettings& settings);
    void add_header(const std::string& header);
    static std::size_t on_data(char* data, std::size_t, std::size_t size, void* post) noexcept;
    static int on_sending(void* post, char*, char*, int, int) noexcept;

    Connections& connections_;
    std::array<char, CURL_ERROR_SIZE> error_{};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_;
    std::unique_ptr<CURL, void (*)(CURL*)> handle_;
    std::optional<CURLcode> result_;
    std::string answer_;
    int times_sent_ = 0;
};

} // namespace ocfkit::ha::etcd
