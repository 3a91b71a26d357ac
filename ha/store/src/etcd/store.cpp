#include "settings.hpp"
#include "sweep.hpp"
#include "watch.hpp"
#include "writer.hpp"

#include <fmt/core.h>

namespace ocfkit::ha {
namespace etcd {
namespace {

constexpr Milliseconds compaction_timeout{2000};

class EtcdStore final : public Store {
public:
    // Every commit writes a receipt, which is small. Watching the records would fetch each value twice.
    explicit EtcdStore(EtcdSettings settings)
        : layout_(settings.cluster), gateway_(std::move(settings)),
          watch_(gateway_, beneath(layout_.receipts())) {}

    Snapshot read(const Snapshot& known, Milliseconds timeout) override {
        const Deadline deadline(timeout);
        while (true) {
            try {
                return read_once(known, deadline);
            } catch (const Compacted&) {
                if (deadline.has_passed())
                    throw;
            }
        }
    }

    std::optional<std::string> read_archived(const std::string& key, Milliseconds timeout) override {
        const Deadline deadline(timeout);
        const TxnResult result = gateway_.run({.then = {Get{{layout_.record(key)}}}}, deadline);
        if (result.found[0].empty())
            return std::nullopt;
        return *entry_for(key, result.found[0][0], result.revision, deadline).value;
    }

    Receipt commit(const Change& change, Milliseconds timeout) override {
        const Deadline deadline(timeout);
        std::unique_ptr<Writer> writer = borrow_writer();
        Receipt receipt;
        try {
            receipt = writer->commit(change, deadline);
        } catch (const StoreError& error) {
            receipt.error = error.what();
            receipt.problem = error.problem;
        }
        const std::lock_guard lock(mutex_);
        idle_writers_.push_back(std::move(writer));
        return receipt;
    }

    void wait(Revision seen, Milliseconds timeout) override { watch_.wait(seen, Deadline(timeout)); }

    void interrupt() override { watch_.interrupt(); }

    void compact(Revision revision) override {
        const Deadline deadline(compaction_timeout);
        // The sweep stays one call behind, so that it takes nothing from a commit that is under way.
        const Revision earlier = last_compaction_.exchange(revision);
        try_to([&] { gateway_.compact(revision, deadline); });
        if (earlier != 0)
            try_to([&] { sweep(gateway_, layout_, std::min(earlier, revision), deadline); });
    }

private:
    static bool try_to(const std::function<void()>& action) {
        try {
            action();
            return true;
        } catch (const StoreError&) {
            return false;
        }
    }

    /// One request gives the names of all keys, which shows deletions, and the values that have changed.
    Snapshot read_once(const Snapshot& known, const Deadline& deadline) {
        const Keys records = beneath(layout_.records());
        const TxnResult result =
            gateway_.run({.then = {Get{records, false}, Get{records, true, known.revision}}}, deadline);
        if (result.revision < known.revision) {
            gateway_.prefer_next_member(); // this one may be an etcd of its own that has the same id
            throw WentBack(
                fmt::format("etcd has gone back from revision {} to {}, so it was restored or wiped",
                            known.revision, result.revision));
        }
        Snapshot snapshot{.revision = result.revision, .etcd_id = result.etcd_id};
        for (const Pair& pair : result.found[1])
            snapshot.entries[key_of(pair)] = entry_for(key_of(pair), pair, result.revision, deadline);
        for (const Pair& pair : result.found[0]) {
            const std::string key = key_of(pair);
            if (snapshot.entries.contains(key))
                continue;
            const auto old = known.entries.find(key);
            snapshot.entries[key] = old != known.entries.end() && old->second.revision == pair.written
                                        ? old->second
                                        : entry_for(key, fetch(key, pair.key, result.revision, deadline),
                                                    result.revision, deadline);
        }
        return snapshot;
    }

    [[nodiscard]] std::string key_of(const Pair& pair) const {
        if (!pair.key.starts_with(layout_.records()))
            throw StoreError("etcd answered with a key that it was not asked for");
        return pair.key.substr(layout_.records().size());
    }

    Entry entry_for(const std::string& key, const Pair& pair, Revision as_of, const Deadline& deadline) {
        Packed packed = parse_packed(key, pair.value);
        for (std::size_t index = 0; index < packed.chunk_count; ++index)
            packed.bytes += fetch(key, layout_.chunk(key, packed.upload, index), as_of, deadline).value;
        return {std::make_shared<const std::string>(unpack(key, std::move(packed))), pair.written};
    }

    Pair fetch(const std::string& record, const std::string& part, Revision as_of, const Deadline& deadline) {
        TxnResult result = gateway_.run({.then = {Get{.keys = {part}, .as_of = as_of}}}, deadline);
        if (result.found[0].empty())
            fail_as_damaged(record, "a part of it is missing");
        return std::move(result.found[0][0]);
    }

    std::unique_ptr<Writer> borrow_writer() {
        const std::lock_guard lock(mutex_);
        if (idle_writers_.empty())
            return std::make_unique<Writer>(gateway_, layout_);
        std::unique_ptr<Writer> writer = std::move(idle_writers_.back());
        idle_writers_.pop_back();
        return writer;
    }

    const Layout layout_;
    Gateway gateway_;
    Watch watch_;
    std::atomic<Revision> last_compaction_ = 0;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Writer>> idle_writers_;
};

} // namespace
} // namespace etcd

std::unique_ptr<Store> open_etcd(EtcdSettings settings) {
    return std::make_unique<etcd::EtcdStore>(etcd::checked(std::move(settings)));
}

} // namespace ocfkit::ha
