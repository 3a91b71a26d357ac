#include "peers/address_book.hpp"

#include <fmt/core.h>

namespace ocfkit::ha {

std::vector<UdpAddress> AddressBook::find(const std::string& address) {
    if (const auto numeric = numeric_address(address))
        return {*numeric};
    const std::lock_guard lock(mutex_);
    const auto found = resolved_.find(address);
    return found == resolved_.end() ? std::vector<UdpAddress>() : found->second;
}

bool AddressBook::refresh(const ByName<std::string>& addresses_by_node) {
    std::set<std::string> wanted;
    const auto earlier = std::exchange(failing_, {});
    for (const auto& [node, address] : addresses_by_node) {
        wanted.insert(address);
        try {
            auto found = resolve_address(address);
            const std::lock_guard lock(mutex_);
            resolved_[address] = std::move(found);
        } catch (const std::runtime_error& error) {
            failing_.insert(address);
            if (!earlier.contains(address))
                log_.warning(fmt::format("the peer address of {}, {}, cannot be resolved{}: {}", node,
                                         address, find(address).empty() ? "" : ", so it stays what it was",
                                         error.what()));
        }
    }
    const std::lock_guard lock(mutex_);
    std::erase_if(resolved_, [&](const auto& entry) { return !wanted.contains(entry.first); });
    return failing_.empty();
}

} // namespace ocfkit::ha
