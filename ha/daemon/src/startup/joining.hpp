#pragma once

#include "store/applied_configurations.hpp"
#include "store/pin.hpp"

#include <ocfkit/ha/daemon.hpp>

namespace ocfkit::ha {

/// Finds this node's cluster in etcd, or founds it with the other nodes.
class Joining {
public:
    struct Parts {
        StoreSettings settings;
        const StoreOpener& open;
        const Validator& validator;
        std::string node;
        std::optional<Pin> pin;
        std::string pin_file;
        Arrival arrival;      ///< without what the pin gives
        Configurations known; ///< they need no validation
    };

    struct Wait {
        Problem problem;
        bool is_for_nodes = false; ///< or else for etcd
    };

    /// Throws StoreError for faulty settings.
    explicit Joining(Parts parts);

    /// Goes as far as it can. Nothing once the snapshot's standing is `ours`. Throws StoreError for what no
    /// waiting mends.
    std::optional<Wait> advance(Milliseconds timeout);

    std::unique_ptr<Store> store;
    Store::Snapshot snapshot;

private:
    std::optional<Problem> read(Milliseconds timeout);
    void connect(Milliseconds timeout);
    void use(const std::string& etcd_id, Milliseconds timeout);
    std::optional<Problem> commit(const Store::Change& change, Milliseconds timeout);
    [[nodiscard]] Store::Change name_cluster() const;
    std::variant<Store::Change, Wait> answer_roll_call();
    [[noreturn]] void refuse_foreign() const;

    Parts parts_;
    bool has_arrived_ = false;
};

} // namespace ocfkit::ha
