#pragma once

#include "http.hpp"
#include "messages.hpp"
#include "waiting.hpp"

#include <atomic>
#include <functional>
#include <mutex>

namespace ocfkit::ha::etcd {

/// The revision asked for is no longer kept.
class Compacted : public StoreError {
public:
    using StoreError::StoreError;
};

/// The user lacks the right.
class Denied : public StoreError {
public:
    using StoreError::StoreError;
};

/// etcd has reached its quota.
class Full : public StoreError {
public:
    using StoreError::StoreError;
};

/// An etcd cluster as one server, for any number of threads. A request goes to the member that answered last,
/// and to the next ones as well if that is slow, so it must be safe to repeat. All failures are StoreErrors.
class Gateway {
public:
    explicit Gateway(EtcdSettings settings);

    TxnResult run(const Txn& txn, const Deadline& deadline);
    void compact(Revision revision, const Deadline& deadline);

    /// Logs in if it must. Empty if no token is needed.
    std::string token(const Deadline& deadline);
    /// Unless it has been renewed since.
    void forget_token(const std::string& token);

    /// Whether an answer with this id comes from our etcd cluster, or does not say.
    bool accepts(const std::string& etcd_id);
    void prefer_next_member() { preferred_ = (preferred_ + 1) % endpoints().size(); }
    std::vector<std::string> endpoints();

    [[nodiscard]] const EtcdSettings& settings() const { return settings_; }
    [[nodiscard]] std::size_t preferred_member() const { return preferred_; }

private:
    /// Gives the id of the etcd cluster in an answer, or nothing if that is not of the kind expected.
    using Reader = std::function<std::optional<std::string>(const std::string&)>;

    struct Request {
        const char* path;
        const std::string& body;
        const Reader& read;
        int times_sent = 0;
        std::string refused_by;
    };

    class Race;

    std::optional<Refusal> send(Request& request, const std::string& token, const Deadline& deadline);
    /// Returns how often it was sent.
    int send_as_user(const char* path, const std::string& body, const Reader& read, const Deadline& deadline);
    std::shared_ptr<Connections> borrow_connections();
    [[noreturn]] void fail(const Refusal& refusal, const std::string& endpoint) const;
    void renew_endpoints();
    std::string etcd_id();

    const EtcdSettings settings_;
    std::atomic<std::size_t> preferred_ = 0;
    std::mutex mutex_; ///< for what follows; never held during a request
    std::string etcd_id_;
    std::vector<std::string> endpoints_;
    std::optional<std::string> token_;
    std::vector<std::unique_ptr<Connections>> idle_;
};

} // namespace ocfkit::ha::etcd
