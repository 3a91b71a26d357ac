#pragma once

#include "gateway.hpp"
#include "layout.hpp"

namespace ocfkit::ha::etcd {

/// Commits each change at most once, however often its request is sent. For one thread at a time.
///
/// Every commit also writes its number to the writer's receipt key, and holds only if that key is as the
/// writer last saw it. So a second copy fails, and finds in the receipt that the first was applied, and when.
class Writer {
public:
    Writer(Gateway& gateway, const Layout& layout);

    /// Throws StoreError if the outcome is unknown.
    Store::Receipt commit(const Store::Change& change, const Deadline& deadline);

private:
    struct Call;
    enum class Outcome : std::uint8_t { applied, failed, try_again };

    Outcome upload(Call& call, const std::string& key, Packed& packed);
    Outcome switch_over(Call& call);
    Outcome explain_failure(Call& call, const TxnResult& result);
    [[nodiscard]] Txn conditional_on(const Store::Change& change) const;
    void erase_old_chunks(const Call& call, Txn& txn) const;

    Gateway& gateway_;
    const Layout& layout_;
    std::string receipt_key_;
    Revision receipt_revision_ = 0;
    std::uint64_t calls_ = 0;
};

} // namespace ocfkit::ha::etcd
