#pragma once

#include "host/inbox.hpp"
#include "host/worker.hpp"
#include "startup/identity.hpp"
#include "store/applied_configurations.hpp"
#include "store/store_health.hpp"

#include <atomic>

namespace ocfkit::ha {

/// Turns the store into Observed events. It lives until the process ends.
class StoreReader {
public:
    struct Parts {
        Store& store;
        const Validator& validator;
        Identity identity;
        StoreHealth& health;
        Inbox& inbox;
        Log& log;
        std::function<void(const Store::Snapshot&, const View&)> on_read; ///< may be empty; it must not wait
    };

    /// Posts the first view before it returns. The snapshot is known to be sound. The `known` need no
    /// validation.
    StoreReader(Parts parts, Store::Snapshot snapshot, Configurations known,
                std::shared_ptr<const Configuration> last_used);

    /// It does not wait.
    void read_again() { parts_.store.interrupt(); }

private:
    [[noreturn]] void follow();
    void read(Milliseconds timeout);
    void notice_configuration();
    void validate(const StoredConfiguration& stored, Configurations known);
    void publish();
    [[nodiscard]] Milliseconds request_time();

    Parts parts_;
    // Only the reading thread uses these.
    Store::Snapshot snapshot_;
    ViewDecoder decoder_;

    std::atomic<Revision> latest_configuration_ = 0;
    std::mutex mutex_;
    View view_;
    Worker validation_thread_{"validator"};
};

} // namespace ocfkit::ha
