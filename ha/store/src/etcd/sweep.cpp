#include "sweep.hpp"

#include <algorithm>

namespace ocfkit::ha::etcd {
namespace {

constexpr std::size_t receipts_at_once = 100;

void sweep_upload(Gateway& gateway, const Layout& layout, const Layout::Owner& owner,
                  const Deadline& deadline) {
    const std::string key = layout.record(owner.key);
    const std::vector<Pair> record = gateway.run({.then = {Get{{key}}}}, deadline).found[0];
    if (!record.empty() && parse_packed(owner.key, record[0].value).upload == owner.upload)
        return;
    gateway.run({.compares = {{key, record.empty() ? 0 : record[0].written}},
                 .then = {Erase{beneath(layout.chunks(owner.key, owner.upload))}}},
                deadline);
}

void sweep_receipts(Gateway& gateway, const std::vector<Pair>& receipts, const Deadline& deadline) {
    for (std::size_t start = 0; start < receipts.size(); start += receipts_at_once) {
        Txn txn;
        for (std::size_t index = start; index < std::min(receipts.size(), start + receipts_at_once);
             ++index) {
            txn.compares.push_back({receipts[index].key, receipts[index].written});
            txn.then.emplace_back(Erase{{receipts[index].key}});
        }
        gateway.run(txn, deadline);
    }
}

} // namespace

void sweep(Gateway& gateway, const Layout& layout, Revision revision, const Deadline& deadline) {
    TxnResult listing = gateway.run(
        {.then = {Get{beneath(layout.receipts()), false}, Get{beneath(layout.chunks()), false}}}, deadline);
    std::erase_if(listing.found[0], [&](const Pair& receipt) { return receipt.written > revision; });
    sweep_receipts(gateway, listing.found[0], deadline);

    std::map<Layout::Owner, Revision> last_written;
    for (const Pair& chunk : listing.found[1])
        if (const auto owner = layout.owner_of(chunk.key))
            last_written[*owner] = std::max(last_written[*owner], chunk.written);
    for (const auto& [owner, written] : last_written)
        if (written <= revision)
            sweep_upload(gateway, layout, owner, deadline);
}

} // namespace ocfkit::ha::etcd
