#include "writer.hpp"

#include <ocfkit/base/system.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ocfkit::ha::etcd {
namespace {

// etcd takes 128 operations and 1.5 MiB in one request.
constexpr std::size_t most_operations = 128;
constexpr std::size_t most_bytes = std::size_t{1} << 20;
constexpr std::size_t chunk_size = std::size_t{512} << 10;

/// The largest values, which must go ahead in chunks for the rest to fit one request.
std::vector<std::string> too_large(const ByName<Packed>& values) {
    std::vector<std::pair<std::size_t, std::string>> sizes;
    sizes.reserve(values.size());
    for (const auto& [key, packed] : values)
        sizes.emplace_back(packed.bytes.size(), key);
    std::ranges::sort(sizes);
    std::vector<std::string> keys;
    std::size_t total = 0;
    for (const auto& [size, key] : sizes) {
        total += size;
        if (total > most_bytes && values.at(key).inflated_size)
            keys.push_back(key);
    }
    return keys;
}

} // namespace

struct Writer::Call {
    const Store::Change& change;
    const Deadline& deadline;
    std::string number;
    ByName<Packed> values;
    std::vector<Compare> uploads; ///< each holds while the chunks of one value are still there
    Revision revision = 0;        ///< once it is applied
};

Writer::Writer(Gateway& gateway, const Layout& layout)
    : gateway_(gateway), layout_(layout), receipt_key_(layout.receipts() + random_id()) {}

Store::Receipt Writer::commit(const Store::Change& change, const Deadline& deadline) {
    Call call{change, deadline, std::to_string(++calls_)};
    for (const auto& [key, value] : change.writes)
        if (value)
            call.values[key] = pack(*value);
    const std::vector<std::string> large = too_large(call.values);
    if (std::max(change.preconditions.size() + change.floors.size() + large.size(), change.writes.size()) >=
        most_operations)
        throw StoreError(
            fmt::format("etcd cannot take a transaction of {} preconditions and {} writes, {} of them large",
                        change.preconditions.size(), change.writes.size(), large.size()));
    while (true) {
        call.uploads.clear();
        Outcome outcome = Outcome::applied;
        for (auto key = large.begin(); key != large.end() && outcome == Outcome::applied; ++key)
            outcome = upload(call, *key, call.values.at(*key));
        if (outcome == Outcome::applied)
            outcome = switch_over(call);
        if (call.revision != 0)
            return {CommitOutcome::committed, call.revision};
        if (outcome == Outcome::failed)
            return {CommitOutcome::refused};
    }
}

Txn Writer::conditional_on(const Store::Change& change) const {
    Txn txn{.compares = {{receipt_key_, receipt_revision_, Compare::Kind::not_written_after}},
            .otherwise = {Get{{receipt_key_}}}};
    for (const auto& [key, revision] : change.preconditions)
        txn.compares.push_back({layout_.record(key), revision});
    for (const auto& [key, revision] : change.floors)
        txn.compares.push_back({layout_.record(key), revision, Compare::Kind::not_written_before});
    return txn;
}

/// Chunks are only ever erased all at once, so while the first is the one made here, none is missing.
Writer::Outcome Writer::upload(Call& call, const std::string& key, Packed& packed) {
    packed.upload = random_id();
    packed.chunk_count = (packed.bytes.size() + chunk_size - 1) / chunk_size;
    for (std::size_t index = 0; index < packed.chunk_count; ++index) {
        const Keys chunk{layout_.chunk(key, packed.upload, index)};
        Txn txn = conditional_on(call.change);
        txn.then = {Put{chunk.key, packed.bytes.substr(index * chunk_size, chunk_size)}, Get{chunk, false}};
        TxnResult result = gateway_.run(txn, call.deadline);
        if (!result.succeeded) {
            result.was_sent_twice = false; // a stray chunk changes no record
            return explain_failure(call, result);
        }
        if (result.found[1].empty())
            return Outcome::try_again;
        if (index == 0)
            call.uploads.push_back({chunk.key, result.found[1][0].created, Compare::Kind::created_at});
    }
    return Outcome::applied;
}

Writer::Outcome Writer::switch_over(Call& call) {
    Txn txn = conditional_on(call.change);
    txn.compares.insert(txn.compares.end(), call.uploads.begin(), call.uploads.end());
    txn.then.emplace_back(Put{receipt_key_, call.number});
    for (const auto& [key, value] : call.change.writes) {
        if (value)
            txn.then.emplace_back(Put{layout_.record(key), stored_form(call.values.at(key))});
        else
            txn.then.emplace_back(Erase{{layout_.record(key)}});
    }
    erase_old_chunks(call, txn);
    const TxnResult result = gateway_.run(txn, call.deadline);
    if (result.succeeded) {
        call.revision = receipt_revision_ = result.revision;
        return Outcome::applied;
    }
    const Outcome outcome = explain_failure(call, result);
    // If it was the chunks that went, the next upload passes the preconditions. Otherwise it is refused.
    return outcome == Outcome::failed && !call.uploads.empty() ? Outcome::try_again : outcome;
}

/// What finds no room here is left to the sweep.
void Writer::erase_old_chunks(const Call& call, Txn& txn) const {
    for (const auto& [key, value] : call.change.writes) {
        if (txn.then.size() + 2 > most_operations)
            return;
        const Keys all = beneath(layout_.chunks(key));
        if (!value || call.values.at(key).upload.empty()) {
            txn.then.emplace_back(Erase{all});
            continue;
        }
        const Keys kept = beneath(layout_.chunks(key, call.values.at(key).upload));
        txn.then.emplace_back(Erase{{all.key, kept.key}});
        txn.then.emplace_back(Erase{{kept.end, all.end}});
    }
}

Writer::Outcome Writer::explain_failure(Call& call, const TxnResult& result) {
    std::vector<Pair> receipt = result.found[0];
    const auto is_new = [&] { return !receipt.empty() && receipt[0].written > receipt_revision_; };
    if (!is_new() && result.was_sent_twice) {
        // A copy may still be on its way, and a key that must be absent may be so again by then. Shut it out.
        Txn seal = conditional_on({});
        seal.then = {Put{receipt_key_, "sealed"}};
        const TxnResult sealed = gateway_.run(seal, call.deadline);
        if (sealed.succeeded) {
            receipt_revision_ = sealed.revision;
            return Outcome::failed;
        }
        receipt = sealed.found[0];
    }
    if (!is_new())
        return Outcome::failed;
    // Unless it is this call's, it is that of an earlier one whose answer was lost.
    receipt_revision_ = receipt[0].written;
    if (receipt[0].value != call.number)
        return Outcome::try_again;
    call.revision = receipt_revision_;
    return Outcome::applied;
}

} // namespace ocfkit::ha::etcd
